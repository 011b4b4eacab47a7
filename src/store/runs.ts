import {
  type DetailsRow,
  PART_STORES,
  partsOf,
  RUN_STORES,
  type RunRow,
  type Store,
  type Transaction,
  writing,
} from './database.ts';
import { FINAL_SNAPSHOT } from './load.ts';

/** Newest first. It reads only as far as it must to find `limit` rows that `wanted` accepts. */
export async function listRuns(
  store: Store,
  limit = Number.POSITIVE_INFINITY,
  wanted: (row: RunRow) => boolean = () => true,
): Promise<RunRow[]> {
  const rows: RunRow[] = [];
  let cursor = await (await store.database()).transaction('runs').store.index('at').openCursor(null, 'prev');
  for (; cursor && rows.length < limit; cursor = await cursor.continue()) {
    if (cursor.value.deletedAt === undefined && wanted(cursor.value)) rows.push(cursor.value);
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
  { name, ...details }: Partial<DetailsRow> & { name?: string },
): Promise<void> {
  await writing(store, async (transaction) => {
    await changeDetails(transaction, id, details);
    await reviseRow(transaction, id, (row) => Object.assign(row, { name: name ?? row.name }));
  });
  store.announce(id);
}

export async function setEmbed(store: Store, runId: string, embed: string): Promise<void> {
  await writing(store, async (transaction) => {
    const snapshots = transaction.objectStore('snapshots');
    const final = (await snapshots.getAll(partsOf(runId))).sort((a, b) => a.at - b.at).at(-1);
    await snapshots.put({ runId, key: FINAL_SNAPSHOT, script: null, at: 0, ...final, embed });
    await reviseRow(transaction, runId);
  });
  store.announce(runId);
}

async function changeRows(store: Store, ids: string[], change: (row: RunRow) => void): Promise<void> {
  await writing(store, (transaction) => Promise.all(ids.map((id) => reviseRow(transaction, id, change))));
  store.announce(null);
}

/** Moves runs to the bin, from which `restoreRuns` brings them back until `emptyBin`. */
export const deleteRuns = (store: Store, ids: string[]): Promise<void> =>
  changeRows(store, ids, (row) => Object.assign(row, { deletedAt: Date.now() }));

export const restoreRuns = (store: Store, ids: string[]): Promise<void> =>
  changeRows(store, ids, (row) => delete row.deletedAt);

export async function emptyBin(store: Store, deletedBefore: number): Promise<void> {
  await writing(store, async (transaction) => {
    const ids = await transaction
      .objectStore('runs')
      .index('deletedAt')
      .getAllKeys(IDBKeyRange.upperBound(deletedBefore));
    await Promise.all(
      ids.flatMap((id) => [
        ...PART_STORES.map((name) => transaction.objectStore(name).delete(partsOf(id))),
        ...(['runs', 'details', 'searchTexts'] as const).map((name) => transaction.objectStore(name).delete(id)),
      ]),
    );
  });
}

export async function deleteEverything(store: Store): Promise<void> {
  await writing(store, (transaction) => Promise.all(RUN_STORES.map((name) => transaction.objectStore(name).clear())));
  await (await store.database()).clear('benches');
  await (await store.database()).delete('settings', 'roleNames');
  store.announce(null);
}
