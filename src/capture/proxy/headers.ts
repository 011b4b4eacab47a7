import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http2';
import type { HeaderList } from '../../masking/headers.ts';

export const MAX_HEADER_BYTES = 1024 * 1024;

/** Headers that describe one connection, or how a body was packed on it. */
export const CONNECTION_HEADERS =
  /^(host|connection|keep-alive|transfer-encoding|te|trailer|upgrade|expect|http2-settings)$/;
export const PACKING_HEADERS = /^content-(length|encoding)$/;

/** From Node's raw form, which keeps the order, the case and repeated names. */
export const headerList = (raw: string[]): HeaderList =>
  raw.flatMap((name, at): HeaderList => (at % 2 ? [] : [[name, raw[at + 1] ?? '']]));

/** Leaves out the pseudo-headers. */
export const fromHttp2 = (headers: IncomingHttpHeaders): HeaderList =>
  Object.entries(headers).flatMap(([name, values = []]) =>
    name.startsWith(':') ? [] : [values].flat().map((value): HeaderList[number] => [name, value]),
  );

export function toHttp2(headers: HeaderList): OutgoingHttpHeaders {
  const grouped: Record<string, string[]> = Object.create(null);
  for (const [name, value] of headers) grouped[name] = [...(grouped[name] ?? []), value];
  return grouped;
}

export const headerIn = (headers: HeaderList, wanted: string): string =>
  headers
    .filter(([name]) => name.toLowerCase() === wanted)
    .map(([, value]) => value)
    .join();

export const without = (headers: HeaderList, ...unwanted: RegExp[]): HeaderList =>
  headers.filter(([name]) => !unwanted.some((pattern) => pattern.test(name.toLowerCase())));
