// Who fed whom, worked out from the traffic alone.

import type { Run } from '../../model/run.ts';
import { atOnce, type Steps } from '../../util/time-slicing.ts';
import { type Handoff, inferHandoffs } from './infer.ts';

export type { Handoff } from './infer.ts';
export { type Place, traceText, type Where } from './trace-text.ts';

const known = new WeakMap<Run['threads'], Handoff[]>();

export function* handoffsInSteps(run: Run): Steps<Handoff[]> {
  const handoffs = known.get(run.threads) ?? (yield* inferHandoffs(run));
  known.set(run.threads, handoffs);
  return handoffs;
}

/** In the order received. Two calls have several where several values went from one to the other. */
export const handoffsOf = (run: Run): Handoff[] => atOnce(handoffsInSteps(run));

/** Each pair of calls once, as indexes into the recording. */
export function handoffPairs(run: Run): { from: number; to: number }[] {
  const pairs = handoffsOf(run).map(({ from, to }) => ({ from: from.index, to: to.index }));
  const distinct = new Map(pairs.map((pair) => [`${pair.from} ${pair.to}`, pair]));
  return [...distinct.values()].sort((a, b) => a.to - b.to || a.from - b.from);
}
