// What a user wrote about a run. A note names its calls by their lasting keys, so it follows them from run to run.
import type { Text } from '../util/text.ts';

export const MAX_NOTE_LENGTH = 20_000;
export const MAX_QUOTE_LENGTH = 2000;

export interface Anchor {
  key: string;
  /** The call's position in this recording. Null where it is in another run, as after a split. */
  index: number | null;
  /** When the call began. It finds the call again in a file whose calls were edited by hand. */
  at: number | null;
}

/** Where a passage was selected. Its words alone cannot tell, since they may stand in many places. */
export interface PassagePlace {
  /** The half of its call. */
  side?: 'request' | 'reply' | undefined;
  /** Which of the quote's occurrences there it is, from 0. */
  nth?: number | undefined;
  /** The view that shows it, where that is not its call's. */
  view?: string | undefined;
  /** That view's own name for the row. */
  row?: string | undefined;
}

export type NoteTarget =
  | { kind: 'run' }
  | { kind: 'call' }
  | { kind: 'handoff' }
  /**
   * A finding's id is not stable, so a finding is identified by its rule, its call, its first evidence, and its
   * position `nth` among equal ones.
   */
  | { kind: 'finding'; rule: string; title: Text; quote: string; nth: number }
  | { kind: 'passage'; quote: string; inCall: boolean; place?: PassagePlace | undefined };

export interface Note {
  id: string;
  /** Markdown. Empty once deleted: the rest stays, so that an older file cannot bring the note back. */
  text: string;
  target: NoteTarget;
  /**
   * The note moves with the first of these calls. A hand-off lists its receiver and then its sender. A note that is
   * about no call lists the run's first.
   */
  calls: Anchor[];
  /** When its text last changed. */
  changedAt: number;
  /** Its place in the tour, lowest first, and when that was set. */
  order: number;
  orderedAt: number;
}

/** Notes of the same order stay as they came. */
export const inTourOrder = <Item extends Pick<Note, 'order'>>(notes: Item[]): Item[] =>
  notes.toSorted((a, b) => a.order - b.order);

/** Without the deleted ones, in the order of the tour. */
export const writtenNotes = ({ notes = [] }: { notes?: Note[] | undefined }): Note[] =>
  inTourOrder(notes.filter(({ text }) => text !== ''));

/** Finds each call again where a file's calls are no longer where its notes say. */
export function reanchored(note: Note, exchanges: { at: number | null }[]): Note {
  const calls = note.calls.map((anchor) => {
    if (anchor.index === null || exchanges[anchor.index]?.at === anchor.at) return anchor;
    const index = anchor.at === null ? -1 : exchanges.findIndex(({ at }) => at === anchor.at);
    return { ...anchor, index: index < 0 ? null : index };
  });
  return { ...note, calls };
}
