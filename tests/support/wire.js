import { newExchange } from '../../src/model/recording.ts';
import { readCall } from '../../src/providers/calls.ts';

export const eventStream = (events) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');

export const piecesOf = (text) => text.match(/.{1,4}/gsu) ?? [];

/** A scripted exchange, read. A reply that is no string is sent as JSON. */
export function callTo(path, request, reply, status = 200) {
  const res = typeof reply === 'string' ? reply : JSON.stringify(reply);
  const sent = newExchange({ url: `https://models.test${path}`, method: 'POST', req: JSON.stringify(request) });
  return readCall({ ...sent, status, state: 'done', res }, 0);
}

/** Copies of a JSON value, each with one inner value replaced by one of another type. */
export function* misshapen(value) {
  yield* [null, 7, 'constructor', [null], {}];
  if (typeof value !== 'object' || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    for (const other of misshapen(inner)) yield Object.assign(structuredClone(value), { [key]: other });
  }
}
