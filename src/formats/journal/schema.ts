// The lines of a journal. docs/reference/formats.md describes them.
import * as v from 'valibot';
import { fileFormat } from '../versioning.ts';
import { ESCAPE_STYLES } from './escaping.ts';

export const JOURNAL_FORMAT = fileFormat((header) => header.crewRecorderJournal, []);

/** What one more piece in a request's list takes in memory. Writer and reader count it towards the size limit. */
export const PIECE_BYTES = 8;

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

const textReference = { text: v.string(), as: v.optional(v.picklist(ESCAPE_STYLES)) };
const textPart = v.strictObject(textReference);
export type TextPart = v.InferOutput<typeof textPart>;

const column = v.union([v.string(), v.strictObject({ ...textReference, cuts: v.string() }), v.object({ from: count })]);
export type Column = v.InferOutput<typeof column>;

const eventsPart = v.object({ events: count, each: v.array(column) });
export type EventsPart = v.InferOutput<typeof eventsPart>;

const part = v.union([v.string(), textPart, eventsPart]);
export type Part = v.InferOutput<typeof part>;

const copy = v.object({ back: count, from: count, pieces: count });
const piece = v.union([v.string(), v.array(part), copy]);
export type WrittenPiece = v.InferOutput<typeof piece>;

const headers = v.optional(v.record(v.string(), v.string()), () => ({}));
const base64 = v.optional(v.literal(true));

export const headerSchema = v.object({ crewRecorderJournal: v.literal(JOURNAL_FORMAT.version) });
export const runSchema = v.object({ run: v.looseObject({}) });

export const textSchema = v.object({
  text: v.string(),
  like: v.optional(v.object({ text: v.string(), head: count, tail: count })),
  value: v.string(),
});
export type TextEntry = v.InferOutput<typeof textSchema>;

export const requestSchema = v.object({
  request: v.looseObject({ url: v.optional(v.string()), reqHeaders: headers }),
  base64,
  body: v.optional(v.array(piece)),
});

export const responseSchema = v.object({
  response: v.looseObject({ resHeaders: headers }),
  base64,
  body: v.optional(v.array(part)),
});

export const callSchema = v.looseObject({
  call: count,
  order: count,
  reqHeaders: headers,
  resHeaders: headers,
  check: v.string(),
});
