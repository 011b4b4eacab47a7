import browser, { type Runtime } from 'webextension-polyfill';
import type { PageEvent } from '../protocol/events.ts';
import type { ToBackground } from '../protocol/messages.ts';
import { isOrphaned } from './background.ts';

const IS_FIREFOX = browser.runtime.getURL('').startsWith('moz-extension:');
const RECONNECT_MS = 100;

/** Firefox drops a closing tab's messages and storage writes, but delivers what it posts on a port that is already open. */
export class ClosingPort {
  readonly #callsUnderWay = new Set<number>();
  #port: Runtime.Port | null = null;

  open(): void {
    if (!IS_FIREFOX || this.#port || isOrphaned()) return;
    this.#port = browser.runtime.connect();
    this.#port.onDisconnect.addListener(() => {
      this.#port = null;
      // The browser stops an idle background script and closes the port. It is reopened only while a call is under way.
      if (this.#callsUnderWay.size > 0) setTimeout(() => this.open(), RECONNECT_MS);
    });
  }

  follow(event: PageEvent): void {
    if (event.type === 'call-start') this.#callsUnderWay.add(event.id);
    if (event.type === 'call-end') this.#callsUnderWay.delete(event.id);
    this.open();
  }

  post(message: () => ToBackground): void {
    this.#port?.postMessage(message());
  }
}
