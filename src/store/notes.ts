// Each note is a row of its own, so tabs that change different notes never meet.

import { keyMask } from '../masking/key-mask.ts';
import { inTourOrder, MAX_NOTE_LENGTH, MAX_QUOTE_LENGTH } from '../model/notes.ts';
import { count, UserError } from '../util/text.ts';
import { type Store, type Transaction, writing } from './database.ts';
import { findNote, runOfCall } from './note-rows.ts';
import { newRunId } from './regrouping.ts';
import { type NoteRow, partsOf } from './rows.ts';
import { openRun, reviseRow } from './runs.ts';

export type NoteContent = Pick<NoteRow, 'text' | 'target' | 'calls'>;

function checked({ text, target, calls }: NoteContent): NoteContent {
  const masked = text.length > MAX_NOTE_LENGTH ? text : keyMask().text(text.trimEnd());
  if (!masked) throw new UserError('Write something first.', '請先寫點內容。');
  if (masked.length > MAX_NOTE_LENGTH)
    throw new UserError(
      `A note holds at most ${count(MAX_NOTE_LENGTH)} characters.`,
      `一則筆記最多 ${count(MAX_NOTE_LENGTH)} 個字元。`,
    );
  if (target.kind === 'passage' && target.quote.length > MAX_QUOTE_LENGTH)
    throw new UserError(
      `A passage holds at most ${count(MAX_QUOTE_LENGTH)} characters. Select less of it.`,
      `一段文字最多 ${count(MAX_QUOTE_LENGTH)} 個字元，請少選一些。`,
    );
  return {
    text: masked,
    target: target.kind === 'passage' ? { ...target, quote: keyMask().text(target.quote) } : target,
    calls: calls.map(({ key, at }) => ({ key, at })),
  };
}

/** Stores the row that `change` gives, if its run may be changed. */
async function changeNote(store: Store, change: (transaction: Transaction) => Promise<NoteRow>): Promise<NoteRow> {
  const row = await writing(store, async (transaction) => {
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

/** A change must count as the later one, also where the clock was set back. */
const after = (store: Store, time: number) => Math.max(store.now(), time + 1);

/** It goes last in the tour. */
export const addNote = (store: Store, id: string, content: NoteContent): Promise<NoteRow> =>
  changeNote(store, async (transaction) => {
    const runId = await runOfCall(transaction, content.calls[0]?.key ?? '', id);
    const last = inTourOrder(await transaction.objectStore('notes').getAll(partsOf(runId))).at(-1);
    const [changedAt, order] = [store.now(), after(store, last?.order ?? 0)];
    return { ...checked(content), runId, key: newRunId(), changedAt, order, orderedAt: changedAt };
  });

/**
 * `seenAt` is the `changedAt` that the writer started from. Where the note has been given other words since, both
 * are kept, and the row that comes back has a new key. A deleted note comes back.
 */
export const editNote = (store: Store, id: string, content: NoteContent, seenAt: number): Promise<NoteRow> =>
  changeNote(store, async (transaction) => {
    const [stored, own] = [await openNote(transaction, id), checked(content)];
    const clashes = stored.changedAt !== seenAt && stored.text !== '' && stored.text !== own.text;
    const place = clashes && { key: newRunId(), order: stored.order + 0.5 };
    return { ...stored, ...own, ...place, changedAt: after(store, stored.changedAt) };
  });

/** Erases its words, and gives the way to undo that. */
export async function deleteNote(store: Store, id: string): Promise<() => Promise<unknown>> {
  let before: NoteRow | undefined;
  await changeNote(store, async (transaction) => {
    before = await openNote(transaction, id);
    return { ...before, text: '', target: { kind: 'run' }, changedAt: after(store, before.changedAt) };
  });
  return async () => before?.text && editNote(store, id, before, before.changedAt);
}

/** One place earlier or later in the tour. */
export async function moveNote(store: Store, id: string, by: -1 | 1): Promise<void> {
  const runId = await writing(store, async (transaction) => {
    const { runId } = await openNote(transaction, id);
    await openRun(transaction, runId);
    const notes = transaction.objectStore('notes');
    const tour = inTourOrder((await notes.getAll(partsOf(runId))).filter(({ text }) => text));
    const from = tour.findIndex(({ key }) => key === id);
    const [moving, passed] = [tour[from], tour[from + by]];
    if (!moving || !passed) return runId;
    // The notes trade the places that they had, made distinct, so a later merge still sorts them among another run's.
    let order = Number.NEGATIVE_INFINITY;
    for (const [position, row] of tour
      .with(from, passed)
      .with(from + by, moving)
      .entries()) {
      order = Math.max(order + 1, tour[position]?.order ?? 0);
      if (row.order !== order) await notes.put({ ...row, order, orderedAt: after(store, row.orderedAt) });
    }
    await reviseRow(transaction, runId);
    return runId;
  });
  store.announce(runId);
}
