// Changing a stored bench. No reply is ever dropped, or put under a question that it did not answer.

import { sameJson } from '../util/json.ts';
import { UserError } from '../util/text.ts';
import {
  answeredTrials,
  type Bench,
  isRerun,
  type JudgeBench,
  type JudgePlan,
  type Question,
  questionKey,
  type Rerun,
  validBench,
} from './bench.ts';
import { hostAsked } from './progress.ts';
import { refuseUnknownCaps } from './score-caps.ts';

/** An empty `passWhen` or `expect` removes it. */
export type Revision = Partial<Pick<JudgePlan, 'model' | 'baseUrl' | 'repeats' | 'prompts' | 'cases' | 'passWhen'>> & {
  expect?: string;
};

const questionOf = (bench: Bench, { prompt, case: position = 0 }: Question) =>
  isRerun(bench)
    ? bench.prompts[prompt]?.request
    : [bench.model, bench.prompts[prompt]?.text, bench.cases[position]?.script];

function revisedJudge(bench: JudgeBench, { expect: _expect, ...revision }: Revision): JudgeBench {
  const { passWhen, ...rest } = { ...bench, ...revision };
  if (!sameJson(rest.cases, bench.cases)) refuseUnknownCaps(rest);
  return { ...rest, ...(passWhen && { passWhen }) };
}

function revisedRerun(bench: Rerun, revision: Revision): Rerun {
  const { baseUrl = bench.baseUrl, repeats = bench.repeats, expect = bench.rerun.expect } = revision;
  const { expect: _before, ...rerun } = bench.rerun;
  return { ...bench, baseUrl, repeats, rerun: { ...rerun, ...(expect && { expect }) } };
}

/** Throws a `UserError` for a change that the stored replies rule out. */
export function reviseBench(bench: Bench, revision: Revision): Bench {
  const plan = isRerun(bench) ? revisedRerun(bench, revision) : revisedJudge(bench, revision);
  const isSame = (trial: Question) => sameJson(questionOf(bench, trial), questionOf(plan, trial));
  const questions = new Map(answeredTrials(bench).map((trial) => [questionKey(trial), trial]));
  if (![...questions.values()].every(isSame))
    throw new UserError(
      'The saved replies belong to this model, these prompts and these cases. Make a copy to try others.',
      '已儲存的回覆屬於目前的模型、提示和案例。要試別的，請建立副本。',
    );
  const kept = bench.trials.filter((trial) => trial.text !== null || (trial.repeat < plan.repeats && isSame(trial)));
  const { halt, ...rest } = plan;
  return validBench({
    ...rest,
    ...(halt && plan.model === bench.model && plan.baseUrl === bench.baseUrl && { halt }),
    changedAt: Date.now(),
    trials: kept.map((trial) => (plan.baseUrl === bench.baseUrl ? trial : { host: hostAsked(bench), ...trial })),
  });
}

/** The plan alone, for a copy that starts with no replies. */
export function planOf(bench: JudgeBench): JudgePlan {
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
