import { withPrices } from '../../../src/analysis/cost/cost.ts';
import { findingsOf } from '../../../src/analysis/findings/index.ts';
import { handoffsInSteps, newHandoffReader } from '../../../src/analysis/handoffs/index.ts';
import { newThreadReader } from '../../../src/analysis/threads/index.ts';
import { readRunInSteps } from '../../../src/apps/index.ts';
import type { Run } from '../../../src/model/run.ts';
import { runInSlices, type Steps } from '../../../src/util/time-slicing.ts';
import { host } from '../../host/host.ts';
import { loadRunInputs } from '../../host/load-run.ts';

/**
 * Gives the function that loads a run, and loads it again as it grows. It works out the costs, hand-offs and findings
 * ahead, in slices, so that a long run does not freeze the page.
 */
export function runOpener(id: string) {
  const [readThreads, readHandoffs] = [newThreadReader(), newHandoffReader()];

  function* analyse({ recording, savedChecks, prices }: Awaited<ReturnType<typeof loadRunInputs>>): Steps<Run> {
    const run = withPrices(yield* readRunInSteps(recording, savedChecks.checks, readThreads), prices);
    try {
      for (const call of run.calls) yield void prices.ofCall(call);
      yield* handoffsInSteps(run, readHandoffs);
      yield void findingsOf(run);
    } catch {
      // The view that needs the failed analysis reports the error, and the other views still work.
    }
    return run;
  }

  return async (signal: AbortSignal) => {
    const [inputs, { viewsOf }] = await Promise.all([loadRunInputs(id), host.loadAppViews()]);
    const run = await runInSlices(analyse(inputs), signal);
    return { run, views: viewsOf(run) };
  };
}
