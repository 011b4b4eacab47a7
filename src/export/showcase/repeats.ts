// Removes long repeats before compression. A pipeline repeats texts further apart than the 32 KB that gzip looks back.
import { type Bytes, bytesOf } from '../../util/bytes.ts';

/** One step of decoding: take `fresh` new bytes, then copy `copied` bytes from `distance` bytes back. */
type Step = [fresh: number, copied: number, distance: number];

const BLOCK = 48;
const TABLE_BITS = 20;
/** A repeat that is both nearer and shorter than these limits is left to gzip, which handles it better. */
const [NEAR, SHORT] = [30_000, 250];
const NEWLINE = 10;

function stepsOf(bytes: Bytes): Step[] {
  const steps: Step[] = [];
  const lastEnds = new Uint32Array(2 ** TABLE_BITS);
  const fading = Array.from({ length: BLOCK }).reduce<number>((power) => Math.imul(power, 31), 1);
  let [hash, done] = [0, 0];
  for (let at = 0; at < bytes.length; at++) {
    hash = (Math.imul(hash, 31) + (bytes[at] ?? 0) - Math.imul(bytes[at - BLOCK] ?? 0, fading)) | 0;
    const slot = Math.imul(hash, 0x9e3779b1) >>> (32 - TABLE_BITS);
    const distance = at - (lastEnds[slot] ?? 0);
    lastEnds[slot] = at;
    if (at < done || distance < BLOCK) continue;
    // The copied range must not overlap its destination, so that one block copy can decode it.
    let [start, end] = [at, at];
    while (start > Math.max(done, at - distance) && bytes[start - 1] === bytes[start - 1 - distance]) start--;
    while (end < Math.min(bytes.length, start + distance) && bytes[end] === bytes[end - distance]) end++;
    if (end - start < (distance < NEAR ? SHORT : BLOCK)) continue;
    steps.push([start - done, end - start, distance]);
    done = end;
  }
  return [...steps, [bytes.length - done, 0, 0]];
}

/** Encodes the bytes as one line that lists the steps, followed by the new bytes. */
export function withoutRepeats(bytes: Bytes): Bytes {
  const steps = stepsOf(bytes);
  const head = bytesOf(`${JSON.stringify(steps)}\n`);
  const short = new Uint8Array(steps.reduce((length, [fresh]) => length + fresh, head.length));
  short.set(head);
  let [read, written] = [0, head.length];
  for (const [fresh, copied] of steps) {
    short.set(bytes.subarray(read, read + fresh), written);
    [read, written] = [read + fresh + copied, written + fresh];
  }
  return short;
}

export function withRepeats(short: Bytes): Bytes {
  let [read, written] = [short.indexOf(NEWLINE) + 1, 0];
  const steps: Step[] = JSON.parse(new TextDecoder().decode(short.subarray(0, read)));
  const bytes = new Uint8Array(steps.reduce((length, [fresh, copied]) => length + fresh + copied, 0));
  for (const [fresh, copied, distance] of steps) {
    bytes.set(short.subarray(read, read + fresh), written);
    [read, written] = [read + fresh, written + fresh];
    bytes.copyWithin(written, written - distance, written - distance + copied);
    written += copied;
  }
  return bytes;
}
