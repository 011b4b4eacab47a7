import { type Progress as Matches, newProgress } from '../../../replay/progress.ts';
import type { AppState } from '../../../replay/state.ts';
import type { Text } from '../../../util/text.ts';

/** How far a replay has come. A press is one recorded action, which the user starts again with one of the app's buttons. */
export interface Progress {
  /** How many presses have begun. */
  begun: number;
  /** The indexes of the recorded calls whose replies have been served. */
  served: number[];
  /** The matcher's progress within the current press. */
  matches: Matches;
  /** The app has been told of a picture job, and not yet of its end. */
  awaitsJob: boolean;
  /** The press for which the page has been filled in. */
  prepared?: number;
  /** The press that ended early and is asked for again. */
  repeated?: number;
  /** How many presses had begun when the chat was last compared. */
  compared: number;
  /** The first press after which the chat was not the recorded one. */
  firstDifference?: { number: number; how: Text };
  /** Set once a fork has given a reply that is not the recorded one. No recorded chat is put in after that. */
  isChanged?: boolean;
  /** The fork has written a screenplay of its own, which the recorded one must not replace. */
  hasOwnScreenplay?: boolean;
  /** The latest picture was really ordered, so its polls and its download are live too. */
  isJobLive?: boolean;
  /** The replay's own draft, the only one that it writes in. */
  draft?: string;
}

/** The progress is kept in the session's state, so that it outlives the background worker. */
export function progressOf(appState: AppState & { progress?: Progress }): Progress {
  appState.progress ??= { begun: 0, served: [], matches: newProgress(), awaitsJob: false, compared: 0 };
  return appState.progress;
}
