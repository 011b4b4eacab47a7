import type { Note } from '../model/notes.ts';
import type { Transaction } from './database.ts';
import type { NoteRow } from './rows.ts';

export const findNote = (transaction: Transaction, id: string): Promise<NoteRow | undefined> =>
  transaction.objectStore('notes').index('key').get(id);

/** The run that has the call now, which a split in another tab may have changed. */
export async function runOfCall(transaction: Transaction, key: string, likeliest: string): Promise<string> {
  const calls = transaction.objectStore('calls');
  if (await calls.getKey([likeliest, key])) return likeliest;
  return (await calls.index('key').getKey(key))?.[0] ?? likeliest;
}

export const rowOfNote = ({ id, calls, ...note }: Note, runId: string): NoteRow => ({
  ...note,
  runId,
  key: id,
  calls: calls.map(({ key, at }) => ({ key, at })),
});

/** `positions` gives the place of each of the run's calls, by key. */
export const noteOfRow = ({ runId: _runId, key, calls, ...row }: NoteRow, positions: Map<string, number>): Note => ({
  id: key,
  ...row,
  calls: calls.map((call) => ({ ...call, index: positions.get(call.key) ?? null })),
});
