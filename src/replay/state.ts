import type { IgnoredKind } from '../analysis/volatile/values.ts';
import type { Text } from '../util/text.ts';
import type { Change } from './changes.ts';
import { newProgress, type Progress } from './progress.ts';

/** How far an app's replay has come. It starts as `{}`, and the app's hooks keep plain data in it. */
export type Cursor = object;

export interface Counts {
  asked: number;
  replayed: number;
  /** Whether they were replayed, sent live or refused. */
  differing: number;
  live: number;
  /** By reason. */
  refused: { why: Text; calls: number }[];
  /** The number of calls in which each kind of change was ignored. */
  ignored: Partial<Record<IgnoredKind, number>>;
}

/** All that a session has done. It is plain data, so that it outlives the extension's background worker. */
export interface ReplayState {
  progress: Progress;
  cursor: Cursor;
  counts: Counts;
  changes: Change[];
  /** Set once a fork's own call has been asked for. */
  hasForked?: true;
}

export const newReplayState = (): ReplayState => ({
  progress: newProgress(),
  cursor: {},
  counts: { asked: 0, replayed: 0, differing: 0, live: 0, refused: [], ignored: {} },
  changes: [],
});
