import { addTo } from '../util/group-by.ts';

/** How a reply was used: by its very request, by one with other dates, by one with other ids, or by one that differs. */
export type Use = 'exact' | 'alike' | 'other-id' | 'lent';

/** How far a replay has come. It is plain data, so that it outlives the background worker. */
export interface Progress {
  /** By the call's index. */
  uses: Record<number, Use>;
  /** The time of the first request. */
  startedAt?: number;
}

export const newProgress = (): Progress => ({ uses: {} });

/** Where each queue's unused calls begin. It only saves time, so it need not be stored. */
const heads = new WeakMap<Progress, WeakMap<object, number>>();

/** The first `most` calls of a queue that are unused. */
export function unusedIn<Item extends { index: number }>(progress: Progress, queue: Item[], most: number): Item[] {
  const known = heads.get(progress) ?? new WeakMap<object, number>();
  heads.set(progress, known);
  const found: Item[] = [];
  for (let at = known.get(queue) ?? 0; at < queue.length && found.length < most; at++) {
    const call = queue[at];
    if (call && !progress.uses[call.index]) found.push(call);
    else if (found.length === 0) known.set(queue, at + 1);
  }
  return found;
}

export function queuesBy<Item, Key>(items: Iterable<Item>, keysOf: (item: Item) => Iterable<Key>): Map<Key, Item[]> {
  const queues = new Map<Key, Item[]>();
  for (const item of items) {
    for (const key of new Set(keysOf(item))) addTo(queues, key, item);
  }
  return queues;
}

/** The first of those with the highest score. */
export function best<Item>(items: Item[], scoreOf: (item: Item) => number): Item | undefined {
  if (items.length < 2) return items[0];
  const scores = items.map(scoreOf);
  return items[scores.indexOf(scores.reduce((a, b) => Math.max(a, b)))];
}
