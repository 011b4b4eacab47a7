// What is worked out from a run and kept only to save time: its summary, and its text for searching.

import type { RunSummary } from '../model/run-row.ts';
import type { Passage } from '../util/search.ts';
import { inWriteTransaction, type Store } from './database.ts';

export async function saveSummary(store: Store, id: string, summary: RunSummary, passages: Passage[]): Promise<void> {
  await inWriteTransaction(store, async (transaction) => {
    const row = await transaction.objectStore('runs').get(id);
    if (!row) return;
    await transaction.objectStore('runs').put({ ...row, summary });
    await transaction.objectStore('searchTexts').put({ id, passages });
  });
}

export const loadPassages = async (store: Store, id: string): Promise<Passage[]> =>
  (await (await store.database()).get('searchTexts', id))?.passages ?? [];
