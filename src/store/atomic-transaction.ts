// IndexedDB commits a transaction as soon as it has no request left, even where the script that would have made the
// next one has been stopped. A worker that ends between two requests would then leave half a write.

import type { IDBPTransaction, StoreNames } from 'idb';
import { unwrap } from 'idb';
import type { Schema } from './rows.ts';

/** A row in the settings that exists only so that an attempt to add it again fails. */
const GUARD_KEY = 'guard';

/**
 * Runs `work` so that the transaction cannot commit before it has finished. A guard request that must fail is always
 * pending meanwhile. While this script runs, it cancels that failure. If the script is stopped, the failure aborts the
 * transaction.
 */
export async function allOrNothing<Result>(
  transaction: IDBPTransaction<Schema, StoreNames<Schema>[], 'readwrite' | 'versionchange'>,
  work: () => Promise<Result>,
): Promise<Result> {
  const native: IDBTransaction = unwrap(transaction as unknown as IDBPTransaction);
  const settings = native.objectStore('settings');
  let isFinished = false;
  function guard(): void {
    const request = settings.add(null, GUARD_KEY);
    request.addEventListener('error', (event) => {
      if (request.error?.name !== 'ConstraintError') return;
      // The next guard is queued first, so that one is always pending.
      if (!isFinished) guard();
      event.stopPropagation();
      event.preventDefault();
    });
  }
  try {
    settings.put(null, GUARD_KEY);
    guard();
    const result = await work();
    isFinished = true;
    return result;
  } catch (error) {
    try {
      native.abort();
    } catch {
      // The failure has already aborted the transaction.
    }
    throw error;
  }
}
