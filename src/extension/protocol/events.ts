// The events that the page script reports. The page could forge them, so none of them can name a run or read stored
// data.
import * as v from 'valibot';
import { actionKindSchema, timeSchema } from '../../formats/recording/schema.ts';
import { GAPS } from '../../model/recording.ts';
import type { Bytes } from '../../util/bytes.ts';
import { MAX_BODY_BYTES } from '../../util/limits.ts';

/** A string that is too long is truncated rather than rejected, so that its event is not lost. */
const upTo = (length: number) =>
  v.pipe(
    v.string(),
    v.transform((text) => text.slice(0, length)),
  );
const id = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const large = v.pipe(v.string(), v.maxLength(MAX_BODY_BYTES));
// Not `instanceof`: in Firefox the array comes from another realm.
const bytes = v.custom<Bytes>(
  (value) =>
    Object.prototype.toString.call(value) === '[object Uint8Array]' && (value as Bytes).length <= MAX_BODY_BYTES,
);
const body = v.nullable(v.union([large, bytes]));
const gap = v.nullable(v.picklist(GAPS));
const headers = v.pipe(
  v.array(v.strictTuple([upTo(200), upTo(16_384)])),
  v.transform((list) => list.slice(0, 200)),
);
const stack = v.pipe(
  v.array(v.object({ file: upTo(2000), line: id, column: v.optional(id), function: v.nullable(upTo(200)) })),
  v.transform((frames) => frames.slice(0, 100)),
);
const draftId = upTo(200);
const lines = v.pipe(v.array(id), v.maxLength(100_000));

/** A tab that closed under an earlier release may have left events without these. */
const chat = v.nullish(v.object({ id, lines }), null);

const action = v.object({
  id,
  kind: actionKindSchema,
  at: timeSchema,
  draftId,
  topic: upTo(100_000),
  screenplayLines: v.optional(lines, () => []),
  chat,
  /** Set on an action that began during a replay. Nothing of such an action is stored. */
  replayed: v.optional(v.boolean()),
});

export const pageEventSchema = v.variant('type', [
  v.object({
    type: v.literal('call-start'),
    action,
    id,
    at: timeSchema,
    url: upTo(65_536),
    method: upTo(20),
    stack: v.fallback(v.optional(stack), undefined),
    headers,
    body,
    gap,
  }),
  v.object({ type: v.literal('call-request'), id, body, gap }),
  v.object({
    type: v.literal('call-end'),
    id,
    state: v.picklist(['done', 'failed', 'stopped', 'interrupted']),
    status: v.nullable(v.pipe(id, v.maxValue(999))),
    ms: timeSchema,
    error: v.nullable(upTo(10_000)),
    headers,
    body,
    gap,
  }),
  v.object({ type: v.literal('log'), action, id, at: timeSchema, text: upTo(1_000_000) }),
  v.object({ type: v.literal('screenplay'), action, at: v.optional(timeSchema), text: upTo(1_000_000) }),
  v.object({ type: v.literal('upload'), action, body: bytes }),
  v.object({
    type: v.literal('snapshot'),
    action: v.nullable(action),
    id: v.optional(id),
    draftId,
    at: timeSchema,
    before: chat,
    chat,
    script: large,
    embed: v.nullable(large),
  }),
]);

export type PageAction = v.InferOutput<typeof action>;
export type PageEvent = v.InferOutput<typeof pageEventSchema>;
export type EventOf<Type extends PageEvent['type']> = Extract<PageEvent, { type: Type }>;
