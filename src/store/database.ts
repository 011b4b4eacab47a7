import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB, type StoreNames } from 'idb';
import type { Body } from '../core/bytes.ts';
import type { Action, ActionKind, Exchange, Recording, Snapshot } from '../core/recording/types.ts';

import type { Passage } from '../core/search.ts';

/** What ties a run to the tab that may add to it. */
export interface LiveLink {
  origin: string;
  draftId: string;
  tabId: number;
  kinds: ActionKind[];
  lastAt: number;
  /** The action whose snapshot a later hand edit replaces. */
  snapshotKey: string | null;
}

/** What the list shows of a run. It is derived, and made again when `stamp` no longer matches. */
export interface RunSummary {
  stamp: string;
  models: string[];
  findings: { rule: string; severity: string }[];
  messages: number | null;
  tokens: number;
  unreadable?: true;
}

/** Small, so that a list never loads a body. */
export interface RunRow {
  id: string;
  name: string;
  topic: string;
  at: number;
  calls: number;
  revision: number;
  deletedAt?: number;
  live?: LiveLink;
  summary?: RunSummary;
}

interface Part {
  runId: string;
  key: string;
}

/** A time and a sequence number. Rows arrive in any order and are read in this one. */
export type Order = [number, number];

export type DetailsRow = Pick<Recording, 'id' | 'screenplay' | 'page' | 'shot' | 'picture' | 'roleNames' | 'foreign'>;
export type ActionRow = Part & Pick<Action, 'kind' | 'at' | 'topic' | 'screenplay' | 'upload'> & { order: Order };
export type CallRow = Part &
  Omit<Exchange, 'req' | 'res' | 'action'> & { order: Order; actionKey: string | null; tabId?: number };
export type BodyRow = Part & { body: Body };
export type LogRow = Part & { order: Order; actionKey: string | null; text: string };
/** Keyed by its action. */
export type SnapshotRow = Part & Snapshot & { at: number };

type PartStore<Value, Indexes = Record<never, never>> = { key: [string, string]; value: Value; indexes: Indexes };

interface Schema extends DBSchema {
  runs: { key: string; value: RunRow; indexes: { at: number; deletedAt: number; draft: [string, string] } };
  details: { key: string; value: DetailsRow };
  actions: PartStore<ActionRow, { key: string }>;
  calls: PartStore<CallRow, { key: string; state: string }>;
  bodies: PartStore<BodyRow>;
  logs: PartStore<LogRow>;
  snapshots: PartStore<SnapshotRow>;
  searchTexts: { key: string; value: { id: string; passages: Passage[] } };
  benches: { key: string; value: { id: string } };
  settings: { key: string; value: unknown };
}

export const PART_STORES = ['actions', 'calls', 'bodies', 'logs', 'snapshots'] as const;
export const RUN_STORES = ['runs', 'details', 'searchTexts', ...PART_STORES] as const;

export type Database = IDBPDatabase<Schema>;
export type Transaction<Mode extends IDBTransactionMode = 'readwrite'> = IDBPTransaction<
  Schema,
  StoreNames<Schema>[],
  Mode
>;

const DATABASE_VERSION = 1;

function createStores(created: Database): void {
  const runs = created.createObjectStore('runs', { keyPath: 'id' });
  runs.createIndex('at', 'at');
  runs.createIndex('deletedAt', 'deletedAt');
  runs.createIndex('draft', ['live.origin', 'live.draftId']);
  const keyPath = ['runId', 'key'];
  created.createObjectStore('actions', { keyPath }).createIndex('key', 'key');
  const calls = created.createObjectStore('calls', { keyPath });
  calls.createIndex('key', 'key');
  calls.createIndex('state', 'state');
  for (const name of ['bodies', 'logs', 'snapshots'] as const) created.createObjectStore(name, { keyPath });
  for (const name of ['details', 'searchTexts', 'benches'] as const) created.createObjectStore(name, { keyPath: 'id' });
  created.createObjectStore('settings');
}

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
      upgrade: createStores,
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

export const partsOf = (runId: string): IDBKeyRange => IDBKeyRange.bound([runId], [runId, []]);

export const bodyKey = (callKey: string, side: 'req' | 'res'): string => `${callKey}/${side}`;
