import type { RunRow } from '../model/run-row.ts';
import { inWriteTransaction, type Store, type Transaction } from './database.ts';
import { actionsOf } from './parts.ts';
import { keyRangeOfRun } from './rows.ts';
import { eraseRun, reviseRow } from './runs.ts';

export const BIN_DAYS = 30;
const DAY_MS = 24 * 60 * 60_000;

async function changeRuns(
  store: Store,
  ids: string[],
  change: (transaction: Transaction, id: string) => Promise<void>,
) {
  await inWriteTransaction(store, async (transaction) => {
    for (const id of ids) await change(transaction, id);
  });
  for (const id of ids) store.announce(id);
}

export const deleteRuns = (store: Store, ids: string[]): Promise<void> =>
  changeRuns(store, ids, (transaction, id) =>
    reviseRow(transaction, id, (row) => Object.assign(row, { deletedAt: row.deletedAt ?? store.now() })),
  );

function leaveBin(row: RunRow): void {
  delete row.deletedAt;
  delete row.binnedByArchive;
}

export const restoreRuns = (store: Store, ids: string[]): Promise<void> =>
  changeRuns(store, ids, (transaction, id) =>
    reviseRow(transaction, id, (row) => {
      if (row.deletedAt !== undefined) row.changedAt = Math.max(store.now(), row.deletedAt + 1);
      leaveBin(row);
    }),
  );

interface ImportedRun {
  changedAt: number;
  /** Whether the store did not have the run before. */
  isAdded: boolean;
  isArchived?: boolean;
  deletedAt?: number | undefined;
}

/**
 * Moves an imported run into or out of the bin, and returns whether it moved. Of two archives the newer one decides,
 * whatever the order of import. A run that the user deleted here is restored by any file that has it outside the bin.
 */
export async function importBinState(transaction: Transaction, id: string, file: ImportedRun): Promise<boolean> {
  const row = await transaction.objectStore('runs').get(id);
  if (!row || (row.deletedAt === undefined) === (file.deletedAt === undefined)) return false;
  const lastActionAt = (await actionsOf(transaction, id)).at(-1)?.order[0] ?? 0;
  const isUsedSince = (time: number) => Math.max(row.changedAt, file.changedAt, lastActionAt) > time;
  const { deletedAt } = file;
  if (deletedAt === undefined) {
    if (file.isArchived && row.binnedByArchive && !isUsedSince(row.deletedAt ?? 0)) return false;
    await reviseRow(transaction, id, leaveBin);
  } else {
    if (!file.isAdded && isUsedSince(deletedAt)) return false;
    await reviseRow(transaction, id, (one) => Object.assign(one, { deletedAt, binnedByArchive: true }));
  }
  return true;
}

/** The runs in the bin, the most recently deleted first. */
export const listBin = async (store: Store): Promise<RunRow[]> =>
  (await (await store.database()).getAllFromIndex('runs', 'deletedAt')).reverse();

/** Deletes for good, but only what is in the bin: another tab may have restored a run meanwhile. */
export const purgeRuns = (store: Store, ids: string[]): Promise<void> =>
  changeRuns(store, ids, async (transaction, id) => {
    if ((await transaction.objectStore('runs').get(id))?.deletedAt === undefined) return;
    // The record of a split or merge holds the run's names, so it is erased with the run.
    const regroupings = transaction.objectStore('regroupings');
    for (const [, key] of await transaction.objectStore('actions').getAllKeys(keyRangeOfRun(id)))
      for (const regrouping of await regroupings.index('actions').getAllKeys(key)) await regroupings.delete(regrouping);
    await eraseRun(transaction, id);
  });

export async function purgeExpired(store: Store): Promise<void> {
  const expired = IDBKeyRange.upperBound(store.now() - BIN_DAYS * DAY_MS);
  await purgeRuns(store, await (await store.database()).getAllKeysFromIndex('runs', 'deletedAt', expired));
}
