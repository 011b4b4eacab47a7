import type { HeaderList } from '../../core/redact/headers.ts';
import type { EventOf, PageAction } from '../protocol/events.ts';
import { watchCutting } from '../protocol/leaving.ts';
import { BodyCopy, copyRequestBody } from './bodies.ts';
import { type Link, nextId, now } from './link.ts';

const { Headers } = window;
const { clone } = Response.prototype;
const askIfCut = watchCutting();

export interface SeenRequest {
  url: string;
  method: string;
  init: RequestInit | undefined;
  isRequest: boolean;
  /** A clone of the page's Request, where it gave one. */
  twin: Request | null;
  signal: AbortSignal | null | undefined;
}

type Ending = EventOf<'call-end'>['state'];

/** Follows one fetch. It only looks: the page gets the very Response or error that fetch gave. */
export class TappedCall {
  readonly #id = nextId();
  readonly #at = now();
  readonly #began = performance.now();
  readonly #reply = new BodyCopy();
  readonly #request: SeenRequest;
  #response: Response | null = null;
  #link: Link | null = null;
  #ending: (() => EventOf<'call-end'>) | null = null;
  #settle = () => {};
  readonly ended = new Promise<void>((resolve) => {
    this.#settle = resolve;
  });

  constructor(request: SeenRequest) {
    this.#request = request;
  }

  /** Nothing leaves the page before this, so a call can be followed while it is unsure whether to keep it. */
  report(link: Link, action: PageAction): void {
    const { url, method, init, twin } = this.#request;
    const id = this.#id;
    const headers: HeaderList = [...new Headers(init?.headers ?? twin?.headers)];
    const copied = copyRequestBody(init?.body, twin);
    const known = copied instanceof Promise ? { body: null, gap: null } : copied;
    link.send({ type: 'call-start', action, id, at: this.#at, url, method, headers, ...known });
    if (copied instanceof Promise) copied.then((late) => link.send({ type: 'call-request', id, ...late }));
    this.#link = link;
    if (this.#ending) link.send(this.#ending);
  }

  answer(response: Response): void {
    this.#response = response;
    if (response.type.startsWith('opaque')) this.#reply.gap = 'opaque';
    this.#reply.read(clone.call(response).body).then(
      () => this.#end(this.#describe('done', null)),
      (error) => this.fail(error),
    );
  }

  fail(error: unknown): void {
    const { signal } = this.#request;
    const said = error instanceof Error || typeof error === 'string' ? String(error) : null;
    // A time-out aborts the signal too, but the user stopped nothing.
    if (signal?.aborted) {
      this.#end(this.#describe(signal.reason?.name === 'TimeoutError' ? 'failed' : 'stopped', said));
      return;
    }
    const failure = this.#describe('failed', said);
    askIfCut((wasCut) => this.#end(wasCut ? this.#describe('interrupted', null) : failure));
  }

  /** The page is going away. If it comes back and the call ends after all, that ending replaces this one. */
  interrupt(): void {
    if (!this.#ending) this.#link?.send(this.#describe('interrupted', null));
  }

  replyText(): string {
    return new TextDecoder().decode(this.#reply.bytes());
  }

  #end(ending: () => EventOf<'call-end'>): void {
    this.#ending = ending;
    this.#link?.send(ending);
    this.#settle();
  }

  #describe(state: Ending, error: string | null): () => EventOf<'call-end'> {
    const ms = Math.round(performance.now() - this.#began);
    const response = this.#response;
    return () => ({
      type: 'call-end',
      id: this.#id,
      state,
      ms,
      error,
      status: response?.status ?? null,
      headers: [...(response?.headers ?? [])],
      body: response && this.#reply.bytes(),
      gap: this.#reply.gap,
    });
  }
}
