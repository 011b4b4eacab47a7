// What the bridge and the background say to each other to guide the user through a replay.
import type { Text } from '../../../util/text.ts';
import type { Script } from '../analysis/executor/script.ts';

export type Fields = Partial<Record<'topic' | 'screenplay' | 'instruction', string>>;

/** The app as it stands, between two actions. */
export interface Shown {
  draft: string;
  script: unknown;
  /** This is the first report since the page was loaded. */
  isFirst: boolean;
  /** Set in answer to `needsDraft`: whether the open draft is a new one. */
  isNewDraft?: boolean;
}

/** What the page is to do and say. */
export interface Cue {
  /** Nothing may be put in the open draft, which is the user's own. */
  needsDraft?: true;
  chat?: Script;
  fields?: Fields;
  lines: Text[];
}
