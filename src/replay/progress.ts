import type { Call } from '../providers/calls.ts';

/** How a reply was used: by its very request, by one with other dates or ids, or only lent to one that differs. */
export type Use = 'exact' | 'alike' | 'lent';

/** How far a replay has come. It is plain data, so that it outlives the background worker. */
export interface Progress {
  /** By the call's index. */
  uses: Record<number, Use>;
}

export const newProgress = (): Progress => ({ uses: {} });

/** Where each queue's unused calls begin. It only saves time, so it need not be stored. */
const heads = new WeakMap<Progress, WeakMap<Call[], number>>();

/** The first `most` calls of a queue that are unused. */
export function unusedIn(progress: Progress, queue: Call[], most: number): Call[] {
  const known = heads.get(progress) ?? new WeakMap<Call[], number>();
  heads.set(progress, known);
  const found: Call[] = [];
  for (let at = known.get(queue) ?? 0; at < queue.length && found.length < most; at++) {
    const call = queue[at];
    if (call && !progress.uses[call.index]) found.push(call);
    else if (found.length === 0) known.set(queue, at + 1);
  }
  return found;
}

export function queuesBy(calls: Call[], keysOf: (call: Call) => string[]): Map<string, Call[]> {
  const queues = new Map<string, Call[]>();
  for (const call of calls) {
    for (const key of new Set(keysOf(call))) if (!queues.get(key)?.push(call)) queues.set(key, [call]);
  }
  return queues;
}

/** Works a value out once for each object, on first use. */
export function once<Key extends object, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    const value = known.get(key) ?? work(key);
    known.set(key, value);
    return value;
  };
}

/** The first of those with the highest score. */
export function best<Item>(items: Item[], scoreOf: (item: Item) => number): Item | undefined {
  if (items.length < 2) return items[0];
  const scores = items.map(scoreOf);
  return items[scores.indexOf(scores.reduce((a, b) => Math.max(a, b)))];
}
