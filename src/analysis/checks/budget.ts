import type { Budget } from '../../core/checks.ts';
import { type Call, tokensOf, totalTokens } from '../../providers/calls.ts';
import { type Run, timeOfRun } from '../run.ts';

/** Null where the cost is unknown. No price list is built in, so that holds for any run that called a model. */
export const dollarsOf = (run: Run): number | null => (modelCalls(run).length === 0 ? 0 : null);

/** Polls and downloads only fetch what an earlier call ordered. */
export const modelCalls = ({ calls }: Run): Call[] =>
  calls.filter(({ endpoint }) => !['allowance', 'job-poll', 'job-file'].includes(endpoint));

/** What a run is known to have spent. */
export const spendingOf = (run: Run): Record<Budget, number | null> => ({
  tokens: totalTokens(tokensOf(run.calls)),
  calls: modelCalls(run).length,
  seconds: timeOfRun(run) / 1000,
  dollars: dollarsOf(run),
});
