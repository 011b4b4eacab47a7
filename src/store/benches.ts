// The store does not look inside a bench. The experiments layer owns its shape, and validates it when it is loaded.
import { UserError } from '../util/text.ts';
import type { Store } from './database.ts';

export interface StoredBench {
  id: string;
}

export const listBenches = async (store: Store): Promise<StoredBench[]> => (await store.database()).getAll('benches');

export const getBench = async (store: Store, id: string): Promise<StoredBench | undefined> =>
  (await store.database()).get('benches', id);

export async function putBench(store: Store, bench: StoredBench): Promise<void> {
  await (await store.database()).put('benches', bench);
  store.announce(null);
}

/** Saves a running bench. It fails where the bench was deleted meanwhile, which a save must not undo. */
export async function updateBench(store: Store, bench: StoredBench): Promise<void> {
  const { store: benches, done } = (await store.database()).transaction('benches', 'readwrite');
  if (!(await benches.getKey(bench.id))) throw new UserError('The bench was deleted.', '評測已被刪除。');
  await Promise.all([benches.put(bench), done]);
  store.announce(null);
}

export async function deleteBench(store: Store, id: string): Promise<void> {
  await (await store.database()).delete('benches', id);
  store.announce(null);
}
