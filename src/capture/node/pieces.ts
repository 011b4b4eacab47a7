import type { HeaderMap } from '../../model/recording.ts';
import { eventEnding } from '../../replay/stream-events.ts';
import type { Body } from '../../util/bytes.ts';

/** Each piece costs its reader a turn, so after these, events come several to a piece, as they do from a network. */
const SINGLE_EVENTS = 32;
const MAX_PIECE_BYTES = 64 * 1024;
const SEARCHED_BYTES = 1024;

/** The end of the first event that ends after `from`. */
function endAfter(bytes: Buffer, from: number, ending: RegExp): number {
  for (let length = SEARCHED_BYTES; ; length *= 2) {
    ending.lastIndex = 0;
    if (ending.test(bytes.toString('latin1', from, from + length))) return from + ending.lastIndex;
    if (from + length >= bytes.length) return bytes.length;
  }
}

/** A stream in pieces of whole events, or any other body as one piece. Joined, they are the body. */
export function* piecesOf(body: Body, headers: HeaderMap): Generator<Uint8Array, void> {
  const bytes = typeof body === 'string' ? Buffer.from(body) : Buffer.from(body.buffer, body.byteOffset, body.length);
  const ending = eventEnding(bytes.toString('latin1', 0, 8), headers);
  for (let [from, given] = [0, 0]; from < bytes.length; given++) {
    const least = given < SINGLE_EVENTS ? 0 : Math.min(from, MAX_PIECE_BYTES);
    const to = ending ? endAfter(bytes, from + least, ending) : bytes.length;
    // A reader may take a piece's buffer for its own.
    yield new Uint8Array(bytes.subarray(from, to));
    from = to;
  }
}
