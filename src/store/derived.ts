// What is worked out from a run and kept only to save time: its summary, and its text for searching.
import type { Passage } from '../core/search.ts';
import { database, type RunSummary, writing } from './database.ts';

export async function saveDerived(id: string, summary: RunSummary, passages: Passage[]): Promise<void> {
  await writing(async (transaction) => {
    const row = await transaction.objectStore('runs').get(id);
    if (!row) return;
    await transaction.objectStore('runs').put({ ...row, summary });
    await transaction.objectStore('searchTexts').put({ id, passages });
  });
}

export const loadPassages = async (id: string): Promise<Passage[]> =>
  (await (await database()).get('searchTexts', id))?.passages ?? [];
