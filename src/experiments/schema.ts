// What is stored of the two kinds of experiment: a judge's bench, and the rerun of a call.

import * as v from 'valibot';
import { timeSchema } from '../formats/recording/schema.ts';
import { fileFormat } from '../formats/versioning.ts';
import { APIS } from '../providers/index.ts';
import { asObject, asObjects, isObject, type JsonObject } from '../util/json.ts';

/** Version 1 gave a rerun one empty case. */
function toVersion2(file: JsonObject): JsonObject {
  if (file.rerun === undefined || !Array.isArray(file.trials)) return { ...file, crewRecorderBench: 2 };
  const { cases: _cases, ...rest } = file;
  return { ...rest, crewRecorderBench: 2, trials: asObjects(file.trials).map(({ case: _case, ...trial }) => trial) };
}

export const BENCH_FORMAT = fileFormat((file) => file.crewRecorderBench, [toVersion2]);

const index = v.pipe(v.number(), v.integer(), v.minValue(0));
const api = v.picklist(APIS);

const request = v.object({
  api,
  url: v.string(),
  body: v.custom<JsonObject>(isObject, 'an object'),
  headers: v.optional(v.record(v.string(), v.string())),
});

/** The call that a request was taken from. */
const source = v.object({ runId: v.string(), runName: v.string(), call: index, role: v.string() });

const prompt = v.object({ name: v.string(), text: v.string() });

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
  repeat: index,
  ms: v.number(),
  /** The reply's text, or null where the call failed. */
  text: v.nullable(v.string()),
  error: v.nullable(v.string()),
  toolCalls: v.optional(v.array(v.object({ name: v.string(), arguments: v.string() }))),
  /** The start of the reply, where the request prefilled it. */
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
});

const judgeTrial = v.object({ ...trial.entries, case: index });

const rerunTrial = v.object({
  ...trial.entries,
  /** The rules that this reply breaks. */
  findings: v.optional(v.array(v.string())),
  /** The rules that could not be checked on this reply. */
  unchecked: v.optional(v.array(v.string())),
});

const layout = v.array(
  v.union([
    v.object({ group: index, isRemoved: v.optional(v.boolean()) }),
    v.object({ role: v.picklist(['user', 'assistant']), text: v.string() }),
  ]),
);

const rerun = v.object({
  source,
  /** A regular expression that a reply's text or tool arguments should match. */
  expect: v.optional(v.string()),
  /** The rule of the finding from which the user started this rerun. */
  focus: v.optional(v.string()),
  /** The messages that were added and removed, for the editor to open with. */
  layout: v.optional(layout),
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
    raise: v.optional(v.array(v.string())),
    replySchemas: v.array(v.unknown()),
  }),
});

const common = {
  crewRecorderBench: v.literal(BENCH_FORMAT.version),
  id: v.pipe(v.string(), v.regex(/^[\w-]{1,80}$/)),
  at: timeSchema,
  /** When its plan was last revised. */
  changedAt: v.optional(timeSchema),
  model: v.string(),
  baseUrl: v.string(),
  /** Without it, the template's, or else `openai-chat`. */
  api: v.optional(api),
  repeats: v.pipe(index, v.minValue(1)),
  /** Why it last ended early, until it is run again. */
  halt: v.optional(v.object({ en: v.string(), zh: v.string() })),
};

export const judgeBenchSchema = v.object({
  ...common,
  /** A judge's recorded request. The prompt and the case take the places of its system prompt and its input. */
  template: v.optional(
    v.object({
      request,
      source: v.optional(source),
      /** The tokens that the recorded call took. */
      usage: v.optional(v.object({ input: v.number(), output: v.number() })),
    }),
  ),
  /** A pass test. Without it a reply is read as `{scores, total, pass}`. */
  passWhen: v.optional(v.string()),
  prompts: v.pipe(v.array(prompt), v.minLength(1)),
  cases: v.pipe(v.array(caseSchema), v.minLength(1)),
  trials: v.array(judgeTrial),
});

export const rerunSchema = v.object({
  ...common,
  rerun,
  /** The request as it was recorded, and then as it was changed. */
  prompts: v.pipe(v.array(v.object({ ...prompt.entries, request })), v.minLength(1)),
  trials: v.array(rerunTrial),
});

export const benchSchema = v.lazy((file) => (asObject(file).rerun === undefined ? judgeBenchSchema : rerunSchema));
