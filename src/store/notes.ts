// Each note is its own row, so tabs that edit different notes never conflict.

import { maskedNote } from '../masking/notes.ts';
import { editConflicts, placeAtEnd, reorderedNotes, timeAfter } from '../model/note-changes.ts';
import { UserError } from '../util/text.ts';
import { inWriteTransaction, type Store, type Transaction } from './database.ts';
import { findNote, runOfCall } from './note-rows.ts';
import { newRunId } from './regrouping.ts';
import { keyRangeOfRun, type NoteRow } from './rows.ts';
import { openRun, reviseRow } from './runs.ts';

export type NoteContent = Pick<NoteRow, 'text' | 'target' | 'calls'>;

const checked = (content: NoteContent): NoteContent => ({
  ...maskedNote(content),
  calls: content.calls.map(({ key, at }) => ({ key, at })),
});

/** Stores the row that `change` gives, if its run may be changed. */
async function changeNote(store: Store, change: (transaction: Transaction) => Promise<NoteRow>): Promise<NoteRow> {
  const row = await inWriteTransaction(store, async (transaction) => {
    const changed = await change(transaction);
    await openRun(transaction, changed.runId);
    await transaction.objectStore('notes').put(changed);
    await reviseRow(transaction, changed.runId);
    return changed;
  });
  store.announce(row.runId);
  return row;
}

async function openNote(transaction: Transaction, id: string): Promise<NoteRow> {
  const row = await findNote(transaction, id);
  if (!row)
    throw new UserError(
      'This note is not here. Its run may have been deleted.',
      '找不到這則筆記，它的跑程可能已被刪除。',
    );
  return row;
}

/** Adds a note at the end of the tour. */
export const addNote = (store: Store, id: string, content: NoteContent): Promise<NoteRow> =>
  changeNote(store, async (transaction) => {
    const runId = await runOfCall(transaction, content.calls[0]?.key ?? '', id);
    const notes = await transaction.objectStore('notes').getAll(keyRangeOfRun(runId));
    return { ...checked(content), runId, key: newRunId(), ...placeAtEnd(notes, store.now()) };
  });

/**
 * `seenAt` is the note's `changedAt` when the editing began. If another tab has changed the text since, both versions
 * are kept, and the returned row has a new key. Editing a deleted note restores it.
 */
export const editNote = (store: Store, id: string, content: NoteContent, seenAt: number): Promise<NoteRow> =>
  changeNote(store, async (transaction) => {
    const [stored, own] = [await openNote(transaction, id), checked(content)];
    const place = editConflicts(stored, own.text, seenAt) && { key: newRunId(), order: stored.order + 0.5 };
    return { ...stored, ...own, ...place, changedAt: timeAfter(store.now(), stored.changedAt) };
  });

/** Erases a note's text, and returns a function that undoes that. */
export async function deleteNote(store: Store, id: string): Promise<() => Promise<unknown>> {
  let before: NoteRow | undefined;
  await changeNote(store, async (transaction) => {
    before = await openNote(transaction, id);
    return { ...before, text: '', target: { kind: 'run' }, changedAt: timeAfter(store.now(), before.changedAt) };
  });
  return async () => before?.text && editNote(store, id, before, before.changedAt);
}

/** Moves a note one place earlier or later in the tour. */
export async function moveNote(store: Store, id: string, by: -1 | 1): Promise<void> {
  const runId = await inWriteTransaction(store, async (transaction) => {
    const { runId } = await openNote(transaction, id);
    await openRun(transaction, runId);
    const notes = transaction.objectStore('notes');
    const rows = await notes.getAll(keyRangeOfRun(runId));
    const moved = reorderedNotes(
      rows,
      rows.find(({ key }) => key === id),
      by,
      store.now(),
    );
    if (moved.length === 0) return runId;
    for (const row of moved) await notes.put(row);
    await reviseRow(transaction, runId);
    return runId;
  });
  store.announce(runId);
}
