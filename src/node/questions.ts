// What a replayed process and the command line say to each other, as one line of JSON each.
import type { Socket } from 'node:net';
import type { Served } from '../analysis/replay/served.ts';
import type { Body } from '../core/bytes.ts';
import type { HeaderList } from '../core/redact/headers.ts';

export interface ReplaySetting {
  address: string;
  live: boolean;
}

export interface Question {
  id: number;
  url: string;
  headers: HeaderList;
  body: Body | null;
  /** Set for a call that did not use the global fetch, and was stopped. It wants no answer. */
  wasBlocked?: true;
}

/** `live` sends the call to its provider. */
export type Outcome = Exclude<Served, { kind: 'refusal' }> | { kind: 'live' };
export type Answer = Outcome & { id: number };

export function sendLine(socket: Socket, message: Question | Answer): void {
  const isBytes = 'body' in message && message.body !== null && typeof message.body !== 'string';
  const sent = isBytes ? { ...message, body: { base64: Buffer.from(message.body ?? '').toString('base64') } } : message;
  socket.write(`${JSON.stringify(sent)}\n`);
}

export function onLine<Message>(socket: Socket, receive: (message: Message) => void): void {
  let held = '';
  socket.setEncoding('utf8').on('data', (piece: string) => {
    const lines = piece.split('\n');
    lines[0] = held + lines[0];
    held = lines.pop() ?? '';
    for (const line of lines) {
      const message = JSON.parse(line);
      if (message.body?.base64 !== undefined) message.body = new Uint8Array(Buffer.from(message.body.base64, 'base64'));
      receive(message);
    }
  });
}
