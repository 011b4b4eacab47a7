// Which call fed which, worked out from the traffic alone.

import { type Run, turnOf } from '../../model/run.ts';
import { runToEnd, type Steps } from '../../util/time-slicing.ts';
import { type NestedAgent, nestedAgentsIn } from '../threads/nested-agents.ts';
import { type Handoff, type HandoffReader, newHandoffReader } from './infer.ts';
import { inputsOf } from './inputs.ts';
import { pairKey, structuralHandoffs } from './structural.ts';

export type { NestedAgent } from '../threads/nested-agents.ts';
export { type Handoff, newHandoffReader } from './infer.ts';
export { type Retrieval, retrievalsOf } from './retrieval.ts';
export { type PartOfCall, type TextOccurrence, traceText } from './trace-text.ts';

const known = new WeakMap<Run['threads'], Handoff[]>();

function* findHandoffs(run: Run, readHandoffs: HandoffReader): Steps<Handoff[]> {
  const nested = new Map(nestedAgentsOf(run).map((agent) => [agent.calls[0], agent]));
  // A nested agent has its task from the call that ran it, even if an earlier step wrote the same words.
  const isEarlierTask = ({ from, to, received }: Handoff) => {
    const { caller, task = '' } = nested.get(to) ?? {};
    if (!caller || caller === from || turnOf(run, caller)?.thread !== turnOf(run, from)?.thread) return false;
    return task !== '' && (task.includes(received) || received.includes(task));
  };
  const matched = (yield* readHandoffs(inputsOf(run))).filter((one) => !isEarlierTask(one));
  // A match says more than the structure does, since it tells whether the text arrived whole.
  const pairs = new Set(matched.map(pairKey));
  const stated = structuralHandoffs(run).filter((one) => one.kind === 'transfer' || !pairs.has(pairKey(one)));
  return [...stated, ...matched].sort((a, b) => a.to.index - b.to.index);
}

export function* handoffsInSteps(run: Run, readHandoffs = newHandoffReader()): Steps<Handoff[]> {
  const handoffs = known.get(run.threads) ?? (yield* findHandoffs(run, readHandoffs));
  known.set(run.threads, handoffs);
  return handoffs;
}

/** In the order received. Two calls have several where several values went from one to the other. */
export const handoffsOf = (run: Run): Handoff[] => runToEnd(handoffsInSteps(run));

export const nestedAgentsOf = (run: Run): NestedAgent[] => nestedAgentsIn(run.threads);

/** Each pair of calls once, as indexes into the recording. A transfer that also carries text counts as a transfer. */
export function handoffPairs(run: Run): { from: number; to: number; kind: Handoff['kind'] }[] {
  const byPair = new Map<string, Handoff>();
  for (const handoff of handoffsOf(run))
    if (handoff.kind === 'transfer' || !byPair.has(pairKey(handoff))) byPair.set(pairKey(handoff), handoff);
  return [...byPair.values()]
    .map(({ from, to, kind }) => ({ from: from.index, to: to.index, kind }))
    .sort((a, b) => a.to - b.to || a.from - b.from);
}
