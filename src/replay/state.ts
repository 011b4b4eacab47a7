import type { IgnoredKind } from '../analysis/volatile/values.ts';
import type { Text } from '../util/text.ts';
import type { Change } from './changes.ts';
import { newProgress, type Progress } from './progress.ts';

/** The state of an app's own replay hooks. It starts as `{}`, and they keep plain data in it. */
export type AppState = object;

export interface Counts {
  /** All requests, whether they were replayed, sent live or refused. */
  asked: number;
  replayed: number;
  /** The requests that differed from the recording, whatever was then done with them. */
  differing: number;
  live: number;
  /** Refusals, grouped by their reason. */
  refused: { why: Text; calls: number }[];
  /** The number of calls in which each kind of change was ignored. */
  ignored: Partial<Record<IgnoredKind, number>>;
}

/** All that a session has done. It is plain data, so that it outlives the extension's background worker. */
export interface ReplayState {
  progress: Progress;
  appState: AppState;
  counts: Counts;
  changes: Change[];
  /** Set once the program has made the call at which a fork begins. */
  hasForked?: true;
}

export const newReplayState = (): ReplayState => ({
  progress: newProgress(),
  appState: {},
  counts: { asked: 0, replayed: 0, differing: 0, live: 0, refused: [], ignored: {} },
  changes: [],
});
