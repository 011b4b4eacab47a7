import { nextId, now } from '../../capture/clock.ts';
import type { CallEnd, CallListener, CallStart } from '../../capture/events.ts';
import type { HeaderList } from '../../core/redact/headers.ts';
import { headerIn } from './headers.ts';
import { WireCopy } from './stored-body.ts';

export type SentRequest = Pick<CallStart, 'url' | 'method' | 'headers' | 'body' | 'gap'>;

export interface ProxyListener extends CallListener {
  /** Forgets a call that has begun. */
  drop(id: number): void;
}

/** Follows one model call through the proxy, and reports it as a wrapped fetch would. */
export class ProxiedCall {
  readonly #id = nextId();
  readonly #began = performance.now();
  readonly #reply = new WireCopy();
  readonly #listener: ProxyListener;
  #status: number | null = null;
  #headers: HeaderList = [];
  #hasEnded = false;

  constructor(request: SentRequest, listener: ProxyListener) {
    this.#listener = listener;
    listener.start({ type: 'call-start', id: this.#id, at: now(), ...request });
  }

  answered(status: number, headers: HeaderList): void {
    this.#status = status;
    this.#headers = headers;
  }

  received(chunk: Uint8Array): void {
    this.#reply.add(chunk);
  }

  /** For a redirect that leads back through us. The request that follows it is the call. */
  drop(): void {
    this.#hasEnded = true;
    this.#listener.drop(this.#id);
  }

  /** The first ending counts: one side's going away soon shows on the other too. */
  end(state: CallEnd['state'], error: string | null = null): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    const ms = Math.round(performance.now() - this.#began);
    const [status, headers] = [this.#status, this.#headers];
    this.#listener.update(() => {
      const stored =
        status === null ? { body: null, gap: null } : this.#reply.stored(headerIn(headers, 'content-encoding'));
      return { type: 'call-end', id: this.#id, state, status, ms, error, headers, ...stored };
    });
  }
}
