// The store keeps a bench as an opaque record. Its shape belongs to the bench layer, which checks it on the way out.
import type { Store } from './database.ts';

export const listBenches = async (store: Store): Promise<unknown[]> => (await store.database()).getAll('benches');

export const getBench = async (store: Store, id: string): Promise<unknown> =>
  (await store.database()).get('benches', id);

export async function putBench(store: Store, bench: { id: string }): Promise<void> {
  await (await store.database()).put('benches', bench);
  store.announce(null);
}

export async function deleteBench(store: Store, id: string): Promise<void> {
  await (await store.database()).delete('benches', id);
  store.announce(null);
}
