import { deleteDB, type IDBPDatabase, type IDBPTransaction, openDB, type StoreNames } from 'idb';
import { allOrNothing } from './atomic-transaction.ts';
import { RUN_STORES, type Schema } from './rows.ts';
import { DATABASE_VERSION, upgrade } from './upgrades.ts';

export type Database = IDBPDatabase<Schema>;
export type Transaction<Mode extends IDBTransactionMode = 'readwrite'> = IDBPTransaction<
  Schema,
  StoreNames<Schema>[],
  Mode
>;

/**
 * The database, with a clock and a way to announce changes. Every function in this folder takes one, so that tests can
 * replace it.
 */
export interface Store {
  database(): Promise<Database>;
  announce(runId: string | null): void;
  now(): number;
  /** False for an app's check of its allowance, which is stored but never starts or extends a run. */
  isPipelineRequest(request: { method: string; url: string }): boolean;
}

async function open(name: string): Promise<Database> {
  const database = await openDB<Schema>(name, DATABASE_VERSION, {
    upgrade: (_database, from, _to, transaction) => upgrade(transaction, from),
    // A newer release wants to upgrade the database, and must not wait for an old viewer.
    blocking: (_current, _wanted, event) => (event.target as IDBDatabase).close(),
  });
  if (database.objectStoreNames.contains('settings')) return database;
  // The database is empty, because a worker was stopped after it had created it and before it had set it up.
  database.close();
  await deleteDB(name);
  return open(name);
}

/** Opens the database on first use, and again if the connection has closed, which can happen without any event. */
export function connectionTo(name: string): Store['database'] {
  let connection: Promise<Database> | null = null;
  function connect(): Promise<Database> {
    connection = open(name);
    return connection;
  }
  return async () => {
    const known = connection;
    try {
      const database = await (known ?? connect());
      database.transaction('settings').commit();
      return database;
    } catch {
      return connection && connection !== known ? connection : connect();
    }
  };
}

export const openReadTransaction = async (store: Store): Promise<Transaction<'readonly'>> =>
  (await store.database()).transaction<StoreNames<Schema>[]>([...RUN_STORES]);

/** Runs `work` as one transaction: all of it is stored, or none, wherever the script ends. It resolves after the commit. */
export async function inWriteTransaction<Result>(
  store: Store,
  work: (transaction: Transaction) => Promise<Result>,
): Promise<Result> {
  const names: StoreNames<Schema>[] = [...RUN_STORES, 'benches', 'settings'];
  const transaction = (await store.database()).transaction(names, 'readwrite');
  // If `work` fails, its own error is reported instead of the transaction's.
  transaction.done.catch(() => {});
  const result = await allOrNothing(transaction, () => work(transaction));
  await transaction.done;
  return result;
}
