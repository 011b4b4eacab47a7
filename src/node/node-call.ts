import { type SeenRequest, TappedCall } from '../capture/call.ts';
import { later } from '../capture/clock.ts';
import type { CallEnd } from '../capture/events.ts';
import { type Fork, forkOnClone, newFork } from './fork-body.ts';
import { GATHER_MS, type Link } from './link.ts';

const { setImmediate } = globalThis;

/** What arrives is gathered until it is as much as a socket takes at once. */
const GATHER_BYTES = 128 * 1024;

/** An SDK may stop reading at one of these, so it is passed on before the program sees it. */
const LAST_WORDS = /\[DONE\]|message_stop/;
const tailOf = (chunk: Uint8Array) => String.fromCharCode(...chunk.subarray(-24));

/** A followed call, told as it goes, since a process can be killed at any moment. */
export class NodeCall {
  readonly tapped: TappedCall;
  readonly #link: Link;
  readonly #signal: SeenRequest['signal'];
  readonly #began = performance.now();
  #id: number | null = null;
  #fork: Fork | undefined;
  #response: Response | null = null;
  #untold: Uint8Array[] = [];
  #arrivedBytes = 0;
  #toldBytes = 0;
  #callOff: (() => void) | null = null;
  #isCancelled = false;
  #hasEnded = false;

  constructor(request: SeenRequest, link: Link) {
    this.#link = link;
    this.#signal = request.signal;
    this.tapped = new TappedCall(request);
    this.tapped.onChunk = (chunk) => this.#arrive(chunk);
    void this.tapped.ended.then(() => {
      this.#hasEnded = true;
      this.#untold = [];
      this.#callOff?.();
    });
  }

  report(): void {
    this.tapped.report({
      start: (event) => {
        this.#id = event.id;
        this.#link.mention(event);
      },
      update: (event) => this.#link.tell(typeof event === 'function' ? this.#asEnded(event(this.#toldBytes)) : event),
    });
  }

  follow(sent: Promise<Response>): Promise<Response> {
    // Once the request is out, the program only waits.
    setImmediate(() => this.#forkOfReply());
    return this.tapped.follow(
      sent.then((response) => {
        if (this.#hasEnded) return response;
        this.#response = response;
        this.#catchUpSoon();
        forkOnClone(response, this.#forkOfReply());
        return response;
      }),
    );
  }

  #forkOfReply(): Fork {
    this.#fork ??= newFork(this.#signal, () => {
      this.#isCancelled = true;
    });
    return this.#fork;
  }

  #asEnded(ending: CallEnd): CallEnd {
    return this.#isCancelled ? { ...ending, state: 'stopped' } : ending;
  }

  #arrive(chunk: Uint8Array): void {
    this.#untold.push(chunk);
    this.#arrivedBytes += chunk.length;
    if (this.#arrivedBytes - this.#toldBytes >= GATHER_BYTES || LAST_WORDS.test(tailOf(chunk))) this.#catchUp();
    else this.#catchUpSoon();
  }

  #catchUpSoon(): void {
    this.#callOff ??= later(() => {
      this.#callOff = null;
      this.#catchUp();
    }, GATHER_MS);
  }

  #catchUp(): void {
    if (this.#id === null || !this.#response || this.#hasEnded) return;
    const { status, headers } = this.#response;
    const [body, ms] = [this.#untold.splice(0), Math.round(performance.now() - this.#began)];
    this.#toldBytes = this.#arrivedBytes;
    this.#link.tell({ type: 'call-progress', id: this.#id, status, headers: [...headers], ms, body });
  }
}
