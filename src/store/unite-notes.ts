// Merges a file's notes with the stored ones. For each note, the newer text and the newer position win. A deletion
// counts as a change of text.

import type { Note } from '../model/notes.ts';
import type { Ledger, Recording } from '../model/recording.ts';
import { digest } from '../util/digest.ts';
import type { Transaction } from './database.ts';
import { findNote, rowOfNote, runOfCall } from './note-rows.ts';
import type { NoteRow } from './rows.ts';

/** The note, with its calls named by the keys that the store has for them. */
function keyed(note: Note, file: Recording, ledger: Ledger): Note {
  const calls = note.calls.map((call) => ({ ...call, key: ledger.calls[call.index ?? -1] ?? call.key }));
  const isHeld = ledger.actions.some(({ key }) => key === calls[0]?.key);
  if (file.exchanges.length > 0 || isHeld) return { ...note, calls };
  return { ...note, calls: [{ key: ledger.actions[0]?.key ?? `${file.id}:a0`, index: null, at: null }] };
}

/** A copy of a run under another id has the same note ids, but on other calls, so its notes are stored separately. */
async function storedAs(transaction: Transaction, { id, calls }: Note): Promise<[key: string, stored?: NoteRow]> {
  const holder = calls[0]?.key ?? '';
  const copyId = digest([id, holder]);
  const [copy, stored] = [await findNote(transaction, copyId), await findNote(transaction, id)];
  if (copy) return [copyId, copy];
  if (!stored) return [id];
  return (stored.calls[0]?.key ?? '') === holder ? [id, stored] : [copyId];
}

function united(stored: NoteRow, row: NoteRow): NoteRow {
  const { text, target, changedAt } = row.changedAt > stored.changedAt ? row : stored;
  const { order, orderedAt } = row.orderedAt > stored.orderedAt ? row : stored;
  return { ...stored, text, target, changedAt, order, orderedAt };
}

/** `id` is the run that holds the file. It gives the runs whose notes changed. */
export async function mergeNotes(transaction: Transaction, file: Recording, ledger: Ledger, id: string) {
  const changed = new Set<string>();
  for (const written of file.notes ?? []) {
    const note = keyed(written, file, ledger);
    const [key, stored] = await storedAs(transaction, note);
    if (stored && note.changedAt <= stored.changedAt && note.orderedAt <= stored.orderedAt) continue;
    const [holder] = note.calls;
    const runId = holder && holder.index !== null ? await runOfCall(transaction, holder.key, id) : id;
    const row = { ...rowOfNote(note, runId), key };
    await transaction.objectStore('notes').put(stored ? united(stored, row) : row);
    changed.add(stored?.runId ?? runId);
  }
  return changed;
}
