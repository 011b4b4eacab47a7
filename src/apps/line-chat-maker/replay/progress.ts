import { type Progress as Matches, newProgress } from '../../../replay/progress.ts';
import type { Cursor } from '../../../replay/state.ts';
import type { Text } from '../../../util/text.ts';

/** How far the presses of a replay have come. */
export interface Progress {
  /** How many presses have begun. */
  begun: number;
  /** The calls given, by index. */
  given: number[];
  /** Of the press in hand. */
  matches: Matches;
  /** The app has been told of a picture job, and not yet of its end. */
  awaitsJob: boolean;
  /** The press for which the page has been readied. */
  readied?: number;
  /** The press that ended early and is asked for again. */
  repeated?: number;
  /** How many presses had begun when the chat was last compared. */
  compared: number;
  /** The first press after which the chat was not the recorded one. */
  strayed?: { number: number; how: Text };
  /** Set once a fork has given a reply that is not the recorded one. No recorded chat is put in after that. */
  isChanged?: boolean;
  /** The fork has written a screenplay of its own, which the recorded one must not replace. */
  hasOwnScreenplay?: boolean;
  /** The latest picture was really ordered, so its polls and its download are live too. */
  isJobLive?: boolean;
  /** The replay's own draft, the only one that it writes in. */
  draft?: string;
}

/** It rides on the cursor, so that it outlives the background worker too. */
export function progressOf(cursor: Cursor & { progress?: Progress }): Progress {
  cursor.progress ??= { begun: 0, given: [], matches: newProgress(), awaitsJob: false, compared: 0 };
  return cursor.progress;
}
