// AWS's binary event stream, in which Bedrock streams. AWS's own codec refuses a stream that is cut or was masked, and a
// recording may be either.
//
// A frame is its length (4 bytes), its headers' length (4), a checksum (4), the headers, the payload and a checksum (4).
import type { Bytes } from './bytes.ts';

const PRELUDE_BYTES = 12;
const CHECKSUM_BYTES = 4;

/** Each part is a view of the stream's own bytes. */
export interface EventFrame {
  whole: Bytes;
  headers: Bytes;
  payload: Bytes;
}

/** The whole frames at the start of `stream`. Bytes of any other kind have none. */
export function eventFramesOf(stream: Bytes): EventFrame[] {
  const view = new DataView(stream.buffer, stream.byteOffset, stream.length);
  const frames: EventFrame[] = [];
  for (let start = 0; start + PRELUDE_BYTES <= stream.length; ) {
    const [end, payloadAt] = [start + view.getUint32(start), start + PRELUDE_BYTES + view.getUint32(start + 4)];
    if (end > stream.length || payloadAt + CHECKSUM_BYTES > end) break;
    if (crc32(stream.subarray(start, start + 8)) !== view.getUint32(start + 8)) break;
    frames.push({
      whole: stream.subarray(start, end),
      headers: stream.subarray(start + PRELUDE_BYTES, payloadAt),
      payload: stream.subarray(payloadAt, end - CHECKSUM_BYTES),
    });
    start = end;
  }
  return frames;
}

const STRING_TYPE = 7;
const utf8 = new TextDecoder();

/** Bedrock's headers are all strings. The reading ends at a header of another type. */
export function headersOfFrame({ headers }: EventFrame): Map<string, string> {
  const read = new Map<string, string>();
  for (let at = 0; at < headers.length; ) {
    const typeAt = at + 1 + (headers[at] ?? 0);
    if (headers[typeAt] !== STRING_TYPE) break;
    const end = typeAt + 3 + (headers[typeAt + 1] ?? 0) * 256 + (headers[typeAt + 2] ?? 0);
    read.set(utf8.decode(headers.subarray(at + 1, typeAt)), utf8.decode(headers.subarray(typeAt + 3, end)));
    at = end;
  }
  return read;
}

/** After a frame's payload was changed in place, so that an SDK accepts it in a replay. */
export function mendChecksum({ whole }: EventFrame): void {
  const at = whole.length - CHECKSUM_BYTES;
  new DataView(whole.buffer, whole.byteOffset).setUint32(at, crc32(whole.subarray(0, at)));
}

function crc32(bytes: Bytes): number {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}
