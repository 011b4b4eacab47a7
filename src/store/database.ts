import { type IDBPDatabase, type IDBPTransaction, openDB, type StoreNames } from 'idb';
import { RUN_STORES, type Schema } from './rows.ts';
import { DATABASE_VERSION, upgrade } from './upgrades.ts';

export type Database = IDBPDatabase<Schema>;
export type Transaction<Mode extends IDBTransactionMode = 'readwrite'> = IDBPTransaction<
  Schema,
  StoreNames<Schema>[],
  Mode
>;

/** A database with its clock and its way of telling of a change. Every function of this folder is handed one. */
export interface Store {
  database(): Promise<Database>;
  announce(runId: string | null): void;
  now(): number;
}

/** Opens on demand, and again where the connection has been closed, which no event need announce. */
export function connectionTo(name: string): Store['database'] {
  let connection: Promise<Database> | null = null;
  function connect(): Promise<Database> {
    connection = openDB<Schema>(name, DATABASE_VERSION, {
      upgrade: (_database, from, _to, transaction) => upgrade(transaction, from),
      // A newer release wants to upgrade the database, and must not wait for an old viewer.
      blocking: (_current, _wanted, event) => (event.target as IDBDatabase).close(),
    });
    return connection;
  }
  return async () => {
    const known = connection;
    try {
      const open = await (known ?? connect());
      open.transaction('settings').commit();
      return open;
    } catch {
      return connection && connection !== known ? connection : connect();
    }
  };
}

const begin = async <Mode extends IDBTransactionMode>(store: Store, mode: Mode): Promise<Transaction<Mode>> =>
  (await store.database()).transaction<StoreNames<Schema>[], Mode>([...RUN_STORES], mode);

export const reading = (store: Store): Promise<Transaction<'readonly'>> => begin(store, 'readonly');

/** Runs `work` as one transaction over the runs: all of it is stored, or none. It resolves after the commit. */
export async function writing<Result>(
  store: Store,
  work: (transaction: Transaction) => Promise<Result>,
): Promise<Result> {
  const transaction = await begin(store, 'readwrite');
  const outcome = transaction.done.then(
    () => null,
    (reason: unknown) => ({ reason }),
  );
  try {
    const result = await work(transaction);
    const failure = await outcome;
    if (failure) throw failure.reason;
    return result;
  } catch (error) {
    try {
      transaction.abort();
    } catch {
      // The failure had ended it already.
    }
    throw error;
  }
}
