// Pauses are kept as spans of time, because an event can reach the store long after it was made.
import type { Store } from './database.ts';
import { readSetting, writeSetting } from './settings.ts';

const MAX_PAUSES = 1000;

export const isPaused = async (store: Store, at = store.now()): Promise<boolean> =>
  (await readSetting(store, 'pauses')).some(({ from, until }) => from <= at && (until === null || at < until));

export async function setPaused(store: Store, paused: boolean): Promise<void> {
  const [pauses, now] = [await readSetting(store, 'pauses'), store.now()];
  const ended = pauses.map(({ from, until }) => ({ from, until: until ?? now }));
  await writeSetting(store, 'pauses', (paused ? [...ended, { from: now, until: null }] : ended).slice(-MAX_PAUSES));
}
