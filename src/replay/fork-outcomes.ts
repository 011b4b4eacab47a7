// How often the repeats of a fork ended differently from the run that they were forked from.
import { outputOf } from '../analysis/compare/texts.ts';
import { lastWorkOf } from '../analysis/findings/last-work.ts';
import type { Call } from '../model/call.ts';
import type { Run } from '../model/run.ts';
import { memoize } from '../util/memoize.ts';
import type { Tally } from '../util/statistics.ts';
import { say, type Text } from '../util/text.ts';

export interface Outcome {
  label: Text;
  tally: Tally;
}

const tallyOf = (changed: boolean[]): Tally => ({ k: changed.filter(Boolean).length, n: changed.length });

const isPicture = ({ endpoint, reply }: Call) => endpoint === 'job-file' || reply.attachments.length > 0;

/** What a run made, as text. An app's own result leaves out pictures, so the last one that it received is added. */
const resultOf = memoize((run: Run): string => {
  const own = run.app.resultOf?.(run);
  const call = own ? run.calls.findLast(isPicture) : lastWorkOf(run)?.call;
  return (own ?? '') + (call ? outputOf(call) : '');
});

export const resultOutcome = (parent: Run, forks: Run[]): Outcome => ({
  label: say('Its result was different', '結果不同'),
  tally: tallyOf(forks.map((run) => resultOf(run) !== resultOf(parent))),
});

/**
 * `hadPassed` says whether the command passes on the recorded replies, and `passed` whether it did in each fork. If the
 * first is unknown, the passes are counted and nothing is called a change.
 */
export function commandOutcome(hadPassed: boolean | null, passed: boolean[]): Outcome {
  if (hadPassed === null) return { label: say('It passed', '指令通過'), tally: tallyOf(passed) };
  return {
    label: hadPassed ? say('It failed instead', '指令變成失敗') : say('It passed instead', '指令變成通過'),
    tally: tallyOf(passed.map((one) => one !== hadPassed)),
  };
}
