import type { RunRow } from '../model/run-row.ts';
import { UserError } from '../util/text.ts';
import { inWriteTransaction, type Store, type Transaction } from './database.ts';
import { type DetailsRow, keyRangeOfRun, PART_STORES, RUN_STORES, WHOLE_RUN_STORES } from './rows.ts';

/** Newest first. It reads only as far as it must to find `limit` rows. */
export async function listRuns(store: Store, limit = Number.POSITIVE_INFINITY): Promise<RunRow[]> {
  const rows: RunRow[] = [];
  let cursor = await (await store.database()).transaction('runs').store.index('at').openCursor(null, 'prev');
  for (; cursor && rows.length < limit; cursor = await cursor.continue()) {
    if (cursor.value.deletedAt === undefined) rows.push(cursor.value);
  }
  return rows;
}

/** Newest first, without reading any row. */
export async function listRunIds(store: Store): Promise<string[]> {
  const { store: runs } = (await store.database()).transaction('runs');
  const [all, deleted] = await Promise.all([runs.index('at').getAllKeys(), runs.index('deletedAt').getAllKeys()]);
  return all.filter((id) => !deleted.includes(id)).reverse();
}

export const getRunRow = async (store: Store, id: string): Promise<RunRow | undefined> =>
  (await store.database()).get('runs', id);

export async function countRuns(store: Store): Promise<number> {
  const { store: runs } = (await store.database()).transaction('runs');
  const [all, deleted] = await Promise.all([runs.count(), runs.index('deletedAt').count()]);
  return all - deleted;
}

export type NewRun = Pick<RunRow, 'id' | 'at'> & Partial<Pick<RunRow, 'name' | 'topic' | 'changedAt'> & DetailsRow>;

export async function addRun(transaction: Transaction, run: NewRun): Promise<void> {
  const { id, at, name = '', topic = '', changedAt = 0 } = run;
  const {
    screenplay = '',
    page = null,
    profile = null,
    shot = null,
    picture = null,
    roleNames = {},
    foreign = {},
    published = null,
  } = run;
  await transaction.objectStore('runs').add({ id, name, topic, at, changedAt, calls: 0, revision: 0 });
  await transaction.objectStore('details').add({
    id,
    screenplay,
    page,
    profile,
    shot,
    picture,
    roleNames,
    foreign,
    published,
    ...(run.keyVariables && { keyVariables: run.keyVariables }),
    ...(run.parent && { parent: run.parent }),
  });
}

/** Reads a run's row in order to change it. It throws if the run may not be changed. */
export async function openRun(transaction: Transaction, id: string): Promise<RunRow & DetailsRow> {
  const [row, details] = [
    await transaction.objectStore('runs').get(id),
    await transaction.objectStore('details').get(id),
  ];
  if (!row || !details)
    throw new UserError('This run is not here. It may have been deleted.', '找不到這次跑程，可能已被刪除。');
  if (row.deletedAt !== undefined)
    throw new UserError('That run is in the bin. Restore it first.', '那次跑程在垃圾桶裡，請先還原。');
  return { ...row, ...details };
}

/** Changes a run's row, and marks what was derived from the run as out of date. */
export async function reviseRow(
  transaction: Transaction,
  id: string,
  change: (row: RunRow) => void = () => {},
): Promise<void> {
  const row = await transaction.objectStore('runs').get(id);
  if (!row) return;
  change(row);
  await transaction.objectStore('runs').put({ ...row, revision: row.revision + 1 });
}

export async function changeDetails(transaction: Transaction, id: string, change: Partial<DetailsRow>): Promise<void> {
  const details = await transaction.objectStore('details').get(id);
  if (details) await transaction.objectStore('details').put({ ...details, ...change });
}

export async function changeRun(
  store: Store,
  id: string,
  { name, ...details }: Partial<Pick<DetailsRow, 'picture' | 'roleNames'>> & { name?: string },
): Promise<void> {
  await inWriteTransaction(store, async (transaction) => {
    await openRun(transaction, id);
    await changeDetails(transaction, id, details);
    await reviseRow(transaction, id, (row) => Object.assign(row, { name: name ?? row.name, changedAt: store.now() }));
  });
  store.announce(id);
}

export async function eraseRun(transaction: Transaction, id: string): Promise<void> {
  await Promise.all([
    ...PART_STORES.map((name) => transaction.objectStore(name).delete(keyRangeOfRun(id))),
    ...WHOLE_RUN_STORES.map((name) => transaction.objectStore(name).delete(id)),
  ]);
}

export async function deleteEverything(store: Store): Promise<void> {
  await inWriteTransaction(store, (transaction) =>
    Promise.all([
      ...[...RUN_STORES, 'benches' as const].map((name) => transaction.objectStore(name).clear()),
      ...['roleNames', 'checks', 'prices', 'runBreaks'].map((name) => transaction.objectStore('settings').delete(name)),
    ]),
  );
  store.announce(null);
}
