// What the adapters of Node's HTTP clients have in common.
import type { HeaderList } from '../../masking/headers.ts';
import { isStoredAddress, type TrafficPolicy } from '../../providers/traffic-policy.ts';

export interface RequestHead {
  method: string;
  url: string;
  headers: HeaderList;
}

/** Takes headers in any form that Node or undici has them in: an object, pairs, or names and values in turn. */
export function headerList(given: object | null | undefined): HeaderList {
  const items: unknown[] = !given ? [] : Symbol.iterator in given ? [...(given as unknown[])] : Object.entries(given);
  const pairs = Array.isArray(items[0]) ? items : items.flatMap((name, at) => (at % 2 ? [] : [[name, items[at + 1]]]));
  return (pairs as [unknown, unknown][]).flatMap(([name, values]) =>
    [values ?? []].flat().map((value): [string, string] => [String(name).toLowerCase(), String(value)]),
  );
}

export const headerOf = (headers: HeaderList, name: string): string | undefined =>
  headers.find(([own]) => own === name)?.[1];

export const encodingOf = (headers: HeaderList): string | undefined => headerOf(headers, 'content-encoding');

/** A request to a proxy has the whole address as its path. */
export const urlOf = (origin: string, path: string): string => (/^https?:\/\//i.test(path) ? path : origin + path);

/** Names a request that opens a two-way stream, which cannot be stored. */
export function transportOf({ headers }: RequestHead): string | undefined {
  if (/websocket/i.test(headerOf(headers, 'upgrade') ?? headerOf(headers, ':protocol') ?? '')) return 'WebSocket';
  return /^application\/grpc/.test(headerOf(headers, 'content-type') ?? '') ? 'gRPC' : undefined;
}

const NOT_ONE_JSON_VALUE = /multipart|ndjson|jsonl|stream|grpc|proto|^(image|audio|video)\//i;

/** Whether the policy stores a request. Null where its body must tell. */
export function isStoredHead(policy: TrafficPolicy, { method, url, headers }: RequestHead): boolean | null {
  if (method === 'CONNECT') return false;
  const isStored = isStoredAddress(policy, method, url);
  return isStored ?? (NOT_ONE_JSON_VALUE.test(headerOf(headers, 'content-type') ?? '') ? false : null);
}

export const mayBeJson = (opening: Buffer): boolean => /^\s*(\{|$)/.test(opening.toString('latin1', 0, 64));

/** A copy of what was written to a stream, since the program may use its buffer again. */
export function copyOfChunk(chunk: unknown, encoding?: unknown): Buffer | undefined {
  if (typeof chunk === 'string')
    return Buffer.from(chunk, typeof encoding === 'string' && Buffer.isEncoding(encoding) ? encoding : 'utf8');
  if (ArrayBuffer.isView(chunk)) return Buffer.from(new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength));
  return chunk instanceof ArrayBuffer ? Buffer.from(new Uint8Array(chunk)) : undefined;
}
