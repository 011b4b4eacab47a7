import { mapStrings } from '../json.ts';
import type { Exchange, Recording } from '../recording/types.ts';
import { keyMask, keysInRequest } from './keys.ts';
import type { Mask } from './mask.ts';

function maskBytes(exchange: Exchange, mask: Mask): Exchange {
  if (exchange.req instanceof Uint8Array) exchange.req = mask.body(exchange.req);
  if (exchange.res instanceof Uint8Array) exchange.res = mask.body(exchange.res);
  return exchange;
}

export const maskExchange = (exchange: Exchange, mask: Mask): Exchange =>
  maskBytes(mapStrings(exchange, mask.text), mask);

export function maskRecording(recording: Recording, mask: Mask): Recording {
  const masked = mapStrings(recording, mask.text);
  for (const exchange of masked.exchanges) maskBytes(exchange, mask);
  return { ...masked, id: recording.id };
}

export const keysInRecording = ({ exchanges }: Recording): string[] =>
  exchanges.flatMap(({ url, req }) => keysInRequest(url, [], req));

/** For a recording that another tool made, which may hold keys. */
export function withoutKeys(recording: Recording, knownKeys: string[] = []): Recording {
  return maskRecording(recording, keyMask([...knownKeys, ...keysInRecording(recording)]));
}
