import type { CallStart, StackFrame } from '../../capture/events.ts';
import type { ToldEvent } from '../../capture/hook/protocol.ts';
import { safeHeaders } from '../../masking/headers.ts';
import { type Exchange, newExchange } from '../../model/recording.ts';
import type { PieceTable } from '../../model/request-pieces/table.ts';
import { type Body, type Bytes, bodyFrom, bytesOf, type RequestBody } from '../../util/bytes.ts';
import { callSitesOf } from './call-sites.ts';

/** The last event of a stream, in each API that has one. A reader may stop there, before the connection closes. */
const LAST_EVENT =
  /(^|\n)(data: ?(\[DONE\]|\{.*"type": ?"(message_stop|response\.(completed|incomplete|failed))".*\})|\{.*"done": ?true.*\})$/;

function hasLastEvent(reply: Body | null): boolean {
  const text = typeof reply === 'string' ? reply.trimEnd() : '';
  return LAST_EVENT.test(text.slice(text.lastIndexOf('\n') + 1));
}

/** A call in progress, built from its events so far. It is not masked yet, so it is held only in memory. */
export class OpenCall {
  readonly #known: Exchange;
  readonly #table: PieceTable;
  readonly #chunks: Bytes[] = [];
  readonly #frames: StackFrame[];

  constructor({ url, method, at, headers, body, gap, stack = [] }: CallStart, table: PieceTable) {
    this.#frames = stack;
    this.#table = table;
    const request = { url, method, at, req: this.#share(body), reqGap: gap, reqHeaders: safeHeaders(headers) };
    this.#known = newExchange({ ...request, state: 'interrupted' });
  }

  get request(): RequestBody | null {
    return this.#known.req;
  }

  get at(): number {
    return this.#known.at ?? 0;
  }

  #share(body: Body | null): RequestBody | null {
    return this.#table.share(body instanceof Uint8Array ? bodyFrom(body) : body);
  }

  add(event: Exclude<ToldEvent, CallStart>): void {
    if (event.type === 'call-request') {
      Object.assign(this.#known, { req: this.#share(event.body), reqGap: event.gap });
      return;
    }
    Object.assign(this.#known, { status: event.status, ms: event.ms, resHeaders: safeHeaders(event.headers) });
    if (event.body !== null) this.#chunks.push(bytesOf(event.body));
    if (event.type === 'call-end')
      Object.assign(this.#known, { state: event.state, error: event.error, resGap: event.gap });
  }

  /** The call so far, with only the whole lines of its reply, since half a line could hold half a key. */
  pendingExchange(): Exchange {
    const received = Buffer.concat(this.#chunks);
    const lines = bodyFrom(new Uint8Array(received.subarray(0, received.lastIndexOf('\n') + 1)));
    return { ...this.#known, state: 'pending', res: typeof lines === 'string' && lines ? lines : null };
  }

  exchange(): Exchange {
    const known = this.#known;
    const res = this.#chunks.length > 0 ? bodyFrom(new Uint8Array(Buffer.concat(this.#chunks))) : null;
    const isWhole = known.state === 'done' || hasLastEvent(res);
    const stack = callSitesOf(this.#frames);
    return { ...known, res, ...(stack.length > 0 && { stack }), ...(isWhole && { state: 'done', error: null }) };
  }
}
