import type { Call } from '../../../model/call.ts';
import { type Run, roleOfCall, type Turn } from '../../../model/run.ts';
import { readable } from '../../../providers/calls.ts';
import { memoize } from '../../../util/memoize.ts';
import { handoffsOf } from '../../handoffs/index.ts';
import { overlaps } from '../../threads/turn-index.ts';
import { answerIn, turnsInOrder } from '../../threads/turns.ts';

/** The calls whose replies went on: to another thread, or to the next turn of their own. */
const usedCalls = memoize(
  (run: Run) =>
    new Set([
      ...handoffsOf(run).map(({ from }) => from),
      ...turnsInOrder(run.threads).flatMap(({ previous }) => previous?.call ?? []),
    ]),
);

/** Whether a call gave an answer that reached no other call. */
export const isUnused = (run: Run, call: Call): boolean =>
  readable(call) && answerIn(call) !== '' && !usedCalls(run).has(call);

/** The call just before a turn, where another role made it and its answer reached no call. */
export function unusedReplyBefore(run: Run, { call }: Turn): Call | null {
  const before = run.calls[call.index - 1];
  if (!before || overlaps(before, call) || roleOfCall(run, before) === roleOfCall(run, call)) return null;
  if (!isUnused(run, before)) return null;
  // A short answer can arrive without counting as a hand-off.
  const answer = answerIn(before);
  return call.request.messages.some(({ text }) => text.includes(answer)) ? null : before;
}
