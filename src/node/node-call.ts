import { type SeenRequest, TappedCall } from '../capture/call.ts';
import { later } from '../capture/clock.ts';
import type { CallEnd, CallStart } from '../capture/events.ts';
import { forkOnClone } from './fork-body.ts';
import type { Tell } from './link.ts';
import type { CallEvent } from './messages.ts';

const { setImmediate } = globalThis;

/** Telling costs a write, so what arrives is gathered for this long, or until it is as much as a socket takes at once. */
const GATHER_MS = 20;
const GATHER_BYTES = 128 * 1024;

/** An SDK may stop reading at one of these, so it is passed on before the program sees it. */
const LAST_WORDS = /\[DONE\]|message_stop/;
const tailOf = (chunk: Uint8Array) => String.fromCharCode(...chunk.subarray(-24));

/** A followed call, told as it goes, since a process can be killed at any moment. */
export class NodeCall {
  readonly tapped: TappedCall;
  readonly #link: Tell;
  readonly #signal: SeenRequest['signal'];
  readonly #began = performance.now();
  #id: number | null = null;
  #untoldStart: CallStart | null = null;
  #response: Response | null = null;
  #untold: Uint8Array[] = [];
  #arrivedBytes = 0;
  #toldBytes = 0;
  #callOff: (() => void) | null = null;
  #isCancelled = false;
  #hasEnded = false;

  constructor(request: SeenRequest, link: Tell) {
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
        // The request goes out first.
        [this.#id, this.#untoldStart] = [event.id, event];
        setImmediate(() => this.#tellStart());
      },
      update: (event) => this.#tell(typeof event === 'function' ? this.#asEnded(event(this.#toldBytes)) : event),
    });
  }

  follow(sent: Promise<Response>): Promise<Response> {
    return this.tapped.follow(
      sent.then((response) => {
        if (this.#hasEnded) return response;
        this.#response = response;
        this.#catchUpSoon();
        forkOnClone(response, this.#signal, () => {
          this.#isCancelled = true;
        });
        return response;
      }),
    );
  }

  #tellStart(): void {
    if (this.#untoldStart) this.#link(this.#untoldStart);
    this.#untoldStart = null;
  }

  #tell(event: CallEvent): void {
    this.#tellStart();
    this.#link(event);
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
    this.#tellStart();
    if (this.#id === null || !this.#response || this.#hasEnded) return;
    const { status, headers } = this.#response;
    const [body, ms] = [Buffer.concat(this.#untold.splice(0)), Math.round(performance.now() - this.#began)];
    this.#toldBytes += body.length;
    this.#tell({ type: 'call-progress', id: this.#id, status, headers: [...headers], ms, body });
  }
}
