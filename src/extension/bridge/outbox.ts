import browser from 'webextension-polyfill';
import { MEGABYTE } from '../../core/limits.ts';
import { keyMask } from '../../core/redact/keys.ts';
import type { PageEvent } from '../protocol/events.ts';
import { maskEvent } from '../protocol/mask-event.ts';
import { type EventsReply, PARCEL_PREFIX, type Parcel, type ToBackground, type Visit } from '../protocol/messages.ts';
import { sizeOf, toWire } from '../protocol/wire.ts';
import { askBackground, isOrphaned } from './background.ts';
import { Lifeline } from './lifeline.ts';
import { tellTrouble } from './trouble.ts';

const BATCH_BYTES = 8 * MEGABYTE;
const BATCH_EVENTS = 100;
const MAX_HELD_BYTES = 1024 * MEGABYTE;
const MAX_KEYS = 500;
/** A worker that was killed is back well within this many tries. */
const QUIET_RETRIES = 8;

/** Holds events until the background has committed them, and sends them again until it has. */
export class Outbox {
  binary = false;
  tabId = -1;
  readonly lifeline = new Lifeline();
  readonly #visit: () => Visit;
  /** They travel with every batch and are never stored, because the worker can forget them at any time. */
  readonly #keys = new Set<string>();
  readonly #parked = new WeakSet<PageEvent>();
  #events: PageEvent[] = [];
  #heldBytes = 0;
  #parcels = 0;
  #sending = false;
  #open = false;

  constructor(visit: () => Visit) {
    this.#visit = visit;
  }

  get length(): number {
    return this.#events.length;
  }

  learnKeys(keys: string[]): void {
    for (const key of keys.filter(Boolean)) {
      this.#keys.delete(key);
      this.#keys.add(key);
    }
    for (const oldest of [...this.#keys].slice(0, -MAX_KEYS)) this.#keys.delete(oldest);
  }

  add(event: PageEvent): void {
    if (this.#heldBytes > MAX_HELD_BYTES) {
      tellTrouble('overflow');
      return;
    }
    this.#events.push(event);
    this.#heldBytes += sizeOf(event);
    this.lifeline.follow(event);
    void this.#drain();
  }

  /** Sending waits for this, since on loopback only the loaded page shows whether it is the app. */
  open(): void {
    this.#open = true;
    void this.#drain();
  }

  /** For a page that is closing: a message to a sleeping worker would die with it, while the browser itself takes this. */
  park(): void {
    if (isOrphaned()) return;
    const mask = keyMask(this.#keys);
    for (const event of this.#events.filter((held) => !this.#parked.has(held))) {
      this.#parked.add(event);
      this.lifeline.post(() => this.#messageOf([event]));
      const visit = this.#visit();
      const parcel: Parcel = {
        visit,
        tabId: this.tabId,
        url: location.origin + location.pathname,
        events: [toWire(maskEvent(event, mask), false)],
      };
      const name = `${PARCEL_PREFIX}${Date.now()}:${visit.id}:${String(this.#parcels++).padStart(8, '0')}`;
      browser.storage.local.set({ [name]: parcel }).catch(() => {});
    }
  }

  #nextBatch(): PageEvent[] {
    let bytes = 0;
    return this.#events.slice(0, BATCH_EVENTS).filter((event, position) => {
      bytes += sizeOf(event);
      return position === 0 || bytes <= BATCH_BYTES;
    });
  }

  #messageOf(batch: PageEvent[]): ToBackground {
    const events = batch.map((event) => toWire(event, this.binary));
    return { type: 'events', visit: this.#visit(), events, keys: [...this.#keys] };
  }

  async #drain(): Promise<void> {
    if (this.#sending || !this.#open) return;
    this.#sending = true;
    // Lets the events of one task leave together.
    await Promise.resolve();
    for (let failures = 0; this.#events.length > 0; ) {
      const batch = this.#nextBatch();
      const reply = await askBackground<EventsReply>(this.#messageOf(batch));
      if (reply?.stored || isOrphaned()) {
        for (const event of this.#events.splice(0, batch.length)) this.#heldBytes -= sizeOf(event);
        failures = 0;
        tellTrouble(reply?.stored ? null : 'orphaned');
        continue;
      }
      if (++failures > (reply ? 1 : QUIET_RETRIES)) tellTrouble('unstored');
      await new Promise((resolve) => setTimeout(resolve, Math.min(5000, 50 * 2 ** failures)));
    }
    this.#sending = false;
  }
}
