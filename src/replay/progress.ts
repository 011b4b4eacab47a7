import { addTo } from '../util/group-by.ts';

/**
 * The kind of request that a recorded reply was given to:
 * - `exact`: one with the recorded bytes.
 * - `equivalent`: one that differs only in what a replay ignores, such as dates.
 * - `other-id`: an equivalent one whose generated ids differ too.
 * - `borrowed`: one that really differs. The reply stays available to the request that it was recorded for.
 */
export type Use = 'exact' | 'equivalent' | 'other-id' | 'borrowed';

/** How far a replay has come. It is plain data, so that it outlives the background worker. */
export interface Progress {
  /** The key is the recorded call's index. An unused reply has no entry. */
  uses: Record<number, Use>;
  /** The time of the first request. */
  startedAt?: number;
}

export const newProgress = (): Progress => ({ uses: {} });

/** The position of the first unused call in each queue. This is only a cache, so it is not stored. */
const firstUnused = new WeakMap<Progress, WeakMap<object, number>>();

/** Returns the first unused calls of a queue, `limit` at most. */
export function unusedIn<Item extends { index: number }>(progress: Progress, queue: Item[], limit: number): Item[] {
  const known = firstUnused.get(progress) ?? new WeakMap<object, number>();
  firstUnused.set(progress, known);
  const found: Item[] = [];
  for (let at = known.get(queue) ?? 0; at < queue.length && found.length < limit; at++) {
    const call = queue[at];
    if (call && !progress.uses[call.index]) found.push(call);
    else if (found.length === 0) known.set(queue, at + 1);
  }
  return found;
}

/** Groups items in their order. An item with several keys is in several queues. */
export function queuesBy<Item, Key>(items: Iterable<Item>, keysOf: (item: Item) => Iterable<Key>): Map<Key, Item[]> {
  const queues = new Map<Key, Item[]>();
  for (const item of items) {
    for (const key of new Set(keysOf(item))) addTo(queues, key, item);
  }
  return queues;
}

/** Returns the item with the highest score. The earliest one wins a tie. */
export function best<Item>(items: Item[], scoreOf: (item: Item) => number): Item | undefined {
  if (items.length < 2) return items[0];
  const scores = items.map(scoreOf);
  return items[scores.indexOf(scores.reduce((a, b) => Math.max(a, b)))];
}
