import * as v from 'valibot';
import type { Body } from '../core/bytes.ts';
import { readJsonFile, validate } from '../core/files.ts';
import { asObject, mapStrings } from '../core/json.ts';
import { timeSchema } from '../core/recording/schema.ts';
import { keyMask } from '../core/redact/keys.ts';
import { count, UserError } from '../core/text.ts';
import { fileFormat } from '../core/upgrade.ts';

const BENCH_FORMAT = fileFormat((file) => file.crewRecorderBench, []);
export const BENCH_VERSION = BENCH_FORMAT.version;
export const MAX_TRIALS = 10_000;

const index = v.pipe(v.number(), v.integer(), v.minValue(0));

const caseSchema = v.object({
  name: v.string(),
  trap: v.optional(v.string(), ''),
  script: v.string(),
  expect: v.optional(v.picklist(['pass', 'fail'])),
  /** Caps that the prompt promises, such as `{ real: 3 }`. */
  max: v.optional(v.record(v.string(), v.number())),
});

const trialSchema = v.object({
  prompt: index,
  case: index,
  repeat: index,
  ms: v.number(),
  /** The judge's reply, or null where the call failed. */
  text: v.nullable(v.string()),
  error: v.nullable(v.string()),
});

const benchSchema = v.object({
  crewRecorderBench: v.literal(BENCH_VERSION),
  id: v.pipe(v.string(), v.regex(/^[\w-]{1,80}$/)),
  at: timeSchema,
  model: v.string(),
  baseUrl: v.string(),
  repeats: v.pipe(index, v.minValue(1)),
  prompts: v.pipe(v.array(v.object({ name: v.string(), text: v.string() })), v.minLength(1)),
  cases: v.pipe(v.array(caseSchema), v.minLength(1)),
  trials: v.array(trialSchema),
});

export type Case = v.InferOutput<typeof caseSchema>;
export type Trial = v.InferOutput<typeof trialSchema>;
/** What was asked and what came back. Every figure is derived from this, and no key is ever in it. */
export type Bench = v.InferOutput<typeof benchSchema>;
export type Prompt = Bench['prompts'][number];
export type BenchPlan = Pick<Bench, 'model' | 'baseUrl' | 'repeats' | 'prompts' | 'cases'>;

export const plannedCalls = ({ prompts, cases, repeats }: Pick<Bench, 'repeats' | 'prompts' | 'cases'>): number =>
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

export function newBench(plan: BenchPlan): Bench {
  refuseTooMany(plan);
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
  refuseTooMany(bench);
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
