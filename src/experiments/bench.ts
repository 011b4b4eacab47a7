import * as v from 'valibot';
import { parsePassTest } from '../analysis/pass-test.ts';
import type { Body } from '../core/bytes.ts';
import { readJsonFile, validate } from '../core/files.ts';
import { asObject, mapStrings } from '../core/json.ts';
import { keyMask } from '../core/redact/keys.ts';
import { count, UserError } from '../core/text.ts';
import type { Api } from '../providers/types.ts';
import { refuseUnknownCaps } from './caps.ts';
import { parseExpectation } from './expectation.ts';
import { BENCH_FORMAT, benchSchema, caseSchema } from './schema.ts';

const BENCH_VERSION = BENCH_FORMAT.version;
export const MAX_TRIALS = 10_000;

/**
 * What was asked and what came back: each prompt on each case, `repeats` times. Every figure is derived from this, and
 * no key is ever in it. A rerun is one whose prompts are whole requests, with a single empty case.
 */
export type Bench = v.InferOutput<typeof benchSchema>;
export type Case = Bench['cases'][number];
export type Trial = Bench['trials'][number];
export type Prompt = Bench['prompts'][number];
export type Template = NonNullable<Bench['template']>;
export type Rerun = Bench & { rerun: NonNullable<Bench['rerun']> };
export type Source = Rerun['rerun']['source'];
export type BenchPlan = Omit<Bench, 'crewRecorderBench' | 'id' | 'at' | 'changedAt' | 'trials' | 'halt'>;

export const isRerun = (bench: Bench): bench is Rerun => bench.rerun !== undefined;

export const apiOf = ({ api, template }: Pick<Bench, 'api' | 'template'>): Api =>
  api ?? template?.request.api ?? 'openai-chat';

const plannedCalls = ({ prompts, cases, repeats }: Pick<Bench, 'repeats' | 'prompts' | 'cases'>): number =>
  prompts.length * cases.length * repeats;

export const answeredTrials = ({ trials }: Bench): Trial[] => trials.filter(({ text }) => text !== null);

function refuseTooMany(plan: BenchPlan): void {
  if (plannedCalls(plan) <= MAX_TRIALS) return;
  const [calls, limit] = [count(plannedCalls(plan)), count(MAX_TRIALS)];
  throw new UserError(
    `That is ${calls} calls; the limit is ${limit}.`,
    `這樣會有 ${calls} 次呼叫，上限是 ${limit} 次。`,
  );
}

/** Throws where the plan's figures could not be worked out. */
function checkPlan(plan: BenchPlan): void {
  refuseTooMany(plan);
  if (plan.passWhen) parsePassTest(plan.passWhen);
  if (plan.rerun?.expect !== undefined) parseExpectation(plan.rerun.expect);
}

export function newBench(plan: BenchPlan): Bench {
  checkPlan(plan);
  refuseUnknownCaps(plan);
  return {
    crewRecorderBench: BENCH_VERSION,
    id: crypto.randomUUID(),
    at: Date.now(),
    ...mapStrings(plan, keyMask().text),
    trials: [],
  };
}

export const isBenchJson = (value: unknown): boolean => 'crewRecorderBench' in asObject(value);

export function benchFromJson(value: unknown): Bench {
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
