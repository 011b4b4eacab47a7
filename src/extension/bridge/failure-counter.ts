import type { EventsReply } from '../protocol/messages.ts';

/** If an event fails this often while the same worker keeps answering, the browser is unable to deliver it. */
const MAX_WITH_ONE_WORKER = 5;
/**
 * A worker's restart is rarely caused by the event, so many more such failures are allowed. They take about eight
 * minutes.
 */
const MAX_IN_ALL = 100;

/**
 * Counts an event's failures, to tell an event that can never be sent from one that only arrived as the worker stopped.
 */
export class FailureCounter {
  #inAll = 0;
  #withOneWorker = 0;
  #workerId: string | null = null;

  /**
   * Counts one failure, given the answer to an empty message sent right after it. It returns whether to give the event
   * up.
   */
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
