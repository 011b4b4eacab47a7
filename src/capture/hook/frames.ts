// Writes and reads the frames that protocol.ts describes.
import type { Body, Bytes } from '../../util/bytes.ts';

/** A message as it arrives, with its body as bytes. */
export type Arrived<Message> = Message extends { body: infer Sent }
  ? Omit<Message, 'body'> & { body: Bytes | Extract<Sent, null> }
  : Message;

const SIZES_BYTES = 8;

/** Encodes a frame: two lengths, the message as JSON, and then its raw body. */
export function partsOf(message: object): Uint8Array[] {
  const { body = null }: { body?: Body | null } = message;
  const head = Buffer.from(JSON.stringify({ ...message, body: body !== null }));
  const bytes = typeof body === 'string' ? Buffer.from(body) : (body ?? Buffer.alloc(0));
  const sizes = Buffer.allocUnsafe(SIZES_BYTES);
  sizes.writeUInt32LE(head.length, 0);
  sizes.writeUInt32LE(bytes.length, 4);
  return [sizes, head, bytes];
}

export const encode = (message: object): Uint8Array => Buffer.concat(partsOf(message));

/** Returns a function that takes the socket's bytes, in chunks of any size. */
export function decoder<Message>(receive: (message: Arrived<Message>) => void): (piece: Buffer) => void {
  let pieces: Buffer[] = [];
  let [held, needed] = [0, SIZES_BYTES];
  return (piece) => {
    pieces.push(piece);
    held += piece.length;
    if (held < needed) return;
    let rest = pieces.length === 1 ? piece : Buffer.concat(pieces);
    for (needed = SIZES_BYTES; rest.length >= SIZES_BYTES; needed = SIZES_BYTES) {
      const bodyAt = SIZES_BYTES + rest.readUInt32LE(0);
      needed = bodyAt + rest.readUInt32LE(4);
      if (rest.length < needed) break;
      const message = JSON.parse(rest.toString('utf8', SIZES_BYTES, bodyAt));
      receive({ ...message, body: message.body ? new Uint8Array(rest.subarray(bodyAt, needed)) : null });
      rest = rest.subarray(needed);
    }
    [pieces, held] = [rest.length > 0 ? [rest] : [], rest.length];
  };
}
