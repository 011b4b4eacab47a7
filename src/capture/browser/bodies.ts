import type { Gap } from '../../model/recording.ts';
import type { Body, Bytes } from '../../util/bytes.ts';
import { MAX_BODY_BYTES, MAX_BODY_MS } from '../../util/limits.ts';
import { later } from '../clock.ts';

const { Response } = globalThis;

/** The Response constructor throws if a reply with one of these statuses is given a body. */
export const NO_BODY_STATUSES = [204, 205, 304];

/** Reads our own copy of a body, keeping what has arrived so far. */
export class BodyCopy {
  gap: Gap | null = null;
  readonly #chunks: Uint8Array[] = [];
  #size = 0;
  #reader: ReadableStreamDefaultReader<Uint8Array> | undefined;

  async read(stream: ReadableStream<Uint8Array> | null, onChunk?: (chunk: Uint8Array) => void): Promise<void> {
    const reader = stream?.getReader();
    if (!reader) return;
    this.#reader = reader;
    // Reading our copy keeps the download alive even after the caller has cancelled its own, so we stop at a limit.
    const letGo = () => {
      this.gap = 'limit';
      this.cancel();
    };
    const callOff = later(letGo, MAX_BODY_MS);
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) {
        const room = MAX_BODY_BYTES - this.#size;
        const kept = next.value.subarray(0, room);
        this.#chunks.push(kept);
        this.#size += kept.length;
        onChunk?.(kept);
        if (next.value.length > room) return letGo();
      }
    } finally {
      callOff();
    }
  }

  cancel(): void {
    this.#reader?.cancel().catch(() => {});
  }

  /** The bytes from offset `from` on, which must be the start of a chunk. */
  bytes(from = 0): Bytes {
    const whole = new Uint8Array(this.#size - from);
    let at = -from;
    for (const chunk of this.#chunks) {
      if (at >= 0) whole.set(chunk, at);
      at += chunk.length;
    }
    return whole;
  }
}

export interface CopyResult {
  body: Body | null;
  gap: Gap | null;
}

/** This avoids the general `textOf`, which would add the base64 library to the page script. */
export const textOfCopy = ({ body }: Pick<CopyResult, 'body'>): string =>
  typeof body === 'string' ? body : new TextDecoder().decode(body ?? undefined);

async function copyStream(stream: ReadableStream<Uint8Array> | null): Promise<CopyResult> {
  const copy = new BodyCopy();
  await copy.read(stream).catch(() => {
    copy.gap = 'stream';
  });
  return { body: copy.bytes(), gap: copy.gap };
}

/** Copies a request's body. Text is returned at once, and anything else as a promise. */
export function copyRequestBody(
  given: BodyInit | null | undefined,
  twin: Request | null,
): CopyResult | Promise<CopyResult> {
  if (typeof given === 'string')
    return { body: given.slice(0, MAX_BODY_BYTES), gap: given.length > MAX_BODY_BYTES ? 'limit' : null };
  // A stream can be read only once, and that read must go to the server.
  if (given instanceof ReadableStream) return { body: null, gap: 'stream' };
  if (given != null) return copyStream(new Response(given).body);
  // Firefox has no `Request.body`.
  return twin
    ? twin.blob().then(
        (blob) => copyStream(blob.stream()),
        () => ({ body: null, gap: 'stream' }),
      )
    : { body: null, gap: null };
}
