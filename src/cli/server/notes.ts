// The notes of a served run: those in its file, overlaid with those in its sidecar folder.
import { randomUUID } from 'node:crypto';
import { overlayNotes } from '../../formats/run-edits.ts';
import { maskedNote } from '../../masking/notes.ts';
import { editConflicts, placeAtEnd, reorderedNotes, timeAfter } from '../../model/note-changes.ts';
import type { Note } from '../../model/notes.ts';
import { UserError } from '../../util/text.ts';
import { runEditsFile } from '../sidecar.ts';
import type { ServedRun } from './catalog.ts';

type Content = Pick<Note, 'text' | 'target' | 'calls'>;

export const notesOf = ({ outline, sidecar }: ServedRun): Note[] =>
  overlayNotes(outline.notes, sidecar.read(runEditsFile(outline.id)).notes);

function findNote(run: ServedRun, id: string): Note {
  const note = notesOf(run).find((one) => one.id === id);
  if (!note) throw new UserError('This note is no longer here.', '找不到這則筆記。');
  return note;
}

function save({ outline, sidecar }: ServedRun, ...changed: Note[]): void {
  sidecar.update(runEditsFile(outline.id), (edits) => ({ ...edits, notes: overlayNotes(edits.notes, changed) }));
}

export function addNote(run: ServedRun, content: Content): Note {
  const note = { id: randomUUID(), ...content, ...maskedNote(content), ...placeAtEnd(notesOf(run), Date.now()) };
  save(run, note);
  return note;
}

export function editNote(run: ServedRun, id: string, content: Content, seenAt: number): Note {
  const [stored, words] = [findNote(run, id), maskedNote(content)];
  const secondVersion = editConflicts(stored, words.text, seenAt) && { id: randomUUID(), order: stored.order + 0.5 };
  const note = {
    ...stored,
    ...content,
    ...words,
    ...secondVersion,
    changedAt: timeAfter(Date.now(), stored.changedAt),
  };
  save(run, note);
  return note;
}

/** Erases its words, and returns the note as it was. */
export function deleteNote(run: ServedRun, id: string): Note {
  const note = findNote(run, id);
  save(run, { ...note, text: '', target: { kind: 'run' }, changedAt: timeAfter(Date.now(), note.changedAt) });
  return note;
}

export function moveNote(run: ServedRun, id: string, by: -1 | 1): void {
  const notes = notesOf(run);
  save(
    run,
    ...reorderedNotes(
      notes,
      notes.find((note) => note.id === id),
      by,
      Date.now(),
    ),
  );
}
