import * as v from 'valibot';
import { parsePassTest } from '../analysis/verdicts/pass-test.ts';
import { keyMask } from '../masking/key-mask.ts';
import type { Api } from '../model/provider.ts';
import type { Body } from '../util/bytes.ts';
import { readJsonFile, validate } from '../util/decode-file.ts';
import { asObject, mapStrings } from '../util/json.ts';
import { count, UserError } from '../util/text.ts';
import { parseExpectation } from './expectation.ts';
import { BENCH_FORMAT, benchSchema, caseSchema, type judgeBenchSchema, type rerunSchema } from './schema.ts';
import { refuseUnknownCaps } from './score-caps.ts';

const BENCH_VERSION = BENCH_FORMAT.version;
export const MAX_TRIALS = 10_000;

/** Each of a judge's prompts on each case, `repeats` times. */
export type JudgeBench = v.InferOutput<typeof judgeBenchSchema>;
/** One call as it was recorded and as it was changed, `repeats` times each. */
export type Rerun = v.InferOutput<typeof rerunSchema>;
/** What was asked and what came back. Every figure is derived from this, and no key is ever in it. */
export type Bench = JudgeBench | Rerun;

type PlanOf<Kind> = Omit<Kind, 'crewRecorderBench' | 'id' | 'at' | 'changedAt' | 'trials' | 'halt'>;
export type JudgePlan = PlanOf<JudgeBench>;
export type RerunPlan = PlanOf<Rerun>;
export type BenchPlan = JudgePlan | RerunPlan;

export type JudgeTrial = JudgeBench['trials'][number];
export type RerunTrial = Rerun['trials'][number];
export type Trial = JudgeTrial | RerunTrial;
export type Case = JudgeBench['cases'][number];
export type Prompt = JudgeBench['prompts'][number];
export type Template = NonNullable<JudgeBench['template']>;
export type Source = Rerun['rerun']['source'];

/** One request of a plan: a prompt, and in a judge's bench a case. */
export interface Question {
  prompt: number;
  case?: number;
}

export const isRerun = <Plan extends BenchPlan>(plan: Plan): plan is Extract<Plan, RerunPlan> => 'rerun' in plan;

export const apiOf = ({ api, template }: Pick<JudgePlan, 'api' | 'template'>): Api =>
  api ?? template?.request.api ?? 'openai-chat';

/** A row for each case, or one in a rerun. A row has a question for each prompt. */
export function questionsOf(plan: BenchPlan): Question[][] {
  const prompts = plan.prompts.map((_, prompt) => ({ prompt }));
  return isRerun(plan)
    ? [prompts]
    : plan.cases.map((_, position) => prompts.map((one) => ({ ...one, case: position })));
}

export const questionKey = ({ prompt, case: position }: Question): string => `${prompt} ${position ?? ''}`;

const plannedCalls = (plan: BenchPlan): number =>
  plan.prompts.length * (isRerun(plan) ? 1 : plan.cases.length) * plan.repeats;

export const answeredTrials = <Own extends Bench>({ trials }: Own): Own['trials'][number][] =>
  trials.filter(({ text }) => text !== null);

export const withTrials = <Own extends Bench>(bench: Own, trials: Omit<Trial, 'case'>[]): Own => ({ ...bench, trials });

function refuseTooMany(plan: BenchPlan): void {
  if (plannedCalls(plan) <= MAX_TRIALS) return;
  const [calls, limit] = [count(plannedCalls(plan)), count(MAX_TRIALS)];
  throw new UserError(
    `That is ${calls} calls; the limit is ${limit}.`,
    `這樣會有 ${calls} 次呼叫，上限是 ${limit} 次。`,
  );
}

/** Throws a `UserError` for a plan whose results could not be computed. */
function checkPlan(plan: BenchPlan): void {
  refuseTooMany(plan);
  if (isRerun(plan)) parseExpectation(plan.rerun.expect ?? '');
  else if (plan.passWhen) parsePassTest(plan.passWhen);
}

export function newBench(plan: BenchPlan): Bench {
  checkPlan(plan);
  if (!isRerun(plan)) refuseUnknownCaps(plan);
  return {
    crewRecorderBench: BENCH_VERSION,
    id: crypto.randomUUID(),
    at: Date.now(),
    ...mapStrings(plan, keyMask().text),
    trials: [],
  };
}

export const isBenchJson = (value: unknown): boolean => 'crewRecorderBench' in asObject(value);

/** Validates a bench of any version, and masks the keys in it. */
export function validBench(value: unknown): Bench {
  const bench = mapStrings(validate(benchSchema, BENCH_FORMAT.upgrade(value)), keyMask().text);
  checkPlan(bench);
  return bench;
}

/** A list of cases, or the site's bench, which holds one. */
export function readCases(content: Body): Case[] {
  const value = readJsonFile(content);
  const list = Array.isArray(value) ? value : asObject(value).cases;
  if (Array.isArray(list) && list.length > 0) return validate(v.array(caseSchema), list);
  throw new UserError(
    'The file holds no cases. It should be a list of {name, trap, script}.',
    '檔案裡沒有案例。它應該是 {name, trap, script} 的清單。',
  );
}

export function promptFromFile(name: string, text: string): Prompt {
  if (!text.trim()) throw new UserError('The file is empty.', '檔案是空的。');
  return { name: name.replace(/\.(txt|md)$/i, ''), text: text.replace(/\r\n?/g, '\n') };
}
