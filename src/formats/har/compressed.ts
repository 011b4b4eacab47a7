// Bodies that an exporter saved as they were on the wire.
import { concatBytes, hexToBytes } from '@noble/hashes/utils.js';
import { decompress as unbrotli } from 'brotli/decompress';
import { Decompress } from 'fflate';
import { type Bytes, fromBase64 } from '../../util/bytes.ts';
import { parseJson } from '../../util/json.ts';
import { MAX_BODY_BYTES } from '../../util/limits.ts';

export const fromHex = (text: string): Bytes | null =>
  text.length % 2 === 0 && !/[^\da-f]/i.test(text) ? (hexToBytes(text) as Bytes) : null;

/** Polly keeps a compressed body as a JSON array of its chunks: in hex until version 6, and then in base64. */
export function joinChunks(text: string, isBase64: boolean): Bytes | null {
  const chunks = text.startsWith('[') ? parseJson(text) : null;
  if (!Array.isArray(chunks) || !chunks.every((chunk) => typeof chunk === 'string')) return null;
  const decoded = (isBase64 ? [fromBase64] : [fromHex, fromBase64])
    .map((decode) => chunks.map(decode))
    .find((pieces) => pieces.every((piece) => piece !== null));
  return decoded ? (concatBytes(...decoded) as Bytes) : null;
}

/** Deflate expands data at most a thousandfold, so a step of this size cannot go far past the limit. */
const STEP_BYTES = 16_384;

function inflate(packed: Bytes): Bytes | null {
  const pieces: Uint8Array[] = [];
  let size = 0;
  const stream = new Decompress((piece) => {
    pieces.push(piece);
    size += piece.length;
  });
  for (let at = 0; at < packed.length && size <= MAX_BODY_BYTES; at += STEP_BYTES)
    stream.push(packed.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= packed.length);
  return size > 0 && size <= MAX_BODY_BYTES ? (concatBytes(...pieces) as Bytes) : null;
}

/** Null where the bytes are damaged, would pass the limit on a body, or are in a coding that we do not read. */
export function decompress(packed: Bytes, coding: string): Bytes | null {
  try {
    if (coding === 'br') return unbrotli(packed, MAX_BODY_BYTES).slice();
    return /^((x-)?gzip|deflate)$/.test(coding) ? inflate(packed) : null;
  } catch {
    return null;
  }
}
