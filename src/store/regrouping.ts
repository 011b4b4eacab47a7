import * as v from 'valibot';
import { timeSchema } from '../formats/recording/schema.ts';

/** A run's own fields, such as its name, without its calls and other parts. */
const cover = v.object({
  name: v.string(),
  topic: v.string(),
  screenplay: v.string(),
  page: v.nullable(v.string()),
  profile: v.nullish(v.string(), null),
  shot: v.nullable(v.string()),
  roleNames: v.record(v.string(), v.string()),
  foreign: v.record(v.string(), v.unknown()),
});

/** The record of a split or a merge. It lists actions rather than runs, so it stays valid wherever they move later. */
export const regroupingSchema = v.object({
  id: v.string(),
  kind: v.picklist(['split', 'merge']),
  at: timeSchema,
  /** The run that kept its id, and the run that the split created or the merge removed. */
  runIds: v.strictTuple([v.string(), v.pipe(v.string(), v.regex(/^[\w-]{1,80}$/))]),
  /** The title of the second run. */
  title: v.string(),
  /** The first run's actions, then from `cut` on the second's. */
  actionKeys: v.array(v.string()),
  cut: v.pipe(v.number(), v.integer(), v.minValue(0)),
  /** The two runs as they were before a merge. */
  covers: v.nullable(v.strictTuple([cover, cover])),
  /**
   * False once it has been reversed, and for the merge that reverses a split. The record is kept to redirect old links.
   */
  isReversible: v.boolean(),
});

export type Regrouping = v.InferOutput<typeof regroupingSchema>;
export type RunHeader = v.InferOutput<typeof cover>;

export const headerOfRun = (run: v.InferInput<typeof cover>): RunHeader => v.parse(cover, run);

export const newRunId = (): string => crypto.randomUUID().replaceAll('-', '');
