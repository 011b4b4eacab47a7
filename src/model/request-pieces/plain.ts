// The library's users get each request as the text that was sent. It is joined when they read it, and not kept.
import { type Body, type RequestBody, wholeBody } from '../../util/bytes.ts';
import type { Exchange, Recording } from '../recording.ts';

export type PlainExchange = Omit<Exchange, 'req'> & { req: Body | null };
export type PlainRecording = Omit<Recording, 'exchanges'> & { exchanges: PlainExchange[] };

const heldBodies = new WeakMap<Exchange, RequestBody | null>();

/** An exchange's request as it is held, which spares joining one that `withPlainRequests` gave out. */
export const heldRequest = (exchange: Exchange): RequestBody | null => heldBodies.get(exchange) ?? exchange.req;

function plainExchange(exchange: Exchange): PlainExchange {
  const plain: PlainExchange = {
    ...exchange,
    get req() {
      return wholeBody(heldBodies.get(plain) ?? null);
    },
    set req(body) {
      heldBodies.set(plain, body);
    },
  };
  heldBodies.set(plain, exchange.req);
  return plain;
}

export const withPlainRequests = (recording: Recording): PlainRecording => ({
  ...recording,
  exchanges: recording.exchanges.map(plainExchange),
});
