// What the served viewer asks of the command line's server. Each method is a POST of JSON to `api/METHOD`.
// A request names a run or a bench by its id, and never names a file.
import * as v from 'valibot';
import type { Checks } from '../model/checks.ts';
import type { Note } from '../model/notes.ts';
import type { OwnPrices } from '../model/own-prices.ts';
import type { HeaderMap, Parent } from '../model/recording.ts';
import type { RunRow, RunSummary } from '../model/run-row.ts';
import type { Bytes } from '../util/bytes.ts';
import { asObject, isObject, type JsonObject } from '../util/json.ts';
import type { Tally } from '../util/statistics.ts';
import type { Text } from '../util/text.ts';
import { noteSchema } from './recording/schema.ts';
import type { RunEdits } from './run-edits.ts';

const id = v.pipe(v.string(), v.regex(/^[\w-]{1,80}$/));
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const object = v.custom<JsonObject>(isObject, 'an object');
const nothing = v.object({});
const bench = v.looseObject({ id });
const noteContent = v.object({ text: v.string(), target: noteSchema.entries.target, calls: noteSchema.entries.calls });
const summary = v.custom<RunSummary>((value) => Array.isArray(asObject(value).findings), 'a summary');

const newMessage = v.object({ role: v.picklist(['user', 'assistant']), text: v.string() });
/** JSON has null for a message that is left as it is. */
const messageEdit = v.pipe(
  v.nullish(v.object({ text: v.string() })),
  v.transform((edit) => edit ?? undefined),
);
const fork = v.object({
  call: count,
  reply: v.optional(
    v.object({ text: v.string(), toolCalls: v.array(v.object({ name: v.string(), arguments: object })) }),
  ),
  changes: v.optional(
    v.object({
      model: v.optional(v.string()),
      system: v.optional(v.string()),
      messages: v.optional(v.array(messageEdit)),
      layout: v.optional(
        v.array(v.union([v.object({ group: count, isRemoved: v.optional(v.boolean()) }), newMessage])),
      ),
      tools: v.optional(v.unknown()),
      settings: v.optional(object),
    }),
  ),
});

export const MAX_FORK_REPEATS = 100;

export const REQUEST_SCHEMAS = {
  status: nothing,
  list: v.object({ limit: v.optional(count) }),
  row: v.object({ id }),
  /** Answered by a line of JSON, the `RunUpdate`, and then the bytes of a journal. */
  load: v.object({ id, version: v.string(), offset: count }),
  save: v.object({ id, name: v.optional(v.string()), pictureBase64: v.optional(v.pipe(v.string(), v.base64())) }),
  nameRole: v.object({ id, nameKey: v.string(), name: v.string() }),
  cacheSummary: v.object({ id, summary }),
  notes: v.object({ id }),
  addNote: v.object({ id, content: noteContent }),
  editNote: v.object({ id, noteId: id, content: noteContent, seenAt: v.number() }),
  deleteNote: v.object({ id, noteId: id }),
  moveNote: v.object({ id, noteId: id, by: v.picklist([-1, 1]) }),
  projectFolder: v.object({ id, file: v.string() }),
  checks: v.object({ id }),
  saveChecks: v.object({ id, checks: object }),
  prices: nothing,
  savePrices: v.object({ prices: object }),
  benches: nothing,
  bench: v.object({ id: v.string() }),
  saveBench: v.object({ bench, mustExist: v.boolean() }),
  deleteBench: v.object({ id }),
  /** Makes one call of a try or a bench. The key is used for that call, and then forgotten. */
  send: v.object({ baseUrl: v.string(), key: v.string(), request: object, timeoutMs: v.number() }),
  forks: nothing,
  /** Runs the command that the server was started with. No request can name another. */
  startFork: v.object({ id, fork, repeats: v.pipe(count, v.minValue(1), v.maxValue(MAX_FORK_REPEATS)) }),
  stopFork: nothing,
};

export type Method = keyof typeof REQUEST_SCHEMAS;
export type RequestOf<Name extends Method> = v.InferOutput<(typeof REQUEST_SCHEMAS)[Name]>;

interface Replies {
  status: { isRecording: boolean; folders: string[]; problems: FileProblem[] };
  list: RunRow[];
  row: RunRow | null;
  load: Bytes | null;
  notes: Note[];
  addNote: Note;
  editNote: Note;
  /** The note as it was. */
  deleteNote: Note;
  projectFolder: string | null;
  checks: { checks: Checks; folder: string };
  prices: OwnPrices;
  benches: { id: string }[];
  bench: { id: string } | null;
  send: { status: number; headers: HeaderMap; body: string };
  /** `command` is for showing only. `refusal` says why no fork can start now. */
  forks: { command: string | null; refusal: Text | null; latest: ForkProgress | null };
}

export type ReplyTo<Name extends Method> = Name extends keyof Replies ? Replies[Name] : unknown;

interface CallCounts {
  replayed: number;
  live: number;
}

export interface ForkProgress {
  parentId: string;
  parent: Parent;
  repeats: number;
  /** A fork with repeats begins with a run of the unchanged recording, to learn how the command ends on it. */
  stage: 'unchanged' | 'forking' | 'stopping' | 'stopped' | 'done';
  /** Of the run that is under way. */
  counts: CallCounts;
  runs: (CallCounts & {
    id: string;
    file: string;
    exitCode: number;
    cost: Text;
    trouble: Text | null;
    warnings: string[];
  })[];
  outcomes: { label: Text; tally: Tally }[];
  error: Text | null;
}

export interface FileProblem {
  file: string;
  cause: Text;
}

export interface RunUpdate {
  /** Where it differs from the one asked for, the file was replaced, and the journal's bytes begin again at its start. */
  version: string;
  /** The offset to ask for next. */
  offset: number;
  /** The calls that have not ended, each as an item of a recording's `rec`. They are masked. */
  openCalls: { call: JsonObject; order: number }[];
  edits: RunEdits;
}

/** A message on the WebSocket at `changes`. Null stands for the list, the settings or a bench. */
export type ChangedRuns = (string | null)[];
