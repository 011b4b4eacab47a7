import type { HeaderList } from '../../masking/headers.ts';
import type { Gap } from '../../model/recording.ts';
import { MAX_BODY_BYTES } from '../../util/limits.ts';
import { later, nextId, now } from '../clock.ts';
import type { CallEnd } from '../events.ts';
import { errorText } from './errors.ts';
import { currentOrigin } from './incoming.ts';
import type { Link } from './link.ts';
import { encodingOf, mayBeJson, type RequestHead } from './requests.ts';
import { captureStack } from './stack.ts';

const clock = performance.now.bind(performance);

/** A reply is sent on after this long, or when it is as much as a socket takes at once. */
const PROGRESS_MS = 20;
const PROGRESS_BYTES = 128 * 1024;

/** An SDK may stop reading at one of these, so it is sent on before the program sees it. */
const LAST_WORDS = /\[DONE\]|message_stop/;

/** A body's chunks that have not been sent on yet. */
class Chunks {
  gap: Gap | null = null;
  size = 0;
  takenSize = 0;
  #chunks: Buffer[] = [];

  add(chunk: Buffer): void {
    const kept = chunk.subarray(0, MAX_BODY_BYTES - this.size);
    if (kept.length < chunk.length) this.gap = 'limit';
    if (kept.length > 0) this.#chunks.push(kept);
    this.size += kept.length;
  }

  take(): Buffer<ArrayBuffer> {
    this.takenSize = this.size;
    return Buffer.concat(this.#chunks.splice(0));
  }
}

interface Options {
  /** Given where the address does not tell whether the call is stored. Nothing is reported until it says so. */
  bodyDecides: ((bodyText: string) => boolean) | undefined;
  onSkip(): void;
  onOver(): void;
}

/** One request and its reply, reported as they go, since a process can be killed at any moment. */
export class RecordedCall {
  readonly #id = nextId();
  readonly #at = now();
  readonly #began = clock();
  readonly #stack = captureStack();
  readonly #origin = currentOrigin();
  readonly #head: RequestHead;
  readonly #link: Link;
  readonly #options: Options;
  readonly #request = new Chunks();
  readonly #reply = new Chunks();
  #status: number | null = null;
  #headers: HeaderList = [];
  #cancelProgress: (() => void) | null = null;
  #hasStarted = false;
  #hasRequest = false;
  #isOver = false;

  constructor(head: RequestHead, link: Link, options: Options) {
    this.#head = head;
    this.#link = link;
    this.#options = options;
    if (!options.bodyDecides) this.#start();
  }

  requestData(chunk: Buffer | undefined): void {
    if (!chunk || this.#hasRequest || this.#isOver) return;
    if (!this.#hasStarted && this.#request.size === 0 && !mayBeJson(chunk)) this.#skip();
    else this.#request.add(chunk);
  }

  requestEnd(): void {
    if (this.#hasRequest || this.#isOver) return;
    this.#hasRequest = true;
    const body = this.#request.take();
    if (this.#options.bodyDecides?.(body.toString())) this.#start();
    if (!this.#hasStarted) this.#skip();
    else if (body.length > 0) {
      const [gap, encoding] = [this.#request.gap, encodingOf(this.#head.headers)];
      this.#link.sendBatched({ type: 'call-request', id: this.#id, body, gap, encoding });
    }
  }

  response(status: number, headers: HeaderList): void {
    if (status < 200 || this.#isOver) return;
    this.#status = status;
    this.#headers = headers;
    this.#sendProgressSoon();
  }

  responseData(chunk: Buffer | undefined): void {
    if (!chunk || this.#isOver) return;
    this.#reply.add(chunk);
    const isLarge = this.#reply.size - this.#reply.takenSize >= PROGRESS_BYTES;
    if (isLarge || LAST_WORDS.test(chunk.toString('latin1', Math.max(0, chunk.length - 24)))) this.#sendProgress();
    else this.#sendProgressSoon();
  }

  end(): void {
    this.#finish('done', null);
  }

  /** `byProgram` is true where the program ended the call itself. */
  fail(error: unknown, byProgram: boolean): void {
    const text = errorText(error);
    this.#finish(byProgram && !/timeout|timed out/i.test(text ?? '') ? 'stopped' : 'failed', text);
  }

  interrupt(): void {
    this.#finish('interrupted', null);
  }

  #start(): void {
    this.#hasStarted = true;
    this.#link.sendEnvironmentOnce();
    const readStack = this.#stack;
    this.#link.sendBatched({
      type: 'call-start',
      id: this.#id,
      at: this.#at,
      ...this.#head,
      ...this.#origin,
      body: null,
      gap: null,
      // The batch reads it as it is sent, by when the program only waits for the reply.
      get stack() {
        return readStack();
      },
    });
  }

  #skip(): void {
    this.#isOver = true;
    this.#options.onSkip();
    this.#options.onOver();
  }

  #replySoFar() {
    const [headers, ms] = [this.#headers, Math.round(clock() - this.#began)];
    return { id: this.#id, ms, headers, encoding: encodingOf(headers), body: this.#reply.take() };
  }

  #sendProgressSoon(): void {
    this.#cancelProgress ??= later(() => {
      this.#cancelProgress = null;
      this.#sendProgress();
    }, PROGRESS_MS);
  }

  #sendProgress(): void {
    if (this.#hasStarted && !this.#isOver && this.#status !== null)
      this.#link.sendNow({ type: 'call-progress', status: this.#status, ...this.#replySoFar() });
  }

  #finish(state: CallEnd['state'], error: string | null): void {
    // A request that had not ended is marked as not whole.
    if (!this.#hasRequest && state !== 'done') this.#request.gap ??= 'stream';
    this.requestEnd();
    if (this.#isOver) return;
    this.#isOver = true;
    this.#cancelProgress?.();
    this.#options.onOver();
    const [status, reply] = [this.#status, this.#replySoFar()];
    const body = status === null ? null : reply.body;
    this.#link.sendNow({ type: 'call-end', state, error, status, ...reply, body, gap: this.#reply.gap });
  }
}
