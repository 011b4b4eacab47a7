import { nextId, now } from '../../capture/clock.ts';
import type { CallEnd, CallListener, CallStart } from '../../capture/events.ts';
import type { HeaderList } from '../../core/redact/headers.ts';
import { headerIn } from './headers.ts';
import { WireCopy } from './stored-body.ts';

export type SentRequest = Pick<CallStart, 'url' | 'method' | 'headers' | 'body' | 'gap'>;

/** SDKs hang up on reading one of these, without waiting for the provider to close the stream. */
const LAST_EVENT =
  /^(data: ?\[DONE\]|event: ?(message_stop|response\.(completed|incomplete|failed))\r?\n.*)\r?\n\s*$(?!\s*\S)/m;

/** Follows one model call through the proxy, and reports it as a wrapped fetch would. */
export class ProxiedCall {
  readonly #id = nextId();
  readonly #began = performance.now();
  readonly #reply = new WireCopy();
  readonly #listener: CallListener;
  #status: number | null = null;
  #headers: HeaderList = [];
  #hasEnded = false;

  constructor(request: SentRequest, listener: CallListener) {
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

  /** The first ending counts: one side's going away soon shows on the other too. */
  end(how: CallEnd['state'], error: string | null = null): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    const ms = Math.round(performance.now() - this.#began);
    const [status, headers] = [this.#status, this.#headers];
    this.#listener.update(() => {
      const stored =
        status === null ? { body: null, gap: null } : this.#reply.stored(headerIn(headers, 'content-encoding'));
      const wasLeft = how === 'stopped' || how === 'interrupted';
      const state = wasLeft && stored.body && LAST_EVENT.test(new TextDecoder().decode(stored.body)) ? 'done' : how;
      return { type: 'call-end', id: this.#id, state, status, ms, error, headers, ...stored };
    });
  }
}
