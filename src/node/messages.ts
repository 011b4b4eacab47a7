// What a recorded process tells the command line, and how that is laid out on the socket between them.
import type { CallEnd, CallRequest, CallStart } from '../capture/events.ts';
import { type Body, type Bytes, bytesOf } from '../core/bytes.ts';
import type { HeaderList } from '../core/redact/headers.ts';

/** More of a reply, so that a process which is killed still leaves what had arrived. The call's end then has only the rest. */
export interface CallProgress {
  type: 'call-progress';
  id: number;
  status: number;
  ms: number;
  headers: HeaderList;
  body: Bytes;
}

export type CallEvent = CallStart | CallRequest | CallProgress | CallEnd;

/** What helps to say why a call is missing. `model-request` is one that went past `fetch`. */
export type Sighting = 'node' | 'other-fetch' | 'other-request' | 'model-request';

export type Message = CallEvent | { type: 'keys'; keys: string[] } | { type: 'seen'; what: Sighting };

const SIZES_BYTES = 8;

/** Two sizes, the message as JSON, then its body as it is. */
export function encode(message: Message): Uint8Array {
  const body: Body | null = 'body' in message ? message.body : null;
  const bytes = bytesOf(body ?? '');
  const head = Buffer.from(`${' '.repeat(SIZES_BYTES)}${JSON.stringify({ ...message, body: body !== null })}`);
  head.writeUInt32LE(head.length - SIZES_BYTES, 0);
  head.writeUInt32LE(bytes.length, 4);
  return Buffer.concat([head, bytes]);
}

/** Gives the function that takes the socket's bytes, in pieces of any size. */
export function decoder(receive: (message: Message) => void): (piece: Buffer) => void {
  let pieces: Buffer[] = [];
  let [held, needed] = [0, SIZES_BYTES];
  return (piece) => {
    pieces.push(piece);
    held += piece.length;
    if (held < needed) return;
    let rest = Buffer.concat(pieces);
    for (needed = SIZES_BYTES; rest.length >= SIZES_BYTES; needed = SIZES_BYTES) {
      const bodyAt = SIZES_BYTES + rest.readUInt32LE(0);
      needed = bodyAt + rest.readUInt32LE(4);
      if (rest.length < needed) break;
      const message = JSON.parse(rest.toString('utf8', SIZES_BYTES, bodyAt));
      receive({ ...message, body: message.body ? new Uint8Array(rest.subarray(bodyAt, needed)) : null });
      rest = rest.subarray(needed);
    }
    [pieces, held] = [[rest], rest.length];
  };
}
