// What is stored of a bench or a rerun. Every key that format 1 lacked at first is optional.

import * as v from 'valibot';
import { isObject, type JsonObject } from '../core/json.ts';
import { timeSchema } from '../core/recording/schema.ts';
import { fileFormat } from '../core/upgrade.ts';
import type { Api } from '../providers/types.ts';

export const BENCH_FORMAT = fileFormat((file) => file.crewRecorderBench, []);

const index = v.pipe(v.number(), v.integer(), v.minValue(0));
const api = v.picklist(['openai-chat', 'openai-responses', 'anthropic', 'gemini', 'ollama'] satisfies Api[]);

const request = v.object({
  api,
  url: v.string(),
  body: v.custom<JsonObject>(isObject, 'an object'),
  headers: v.optional(v.record(v.string(), v.string())),
});

/** The call that a request was taken from. */
const source = v.object({ runId: v.string(), runName: v.string(), call: index, role: v.string() });

const prompt = v.object({
  name: v.string(),
  text: v.string(),
  /** In a rerun: the whole request, which is sent as it is. */
  request: v.optional(request),
});

export const caseSchema = v.object({
  name: v.string(),
  trap: v.optional(v.string(), ''),
  script: v.string(),
  expect: v.optional(v.picklist(['pass', 'fail'])),
  /** Caps that the prompt promises, such as `{ real: 3 }`. */
  max: v.optional(v.record(v.string(), v.number())),
});

const trial = v.object({
  prompt: index,
  case: index,
  repeat: index,
  ms: v.number(),
  /** The reply's text, or null where the call failed. */
  text: v.nullable(v.string()),
  error: v.nullable(v.string()),
  toolCalls: v.optional(v.array(v.object({ name: v.string(), arguments: v.string() }))),
  /** The first words of the reply, where the request put them in the model's mouth. */
  begun: v.optional(v.string()),
  usage: v.optional(
    v.object({
      input: v.number(),
      output: v.number(),
      cached: v.number(),
      cacheWritten: v.number(),
      reasoning: v.number(),
    }),
  ),
  /** The model and the host that answered, which need not be the bench's. */
  model: v.optional(v.string()),
  host: v.optional(v.string()),
  /** In a rerun: the rules that this reply breaks. */
  findings: v.optional(v.array(v.string())),
});

const rerun = v.object({
  source,
  /** A regular expression that a reply's text or tool arguments should match. */
  expect: v.optional(v.string()),
  /** The rule whose finding the user set out from. */
  focus: v.optional(v.string()),
  /** The rules that the recorded reply breaks. */
  recordedFindings: v.array(v.string()),
  /** What the rules need, so that a rerun outlives its run. */
  context: v.object({
    profile: v.string(),
    /** The call's thread, ending with the call itself. */
    calls: v.pipe(
      v.array(v.object({ url: v.string(), status: v.nullable(index), req: v.string(), res: v.string() })),
      v.minLength(1),
    ),
    /** From the user's checks. */
    off: v.array(v.string()),
    replySchemas: v.array(v.unknown()),
  }),
});

export const benchSchema = v.object({
  crewRecorderBench: v.literal(BENCH_FORMAT.version),
  id: v.pipe(v.string(), v.regex(/^[\w-]{1,80}$/)),
  at: timeSchema,
  /** When its plan was last revised. */
  changedAt: v.optional(timeSchema),
  model: v.string(),
  baseUrl: v.string(),
  /** Without it, the template's, or else `openai-chat`. */
  api: v.optional(api),
  /** A judge's recorded request. The prompt and the case take the places of its system prompt and its input. */
  template: v.optional(v.object({ request, source: v.optional(source) })),
  /** A pass test. Without it a reply is read as `{scores, total, pass}`. */
  passWhen: v.optional(v.string()),
  rerun: v.optional(rerun),
  repeats: v.pipe(index, v.minValue(1)),
  prompts: v.pipe(v.array(prompt), v.minLength(1)),
  cases: v.pipe(v.array(caseSchema), v.minLength(1)),
  trials: v.array(trial),
  /** Why it last ended early, until it is run again. */
  halt: v.optional(v.object({ en: v.string(), zh: v.string() })),
});
