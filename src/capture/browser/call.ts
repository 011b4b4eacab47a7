import type { HeaderList } from '../../masking/headers.ts';
import type { Gap } from '../../model/recording.ts';
import { nextId, now } from '../clock.ts';
import type { CallEnd, CallListener } from '../events.ts';
import { BodyCopy, type Copied, copyRequestBody, textOfCopy } from './bodies.ts';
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
  /** Sending blocks until the reply is there. */
  isSync?: boolean;
  /** Why the reply is not the bytes that came, where it is read second-hand. */
  replyGap?: () => Gap | null;
}

/** Called on a network error. It tells `judge` whether the caller's own going away was the cause. */
export type AskIfCut = (judge: (wasCut: boolean) => void) => void;

/** Follows one fetch. It only looks: the caller gets the very Response or error that fetch gave. */
export class TappedCall {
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
  readonly #askIfCut: AskIfCut;
  #sent: { headers: HeaderList; copied: Copied | Promise<Copied> } | null = null;
  #listener: CallListener | null = null;
  #isDropped = false;
  #ending: (() => CallEnd) | null = null;
  #settle = () => {};
  readonly ended = new Promise<void>((resolve) => {
    this.#settle = resolve;
  });

  constructor(request: SeenRequest, askIfCut: AskIfCut = (judge) => judge(false)) {
    this.#request = request;
    this.#askIfCut = askIfCut;
  }

  /** Gives the caller's promise. It is a new one, since handling the original would hide unhandled rejections. */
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

  /** Nothing is told before this, so a call can be followed while it is unsure whether to keep it. */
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

  /** For a call that turned out to be other traffic. */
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
    // A time-out aborts the signal too, but the user stopped nothing.
    if (signal?.aborted) {
      this.#end(this.#describe(signal.reason?.name === 'TimeoutError' ? 'failed' : 'stopped', said));
      return;
    }
    const failure = this.#describe('failed', said);
    this.#askIfCut((wasCut) => this.#end(wasCut ? this.#describe('interrupted', null) : failure));
  }

  /** The caller is going away. If it comes back and the call ends after all, that ending replaces this one. */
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
