// The store keeps a bench as an opaque record. Its shape belongs to the bench layer, which checks it on the way out.
import { announce } from './changes.ts';
import { database } from './database.ts';

export const listBenches = async (): Promise<unknown[]> => (await database()).getAll('benches');

export const getBench = async (id: string): Promise<unknown> => (await database()).get('benches', id);

export async function putBench(bench: { id: string }): Promise<void> {
  await (await database()).put('benches', bench);
  announce(null);
}

export async function deleteBench(id: string): Promise<void> {
  await (await database()).delete('benches', id);
  announce(null);
}
