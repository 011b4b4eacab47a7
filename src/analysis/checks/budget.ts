import { type Call, countCalls } from '../../model/call.ts';
import type { Budget } from '../../model/checks.ts';
import { type Run, timeOfRun } from '../../model/run.ts';
import { tokensOf, totalTokens } from '../../providers/calls.ts';
import { costOf } from '../cost/cost.ts';

/** Polls and downloads only fetch what an earlier call ordered. */
export const modelCalls = ({ calls }: Run): Call[] =>
  calls.filter(({ endpoint }) => !['allowance', 'job-poll', 'job-file'].includes(endpoint));

/** How many calls are left out of the dollars that a run is known to have spent. */
export const unpricedCalls = (run: Run): number =>
  run.prices ? costOf(run.prices, run.calls).unknown : modelCalls(run).length;

/** What a run is known to have spent. */
export const spendingOf = (run: Run): Record<Budget, number> => ({
  tokens: totalTokens(tokensOf(run.calls)),
  calls: countCalls(run.calls),
  seconds: timeOfRun(run) / 1000,
  // Rounded, or a sum's last binary digit could break a budget that it exactly meets.
  dollars: Number(((run.prices && costOf(run.prices, run.calls).dollars) ?? 0).toFixed(12)),
});
