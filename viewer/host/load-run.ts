import { withPrices } from '../../src/analysis/cost/cost.ts';
import { findingsOf } from '../../src/analysis/findings/index.ts';
import { handoffsInSteps } from '../../src/analysis/handoffs/index.ts';
import { readRunInSteps } from '../../src/apps/index.ts';
import type { Run } from '../../src/model/run.ts';
import { inSlices, type Steps } from '../../src/util/time-slicing.ts';
import { loadUnread } from './use-source.ts';

function* opening({ recording, checks, prices }: Awaited<ReturnType<typeof loadUnread>>): Steps<Run> {
  const run = withPrices(yield* readRunInSteps(recording, checks), prices);
  try {
    for (const call of run.calls) yield void prices.ofCall(call);
    yield* handoffsInSteps(run);
    yield void findingsOf(run);
  } catch {
    // The view that needs them names the cause, and the others still work.
  }
  return run;
}

/** A run with its costs, hand-offs and findings worked out ahead, in slices, so that a long one does not freeze the page. */
export const openRun = async (id: string, signal: AbortSignal): Promise<Run> =>
  inSlices(opening(await loadUnread(id)), signal);
