import { type SeenRequest, TappedCall } from '../capture/call.ts';
import { later } from '../capture/clock.ts';
import type { CallEnd } from '../capture/events.ts';
import { bodyShowsModelCall, callsModel } from '../capture/model-calls.ts';
import type { Interceptor } from '../capture/wrap-fetch.ts';
import { keysInEnvironment } from '../core/redact/environment.ts';
import { forkOnClone } from './fork-body.ts';
import type { Tell } from './link.ts';
import { watchOtherClients } from './other-clients.ts';

const { ReadableStream } = globalThis;

const PROGRESS_MS = 50;
/** An SDK may stop reading at one of these, so it is passed on before the program sees it. */
const LAST_WORDS = /\[DONE\]|message_stop/;
const tailOf = (chunk: Uint8Array) => Buffer.from(chunk.subarray(-24)).toString('latin1');

/** Node also sends a `Readable` or a generator. It can be read once, so the capture code must take it for a stream. */
function withWebBody(request: SeenRequest): SeenRequest {
  const body = request.init?.body;
  if (typeof body !== 'object' || !body || !(Symbol.asyncIterator in body)) return request;
  return Object.create(request, { init: { value: { ...request.init, body: new ReadableStream() } } });
}

/** A followed call, with what only Node needs: a process can be killed, and must end when its own work does. */
class NodeCall {
  readonly tapped: TappedCall;
  readonly #tell: Tell;
  readonly #began = performance.now();
  #id: number | null = null;
  #response: Response | null = null;
  #unsent: Uint8Array[] = [];
  #callOffProgress: (() => void) | null = null;
  #isCancelled = false;
  #hasEnded = false;

  constructor(request: SeenRequest, tell: Tell) {
    this.#tell = tell;
    this.tapped = new TappedCall(request);
    this.tapped.onChunk = (chunk) => this.#arrive(chunk);
    void this.tapped.ended.then(() => {
      this.#hasEnded = true;
      this.#unsent = [];
      this.#callOffProgress?.();
    });
  }

  report(): void {
    this.tapped.report({
      start: (event) => {
        this.#id = event.id;
        this.#tell(event);
      },
      update: (event) => (typeof event === 'function' ? this.#end(event()) : this.#tell(event)),
    });
  }

  follow(sent: Promise<Response>, signal: SeenRequest['signal']): Promise<Response> {
    return this.tapped.follow(
      sent.then((response) => {
        if (this.#hasEnded) return response;
        this.#response = response;
        this.#tellProgressSoon();
        forkOnClone(response, signal, () => {
          this.#isCancelled = true;
        });
        return response;
      }),
    );
  }

  #end(ending: CallEnd): void {
    this.#tell(this.#isCancelled ? { ...ending, state: 'stopped' } : ending);
  }

  #arrive(chunk: Uint8Array): void {
    this.#unsent.push(chunk);
    if (LAST_WORDS.test(tailOf(chunk))) this.#tellProgress();
    else this.#tellProgressSoon();
  }

  #tellProgressSoon(): void {
    if (this.#hasEnded) return;
    this.#callOffProgress ??= later(() => {
      this.#callOffProgress = null;
      this.#tellProgress();
    }, PROGRESS_MS);
  }

  #tellProgress(): void {
    if (this.#id === null || !this.#response || this.#hasEnded) return;
    const { status, headers } = this.#response;
    const [body, ms] = [Buffer.concat(this.#unsent.splice(0)), Math.round(performance.now() - this.#began)];
    this.#tell({ type: 'call-progress', id: this.#id, status, headers: [...headers], ms, body });
  }
}

/** Follows this thread's calls to models. Of other traffic it tells only that there was some. */
export function tapCalls(tell: Tell): Interceptor {
  const inFlight = new Set<TappedCall>();
  let hasToldKeys = false;
  process.on('exit', () => {
    for (const call of inFlight) call.interrupt();
  });
  watchOtherClients(tell, () => inFlight.size > 0);

  function keep(call: NodeCall): void {
    // By its first call, a program has loaded its .env file.
    if (!hasToldKeys) tell({ type: 'keys', keys: keysInEnvironment(process.env) });
    hasToldKeys = true;
    call.report();
  }

  function pass(call?: NodeCall): undefined {
    call?.tapped.drop();
    tell({ type: 'seen', what: 'other-fetch' });
  }

  return (given, send) => {
    const request = withWebBody(given);
    const isCall = callsModel(request);
    if (isCall === false) return pass();
    const call = new NodeCall(request, tell);
    const { tapped } = call;
    if (isCall) keep(call);
    else
      bodyShowsModelCall(request, tapped).then(
        (shows) => (shows ? keep(call) : pass(call)),
        () => pass(call),
      );
    inFlight.add(tapped);
    void tapped.ended.then(() => inFlight.delete(tapped));
    return call.follow(send(), request.signal);
  };
}
