import type { HeaderList } from '../../masking/headers.ts';
import { nextId, now } from '../clock.ts';
import type { CallEnd, CallListener, CallStart } from '../events.ts';
import { headerIn } from './headers.ts';
import { WireCopy } from './stored-body.ts';

/** A request under its real address, with its body decompressed and not yet masked. */
export type SentRequest = Pick<CallStart, 'url' | 'method' | 'headers' | 'body' | 'gap'>;

/** Follows one request through the proxy, and reports it as a hook would, if it is one to store. */
export class ProxiedCall {
  readonly #id = nextId();
  readonly #at = now();
  readonly #began = performance.now();
  readonly #listener: CallListener;
  readonly #storedRequest: () => SentRequest | null;
  /** Null once it is known that nothing more is to be kept. */
  #reply: WireCopy | null = new WireCopy();
  #hasStarted = false;
  #status: number | null = null;
  #headers: HeaderList = [];

  /** `storedRequest` gives the request as far as it has come, or null where it is not to be stored. */
  constructor(listener: CallListener, storedRequest: () => SentRequest | null) {
    this.#listener = listener;
    this.#storedRequest = storedRequest;
  }

  /** Call it when the request is whole. Its body can decide whether it is stored. */
  start(): void {
    if (this.#hasStarted) return;
    this.#hasStarted = true;
    const request = this.#storedRequest();
    if (request) this.#listener.start({ type: 'call-start', id: this.#id, at: this.#at, ...request });
    else this.#reply = null;
  }

  answered(status: number, headers: HeaderList): void {
    this.#status = status;
    this.#headers = headers;
  }

  received(chunk: Uint8Array): void {
    this.#reply?.add(chunk);
  }

  /** The first ending counts: one side's going away soon shows on the other too. */
  end(state: CallEnd['state'], error: string | null = null): void {
    this.start();
    const [reply, status, headers] = [this.#reply, this.#status, this.#headers];
    if (!reply) return;
    this.#reply = null;
    const ms = Math.round(performance.now() - this.#began);
    this.#listener.update(() => {
      const stored = status === null ? { body: null, gap: null } : reply.stored(headerIn(headers, 'content-encoding'));
      return { type: 'call-end', id: this.#id, state, status, ms, error, headers, ...stored };
    });
  }
}
