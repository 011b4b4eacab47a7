import type { HeaderList } from '../../masking/headers.ts';
import type { Gap } from '../../model/recording.ts';
import { nextId, now } from '../clock.ts';
import type { CallEnd, CallListener } from '../events.ts';
import { BodyCopy, type CopyResult, copyRequestBody, textOfCopy } from './bodies.ts';
import { pageStack } from './stack.ts';

const { Headers } = globalThis;
const { clone } = Response.prototype;
/** Some versions of Node cancel a Response's body when its clone is collected. */
const clones = new WeakMap<Response, Response>();

export interface SeenRequest {
  url: string;
  method: string;
  init: RequestInit | undefined;
  isRequest: boolean;
  /** A clone of the caller's Request, where it gave one. */
  twin: Request | null;
  signal: AbortSignal | null | undefined;
  /** Set for a synchronous XMLHttpRequest, whose `send` blocks until the reply has arrived. */
  isSync?: boolean;
  /** For a reply that the browser has already decoded: why it may differ from the bytes that were sent. */
  replyGap?: () => Gap | null;
}

/** Called on a network error. It tells `judge` whether the error came from the page being closed or left. */
export type NavigationAbortCheck = (judge: (wasCut: boolean) => void) => void;

/** Observes one fetch without changing it: the caller gets the same Response or error that fetch gave. */
export class ObservedCall {
  /** Called as the reply begins, before the caller sees it. */
  onAnswer = () => {};
  onChunk: ((chunk: Uint8Array) => void) | undefined;
  readonly #id = nextId();
  readonly #at = now();
  readonly #began = performance.now();
  readonly #reply = new BodyCopy();
  readonly #stack = pageStack();
  readonly #request: SeenRequest;
  #response: Response | null = null;
  readonly #askIfCut: NavigationAbortCheck;
  #sent: { headers: HeaderList; copied: CopyResult | Promise<CopyResult> } | null = null;
  #listener: CallListener | null = null;
  #isDropped = false;
  #ending: (() => CallEnd) | null = null;
  #settle = () => {};
  readonly ended = new Promise<void>((resolve) => {
    this.#settle = resolve;
  });

  constructor(request: SeenRequest, askIfCut: NavigationAbortCheck = (judge) => judge(false)) {
    this.#request = request;
    this.#askIfCut = askIfCut;
  }

  /**
   * Returns a new promise for the caller, since attaching a handler to the original would hide unhandled rejections.
   */
  follow(sent: Promise<Response>): Promise<Response> {
    return sent.then(
      (response) => {
        if (!this.#isDropped) this.#answer(response);
        return response;
      },
      (error) => {
        this.#fail(error);
        throw error;
      },
    );
  }

  /**
   * Starts reporting to `listener`. Until then the call is only observed, while it is not yet known whether to keep it.
   */
  report(listener: CallListener): void {
    const { url, method } = this.#request;
    const id = this.#id;
    const { headers, copied } = this.#copyRequest();
    const known = copied instanceof Promise ? { body: null, gap: null } : copied;
    listener.start({ type: 'call-start', id, at: this.#at, url, method, headers, stack: this.#stack, ...known });
    if (copied instanceof Promise) copied.then((late) => listener.update({ type: 'call-request', id, ...late }));
    this.#listener = listener;
    if (this.#ending) listener.update(this.#ending);
  }

  /** Stops observing a call that turned out not to be a model's. */
  drop(): void {
    this.#isDropped = true;
    this.#reply.cancel();
    this.#settle();
  }

  async requestText(): Promise<string> {
    const sent = this.#copyRequest();
    sent.copied = await sent.copied;
    return textOfCopy(sent.copied);
  }

  #copyRequest() {
    const { init, twin } = this.#request;
    this.#sent ??= {
      headers: [...new Headers(init?.headers ?? twin?.headers)],
      copied: copyRequestBody(init?.body, twin),
    };
    return this.#sent;
  }

  #answer(response: Response): void {
    this.#response = response;
    if (response.type.startsWith('opaque')) this.#reply.gap = 'opaque';
    const copy = clone.call(response);
    clones.set(response, copy);
    this.#reply.read(copy.body, this.onChunk).then(
      () => this.#end(this.#describe('done', null)),
      (error) => this.#fail(error),
    );
    this.onAnswer();
  }

  #fail(error: unknown): void {
    const { signal } = this.#request;
    const said = error instanceof Error || typeof error === 'string' ? String(error) : null;
    // A time-out also aborts the signal, but it is recorded as a failure and not as stopped by the user.
    if (signal?.aborted) {
      this.#end(this.#describe(signal.reason?.name === 'TimeoutError' ? 'failed' : 'stopped', said));
      return;
    }
    const failure = this.#describe('failed', said);
    this.#askIfCut((wasCut) => this.#end(wasCut ? this.#describe('interrupted', null) : failure));
  }

  /**
   * Marks the call as interrupted because the page is leaving. If the page returns and the call ends, that ending
   * replaces this one.
   */
  interrupt(): void {
    if (!this.#ending) this.#listener?.update(this.#describe('interrupted', null));
  }

  replyText(): string {
    return textOfCopy({ body: this.#reply.bytes() });
  }

  #end(ending: () => CallEnd): void {
    this.#ending = ending;
    this.#listener?.update(ending);
    this.#settle();
  }

  #describe(state: CallEnd['state'], error: string | null): () => CallEnd {
    const ms = Math.round(performance.now() - this.#began);
    const response = this.#response;
    return (toldBytes?: number) => ({
      type: 'call-end',
      id: this.#id,
      state,
      ms,
      error,
      status: response?.status ?? null,
      headers: [...(response?.headers ?? [])],
      body: response && this.#reply.bytes(toldBytes),
      gap: this.#reply.gap ?? this.#request.replyGap?.() ?? null,
    });
  }
}
