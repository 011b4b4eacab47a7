import { createContext } from 'preact';
import type { Subject } from '../../../src/analysis/overview/notes.ts';
import type { Note } from '../../../src/model/notes.ts';

/** Each action shows its own error. `add` and `edit` return the stored note's id, or null on failure. */
export interface NoteActions {
  add(subject: Subject, text: string): Promise<string | null>;
  /** `seenAt` is the note's `changedAt` when the editing began. */
  edit(note: Note, text: string, seenAt: number): Promise<string | null>;
  /** Masks keys. It is passed in so that a standalone page does not have to bundle the masking code. */
  mask(text: string): string;
  remove(note: Note): void;
  move(note: Note, by: -1 | 1): void;
}

/** Null on a standalone page and in the bin, where notes are only read. */
export const NoteActionsContext = createContext<NoteActions | null>(null);
