import type { CallStart } from '../../capture/events.ts';
import type { ToldEvent } from '../../capture/protocol.ts';
import { type Body, type Bytes, bodyFrom, bytesOf, wholeBody } from '../../core/bytes.ts';
import { type Exchange, newExchange } from '../../core/recording/types.ts';
import { safeHeaders } from '../../core/redact/headers.ts';

/** The last event of a stream, in each API that has one. A reader may stop there, before the connection closes. */
const LAST_EVENT =
  /(^|\n)(data: ?(\[DONE\]|\{.*"type": ?"(message_stop|response\.(completed|incomplete|failed))".*\})|\{.*"done": ?true.*\})$/;

function hasLastEvent(reply: Body | null): boolean {
  const text = typeof reply === 'string' ? reply.trimEnd() : '';
  return LAST_EVENT.test(text.slice(text.lastIndexOf('\n') + 1));
}

const asBody = (body: Body | null) => (body === null || typeof body === 'string' ? body : bodyFrom(body));

/** A call as its events have told it so far. It is not masked, and so is only ever held in memory. */
export class OpenCall {
  readonly #known: Exchange;
  readonly #pieces: Bytes[] = [];

  constructor({ url, method, at, headers, body, gap }: CallStart) {
    const request = { url, method, at, req: body, reqGap: gap, reqHeaders: safeHeaders(headers) };
    this.#known = newExchange({ ...request, state: 'interrupted' });
  }

  get size(): number {
    return this.#pieces.reduce((size, { length }) => size + length, this.#known.req?.length ?? 0);
  }

  add(event: Exclude<ToldEvent, CallStart>): void {
    if (event.type === 'call-request') {
      Object.assign(this.#known, { req: event.body, reqGap: event.gap });
      return;
    }
    Object.assign(this.#known, { status: event.status, ms: event.ms, resHeaders: safeHeaders(event.headers) });
    if (event.body !== null) this.#pieces.push(bytesOf(event.body));
    if (event.type === 'call-end')
      Object.assign(this.#known, { state: event.state, error: event.error, resGap: event.gap });
  }

  exchange(): Exchange {
    const known = this.#known;
    const res = this.#pieces.length > 0 ? bodyFrom(new Uint8Array(Buffer.concat(this.#pieces))) : null;
    const isWhole = known.state === 'done' || hasLastEvent(res);
    return { ...known, req: asBody(wholeBody(known.req)), res, ...(isWhole && { state: 'done', error: null }) };
  }
}
