import * as v from 'valibot';
import { MAX_NOTE_LENGTH } from '../../model/notes.ts';
import { CALL_STATES, FORKED_PARTS, GAPS } from '../../model/recording.ts';
import { fromBase64 } from '../../util/bytes.ts';
import { asObject, isObject, type JsonObject } from '../../util/json.ts';
import { MAX_CALLS } from '../../util/limits.ts';
import { fileFormat } from '../versioning.ts';

export const RECORDING_FORMAT = fileFormat((file) => asObject(file.crewRecorder).version, []);
export const FORMAT_VERSION = RECORDING_FORMAT.version;

const LAST_DATE = 8.64e15;
export const timeSchema = v.pipe(v.number(), v.minValue(0), v.maxValue(LAST_DATE));

export const actionKindSchema = v.pipe(v.string(), v.regex(/^[\w-]{1,40}$/));

const orNull = <Schema extends v.GenericSchema>(schema: Schema) => v.nullish(schema, null);
const text = v.nullish(v.string(), '');
const index = v.pipe(v.number(), v.integer(), v.minValue(0));
const strings = v.optional(v.record(v.string(), v.string()), () => ({}));
const script = orNull(v.custom<JsonObject>(isObject, 'an object'));
const base64 = v.optional(
  v.pipe(
    v.string(),
    v.transform(fromBase64),
    v.check((bytes) => bytes !== null, 'base64'),
  ),
);

export const callSchema = v.object({
  url: v.string(),
  method: v.optional(v.string()),
  status: orNull(index),
  ms: v.nullish(timeSchema, 0),
  req: orNull(v.string()),
  res: orNull(v.string()),
  err: orNull(v.string()),
  state: v.optional(v.picklist(CALL_STATES)),
  at: orNull(timeSchema),
  action: orNull(index),
  reqHeaders: strings,
  resHeaders: strings,
  reqBase64: base64,
  resBase64: base64,
  reqGap: orNull(v.picklist(GAPS)),
  resGap: orNull(v.picklist(GAPS)),
  replayed: v.optional(v.literal(true)),
  stack: v.optional(v.array(v.object({ file: v.string(), line: index, function: orNull(v.string()) }))),
  failedResults: v.optional(v.array(index)),
});
export type FileCall = v.InferOutput<typeof callSchema>;

const action = v.object({
  kind: actionKindSchema,
  at: orNull(timeSchema),
  topic: text,
  screenplay: text,
  logRows: v.optional(index, 0),
  uploadBase64: base64,
  script,
  embed: orNull(v.string()),
});

const key = v.pipe(v.string(), v.maxLength(400));
const ledger = v.object({
  of: v.string(),
  changedAt: timeSchema,
  actions: v.array(v.object({ key, follows: orNull(key), draft: v.optional(key) })),
  calls: v.array(key),
  logs: v.array(key),
  results: v.array(v.object({ key, action: orNull(index), at: timeSchema, byHand: v.boolean(), script })),
  pictures: strings,
});
export type FileLedger = v.InferOutput<typeof ledger>;

export const noteSchema = v.object({
  id: v.pipe(v.string(), v.regex(/^[\w-]{1,80}$/)),
  text: v.pipe(v.string(), v.maxLength(MAX_NOTE_LENGTH)),
  target: v.variant('kind', [
    v.object({ kind: v.literal('run') }),
    v.object({ kind: v.literal('call') }),
    v.object({ kind: v.literal('handoff') }),
    v.object({
      kind: v.literal('finding'),
      rule: v.string(),
      title: v.object({ en: v.string(), zh: v.string() }),
      quote: text,
      nth: v.optional(index, 0),
    }),
    v.object({
      kind: v.literal('passage'),
      quote: v.string(),
      inCall: v.boolean(),
      place: v.optional(
        v.object({
          side: v.optional(v.picklist(['request', 'reply'])),
          nth: v.optional(index),
          view: v.optional(v.pipe(v.string(), v.regex(/^[\w-]{1,40}$/))),
          row: v.optional(v.pipe(v.string(), v.regex(/^[\w-]{1,40}$/))),
        }),
      ),
    }),
  ]),
  calls: v.optional(
    v.pipe(
      v.array(v.object({ key: v.optional(key, ''), index: orNull(index), at: orNull(timeSchema) })),
      v.maxLength(2),
    ),
    () => [],
  ),
  changedAt: v.optional(timeSchema, 0),
  order: v.optional(v.pipe(v.number(), v.finite()), 0),
  orderedAt: v.optional(timeSchema, 0),
});

const wholeNumber = v.pipe(v.number(), v.integer(), v.minValue(0));
const tally = v.object({ k: wholeNumber, n: wholeNumber });
const fork = v.object({ call: wholeNumber, changed: v.array(v.picklist(FORKED_PARTS)) });

export const recordingSchema = v.looseObject({
  topic: text,
  rec: v.pipe(v.array(v.unknown()), v.maxLength(MAX_CALLS), v.array(callSchema)),
  logs: v.nullish(v.array(v.string()), () => []),
  screenplay: text,
  shot: orNull(v.string()),
  crewRecorder: v.optional(
    v.object({
      version: v.literal(FORMAT_VERSION),
      id: v.pipe(v.string(), v.regex(/^[\w-]{1,80}$/)),
      name: text,
      page: orNull(v.string()),
      profile: orNull(v.string()),
      actions: v.optional(v.array(action), () => []),
      script,
      embed: orNull(v.string()),
      pictureBase64: base64,
      roleNames: strings,
      ledger: orNull(ledger),
      notes: v.optional(v.array(noteSchema)),
      parent: v.optional(v.object({ id: key, name: text, fork: v.optional(fork) })),
      blame: v.optional(v.object({ call: wholeNumber, before: tally, after: tally })),
      keyVariables: v.optional(v.array(v.string())),
      published: orNull(v.object({ label: v.string(), why: v.string() })),
    }),
  ),
});
