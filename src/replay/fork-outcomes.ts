// How often the repeats of a fork ended differently from the run that they were forked from.
import { lastWorkOf } from '../analysis/findings/last-work.ts';
import type { Run } from '../model/run.ts';
import type { Tally } from '../util/statistics.ts';
import { say, type Text } from '../util/text.ts';

export interface Outcome {
  label: Text;
  tally: Tally;
}

const tallyOf = (changed: boolean[]): Tally => ({ k: changed.filter(Boolean).length, n: changed.length });
const resultOf = (run: Run) => lastWorkOf(run)?.call.reply.text;

export const resultOutcome = (parent: Run, forks: Run[]): Outcome => ({
  label: say('Its result was different', '結果不同'),
  tally: tallyOf(forks.map((run) => resultOf(run) !== resultOf(parent))),
});

/** `hadPassed` is how the command ends with no change, and `passed` how it ended in each fork. */
export const commandOutcome = (hadPassed: boolean, passed: boolean[]): Outcome => ({
  label: hadPassed ? say('It failed instead', '指令變成失敗') : say('It passed instead', '指令變成通過'),
  tally: tallyOf(passed.map((one) => one !== hadPassed)),
});
