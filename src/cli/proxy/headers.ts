import type { HeaderList } from '../../core/redact/headers.ts';

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect)$/;

/** From Node's raw form, which keeps the order, the case and repeated names. */
export const headerList = (raw: string[]): HeaderList =>
  raw.flatMap((name, at): HeaderList => (at % 2 ? [] : [[name, raw[at + 1] ?? '']]));

export const headerIn = (headers: HeaderList, wanted: string): string =>
  headers
    .filter(([name]) => name.toLowerCase() === wanted)
    .map(([, value]) => value)
    .join();

export const without = (headers: HeaderList, unwanted: RegExp): HeaderList =>
  headers.filter(([name]) => !unwanted.test(name.toLowerCase()));

/** The headers that are meant for the far end, and not for one connection. */
export function endToEnd(headers: HeaderList): HeaderList {
  const listed = headerIn(headers, 'connection')
    .toLowerCase()
    .split(/\s*,\s*/);
  // A body without its length would be read as the next message.
  const named = listed.filter((name) => name !== 'content-length');
  return without(headers, HOP_BY_HOP).filter(([name]) => !named.includes(name.toLowerCase()));
}
