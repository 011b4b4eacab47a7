// How a body travels in an extension message.
import { type Bytes, bytesOf, fromBase64, toBase64 } from '../../util/bytes.ts';
import { asObject, isObject } from '../../util/json.ts';
import { MEGABYTE } from '../../util/limits.ts';
import type { PageEvent } from './events.ts';

/** A message holds 64 MiB. A Blob is only a handle, so any size fits, but it dies with its page. */
const INLINE_LIMIT = 8 * MEGABYTE;
const BASE64_LIMIT = 44 * MEGABYTE;

export function sizeOf(event: PageEvent): number {
  if ('body' in event) return event.body?.length ?? 0;
  return event.type === 'snapshot' ? event.script.length + (event.embed?.length ?? 0) : event.text.length;
}

/** What is still worth storing of an event that cannot be sent whole. */
export function withoutLargeParts(event: PageEvent): PageEvent | null {
  if ('gap' in event && event.body !== null) return { ...event, body: null, gap: 'limit' };
  return event.type === 'snapshot' && event.embed !== null ? { ...event, embed: null } : null;
}

export function toWire(event: PageEvent, binary: boolean): unknown {
  if (!('body' in event) || event.body === null) return event;
  if (event.body.length <= INLINE_LIMIT && (binary || typeof event.body === 'string')) return event;
  if (binary) return { ...event, body: new Blob([event.body]) };
  const bytes = bytesOf(event.body);
  return {
    ...event,
    body: { base64: toBase64(bytes.subarray(0, BASE64_LIMIT)) },
    ...(bytes.length > BASE64_LIMIT && { gap: 'limit' }),
  };
}

export async function fromWire(event: unknown): Promise<unknown> {
  const { body } = asObject(event);
  let bytes: Bytes | null = null;
  if (body instanceof Blob) bytes = new Uint8Array(await body.arrayBuffer());
  else if (isObject(body) && typeof body.base64 === 'string') bytes = fromBase64(body.base64);
  return bytes ? { ...asObject(event), body: bytes } : event;
}
