import type { Exchange } from '../../model/recording.ts';

/** The provider's or the account's trouble, and not an answer to what the program asked. */
const isRefusal = (status: number) => [401, 402, 403, 429].includes(status) || status >= 500;

/** Tells a run that went wrong although its command exited 0, as one that catches every error does. */
export class CallOutcomes {
  #hasSucceeded = false;
  /** By address, where no later call there succeeded. */
  readonly #refusals = new Map<string, number>();

  add({ url, state, status }: Exchange): void {
    const [address = url] = url.split('?');
    if (status !== null && isRefusal(status)) this.#refusals.set(address, status);
    if (status === null || status >= 400 || state === 'failed') return;
    this.#hasSucceeded = true;
    this.#refusals.delete(address);
  }

  get flaw(): string | null {
    const [status] = this.#refusals.values();
    if (!this.#hasSucceeded) return `No call succeeded${status ? ` (status ${status})` : ''}`;
    return status ? `A call got status ${status} and no retry succeeded` : null;
  }
}
