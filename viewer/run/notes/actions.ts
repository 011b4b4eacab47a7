import { createContext } from 'preact';
import type { Subject } from '../../../src/analysis/overview/notes.ts';
import type { Note } from '../../../src/model/notes.ts';

/** Each tells the user of its own failure. `add` and `edit` give the stored note's id, or null where they failed. */
export interface NoteActions {
  add(subject: Subject, text: string): Promise<string | null>;
  /** `seenAt` is the note's `changedAt` when the editing began. */
  edit(note: Note, text: string, seenAt: number): Promise<string | null>;
  /** Hides keys. It is handed in so that a standalone page does without the masking. */
  mask(text: string): string;
  remove(note: Note): void;
  move(note: Note, by: -1 | 1): void;
}

/** Null on a standalone page and in the bin, where notes are only read. */
export const NoteActionsContext = createContext<NoteActions | null>(null);
