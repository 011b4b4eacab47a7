// Changing a stored bench. No reply is ever dropped, or put under a question that it did not answer.

import { sameJson } from '../core/json.ts';
import { UserError } from '../core/text.ts';
import { answeredTrials, type Bench, type BenchPlan, benchFromJson, type Prompt, type Trial } from './bench.ts';
import { refuseUnknownCaps } from './caps.ts';
import { hostAsked } from './progress.ts';

/** An empty `passWhen` or `expect` removes it. */
export type Revision = Partial<Pick<BenchPlan, 'model' | 'baseUrl' | 'repeats' | 'prompts' | 'cases' | 'passWhen'>> & {
  expect?: string;
};

const questionOf = ({ model, prompts, cases }: BenchPlan, trial: Trial) => {
  const { text, request }: Partial<Prompt> = prompts[trial.prompt] ?? {};
  return [request ?? model, text, cases[trial.case]?.script];
};

/** Throws a `UserError` for a change that the stored replies rule out. */
export function reviseBench(bench: Bench, { expect, ...revision }: Revision): Bench {
  const plan = { ...bench, ...revision };
  const isSame = (trial: Trial) => sameJson(questionOf(bench, trial), questionOf(plan, trial));
  const questions = new Map(answeredTrials(bench).map((trial) => [`${trial.prompt} ${trial.case}`, trial]));
  if (![...questions.values()].every(isSame))
    throw new UserError(
      'The stored replies are to this model, these prompts and these cases. Make a copy to try others.',
      '已儲存的回覆屬於目前的模型、提示和案例。要試別的，請建立副本。',
    );
  if (revision.cases && !sameJson(revision.cases, bench.cases)) refuseUnknownCaps(plan);
  const kept = bench.trials.filter((trial) => trial.text !== null || (trial.repeat < plan.repeats && isSame(trial)));
  const { passWhen, rerun, halt, ...rest } = plan;
  const { expect: expected, ...origin } = { ...rerun, ...(expect !== undefined && { expect }) };
  return benchFromJson({
    ...rest,
    ...(passWhen && { passWhen }),
    ...(rerun && { rerun: { ...origin, ...(expected && { expect: expected }) } }),
    ...(halt && plan.model === bench.model && plan.baseUrl === bench.baseUrl && { halt }),
    changedAt: Date.now(),
    trials: kept.map((trial) => (plan.baseUrl === bench.baseUrl ? trial : { host: hostAsked(bench), ...trial })),
  });
}

/** The plan alone, for a copy that starts with no replies. */
export function planOf(bench: Bench): BenchPlan {
  const {
    crewRecorderBench: _version,
    id: _id,
    at: _at,
    changedAt: _changed,
    trials: _trials,
    halt: _halt,
    ...plan
  } = bench;
  return plan;
}
