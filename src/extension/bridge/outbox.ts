import browser from 'webextension-polyfill';
import { keyMask } from '../../masking/key-mask.ts';
import type { Mask } from '../../masking/mask.ts';
import { MEGABYTE } from '../../util/limits.ts';
import { wait } from '../../util/wait.ts';
import { nameOfEvent } from '../protocol/event-name.ts';
import type { PageEvent } from '../protocol/events.ts';
import { maskEvent } from '../protocol/mask-event.ts';
import {
  type EventsMessage,
  type EventsReply,
  PARKED_EVENTS_PREFIX,
  type ParkedEvents,
  type Visit,
} from '../protocol/messages.ts';
import { sizeOf, toWire, withoutLargeParts } from '../protocol/wire.ts';
import { askWithRetries, isOrphaned } from './background.ts';
import { ClosingPort } from './closing-port.ts';
import { FailureCounter } from './failure-counter.ts';
import { knownTabId, noteTabId } from './frame.ts';
import { clearTrouble, reportLoss, reportTrouble } from './trouble.ts';

const BATCH_BYTES = 8 * MEGABYTE;
const BATCH_EVENTS = 100;
const MAX_HELD_BYTES = 1024 * MEGABYTE;
const MAX_KEYS = 500;
/** A worker that was killed is back well within this many tries. */
const QUIET_RETRIES = 8;

/** Holds events until the background has committed them, and sends them again until it has. */
export class Outbox {
  binary = false;
  readonly closingPort = new ClosingPort();
  readonly #visit: () => Visit;
  /**
   * The page's keys are sent with every batch, because they are never stored and the worker can be restarted at any
   * time.
   */
  readonly #keys = new Set<string>();
  /** The keys for which the background has already masked its earlier rows again. */
  readonly #maskedBefore = new Set<string>();
  readonly #parked = new WeakSet<PageEvent>();
  #events: PageEvent[] = [];
  #heldBytes = 0;
  #parcels = 0;
  #sending = false;
  #open = false;

  constructor(visit: () => Visit) {
    this.#visit = visit;
  }

  set tabId(tabId: number) {
    noteTabId(tabId);
  }

  get length(): number {
    return this.#events.length;
  }

  learnKeys(keys: string[]): void {
    for (const key of keys.filter(Boolean)) {
      this.#keys.delete(key);
      this.#keys.add(key);
    }
    for (const oldest of [...this.#keys].slice(0, -MAX_KEYS)) {
      this.#keys.delete(oldest);
      this.#maskedBefore.delete(oldest);
    }
  }

  add(event: PageEvent): void {
    if (this.#heldBytes > MAX_HELD_BYTES) {
      reportTrouble('overflow');
      reportLoss([nameOfEvent(event)]);
      return;
    }
    this.#events.push(event);
    this.#heldBytes += sizeOf(event);
    this.closingPort.follow(event);
    void this.#drain();
  }

  /**
   * Starts sending. It is called once the page has loaded, since only then is it known whether a loopback page is an
   * app.
   */
  open(): void {
    this.#open = true;
    void this.#drain();
  }

  /**
   * Saves the unsent events in `storage.local` as the page closes. A message to a sleeping worker would be lost with
   * the page.
   */
  park(): void {
    if (isOrphaned()) return;
    const mask = keyMask(this.#keys);
    for (const event of this.#events.filter((held) => !this.#parked.has(held))) {
      this.#parked.add(event);
      this.#parkOne(event, mask).catch(() => {});
    }
  }

  async #parkOne(event: PageEvent, mask: Mask): Promise<void> {
    this.closingPort.post(() => this.#messageOf([event]));
    const visit = this.#visit();
    const parcel: ParkedEvents = {
      visit,
      tabId: knownTabId(),
      url: location.origin + location.pathname,
      events: [toWire(maskEvent(event, mask), false)],
    };
    const name = `${PARKED_EVENTS_PREFIX}${Date.now()}:${visit.id}:${String(this.#parcels++).padStart(8, '0')}`;
    await browser.storage.local.set({ [name]: parcel });
  }

  #nextBatch(most: number): PageEvent[] {
    let bytes = 0;
    return this.#events.slice(0, most).filter((event, position) => {
      bytes += sizeOf(event);
      return position === 0 || bytes <= BATCH_BYTES;
    });
  }

  #messageOf(batch: PageEvent[]): EventsMessage {
    const events = batch.map((event) => toWire(event, this.binary));
    const keys = [...this.#keys];
    return {
      type: 'events',
      visit: this.#visit(),
      events,
      keys,
      newKeys: keys.filter((key) => !this.#maskedBefore.has(key)),
    };
  }

  async #send(batch: PageEvent[]): Promise<EventsReply | undefined> {
    try {
      const message = this.#messageOf(batch);
      const reply = await askWithRetries<EventsReply>(message, () => reportTrouble('unanswered'));
      if (reply?.stored) for (const key of message.newKeys) this.#maskedBefore.add(key);
      return reply;
    } catch {
      return undefined; // There was no memory to pack it.
    }
  }

  #release(count: number): PageEvent[] {
    const released = this.#events.splice(0, count);
    for (const event of released) this.#heldBytes -= sizeOf(event);
    return released;
  }

  #giveUpFirst(): void {
    for (const event of this.#release(1)) {
      reportLoss([nameOfEvent(event)]);
      const rest = withoutLargeParts(event);
      if (!rest) continue;
      this.#events.unshift(rest);
      this.#heldBytes += sizeOf(rest);
    }
  }

  async #drain(): Promise<void> {
    if (this.#sending || !this.#open) return;
    this.#sending = true;
    // Lets the events of one task leave together.
    await Promise.resolve();
    const counter = new FailureCounter();
    // After a batch gets no answer, its events are sent one by one, to find any that can never be sent.
    for (let [failures, suspects] = [0, 0]; this.#events.length > 0; ) {
      const batch = this.#nextBatch(suspects > 0 ? 1 : BATCH_EVENTS);
      const reply = await this.#send(batch);
      if (reply?.stored || isOrphaned()) {
        this.#release(batch.length);
        [failures, suspects] = [0, suspects - 1];
        counter.clear();
        reportTrouble(reply?.stored ? null : 'orphaned');
        if (reply?.stored) reportLoss(reply.refused);
        continue;
      }
      if (!reply) suspects = Math.max(suspects, batch.length);
      const isSuspect = !reply && batch.length === 1;
      if (counter.add(isSuspect ? await this.#send([]) : undefined)) {
        this.#giveUpFirst();
        failures = 0;
        counter.clear();
        clearTrouble('unanswered');
        continue;
      }
      if (++failures > (reply ? 1 : QUIET_RETRIES)) reportTrouble(reply ? 'unstored' : 'unanswered');
      await wait(Math.min(5000, 50 * 2 ** failures));
    }
    this.#sending = false;
  }
}
