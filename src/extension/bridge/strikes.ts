import type { EventsReply } from '../protocol/messages.ts';

/** The event failed while one and the same worker went on answering, so the browser will not carry it. */
const MAX_WITH_ONE_WORKER = 5;
/** A worker that ends is seldom the event's doing, however often it happens. This many tries take about eight minutes. */
const MAX_IN_ALL = 100;

/** Tells an event that can never be sent from one that only met a worker as it ended. */
export class Strikes {
  #inAll = 0;
  #withOneWorker = 0;
  #workerId: string | null = null;

  /** Counts a failure of the event, given the answer to an empty message sent after it. Gives whether to give it up. */
  add(answer: EventsReply | undefined): boolean {
    if (!answer?.stored) {
      this.clear();
      return false;
    }
    this.#inAll++;
    this.#withOneWorker = answer.workerId === this.#workerId ? this.#withOneWorker + 1 : 1;
    this.#workerId = answer.workerId;
    return this.#withOneWorker >= MAX_WITH_ONE_WORKER || this.#inAll >= MAX_IN_ALL;
  }

  clear(): void {
    [this.#inAll, this.#withOneWorker] = [0, 0];
  }
}
