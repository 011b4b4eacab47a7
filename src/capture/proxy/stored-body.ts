import { brotliDecompressSync, constants, inflateRawSync, unzipSync } from 'node:zlib';
import { Decompress } from 'fzstd';
import type { Gap } from '../../model/recording.ts';
import type { Bytes } from '../../util/bytes.ts';
import { MAX_BODY_BYTES } from '../../util/limits.ts';

export interface StoredBody {
  body: Bytes | null;
  gap: Gap | null;
}

// Flushing, where finishing is usual, reads a stream that was broken off as far as it came.
const ZLIB = { maxOutputLength: MAX_BODY_BYTES, finishFlush: constants.Z_SYNC_FLUSH };
const BROTLI = { maxOutputLength: MAX_BODY_BYTES, finishFlush: constants.BROTLI_OPERATION_FLUSH };

function unzstd(packed: Buffer): Buffer {
  const copy = new WireCopy();
  const unpacker = new Decompress((chunk) => {
    copy.add(Buffer.from(chunk));
    if (copy.isCut) throw new RangeError('Too large');
  });
  try {
    unpacker.push(packed, true);
  } catch (error) {
    if (copy.isCut || copy.bytes().length === 0) throw error;
  }
  return copy.bytes();
}

function decode(packed: Buffer, coding: string): Buffer {
  if (coding === '' || coding === 'identity') return packed;
  if (coding === 'br') return brotliDecompressSync(packed, BROTLI);
  if (coding === 'zstd') return unzstd(packed);
  // Some servers leave out the zlib header.
  if (coding === 'deflate' && (packed[0] ?? 0) % 16 !== 8) return inflateRawSync(packed, ZLIB);
  if (/^(deflate|(x-)?gzip)$/.test(coding)) return unzipSync(packed, ZLIB);
  // Clients take a name that they do not know for no compression.
  return packed;
}

/** Our copy of a body as it went over the wire. */
export class WireCopy {
  readonly #chunks: Uint8Array[] = [];
  #size = 0;

  get isEmpty(): boolean {
    return this.#size === 0;
  }

  get isCut(): boolean {
    return this.#size > MAX_BODY_BYTES;
  }

  add(chunk: Uint8Array): void {
    if (this.isCut) return;
    this.#chunks.push(chunk);
    this.#size += chunk.length;
  }

  bytes(): Buffer {
    return Buffer.concat(this.#chunks);
  }

  /** What cannot be unpacked is left out, since a key in it could not be masked. */
  stored(contentEncoding: string): StoredBody {
    try {
      const codings = contentEncoding.toLowerCase().split(/\s*,\s*/);
      const plain = codings.reduceRight(decode, this.bytes());
      return { body: new Uint8Array(plain.subarray(0, MAX_BODY_BYTES)), gap: this.isCut ? 'limit' : null };
    } catch (error) {
      return { body: null, gap: error instanceof RangeError ? 'limit' : 'undecodable' };
    }
  }
}
