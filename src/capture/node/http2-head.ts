import type { OutgoingHttpHeaders } from 'node:http2';
import { symbolNamed } from './patch.ts';
import { headerList, headerOf, type RequestHead } from './requests.ts';

export function headOf(origin: string, given: OutgoingHttpHeaders | undefined): RequestHead {
  const headers = headerList(given);
  return { method: headerOf(headers, ':method') ?? 'GET', url: origin + (headerOf(headers, ':path') ?? '/'), headers };
}

/** undici's requests are handled before they come to its session. */
export const isOfUndici = (session: object): boolean => symbolNamed(session, 'client') !== undefined;
