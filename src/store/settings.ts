import type { Checks } from '../model/checks.ts';
import type { OwnPrices } from '../model/own-prices.ts';
import { inWriteTransaction, type Store } from './database.ts';
import { reviseRow } from './runs.ts';

export interface Settings {
  pauses: { from: number; until: number | null }[];
  /** Origins that the user asked to record too. */
  sites: string[];
  /** Role names by origin, which a site's next run starts with. */
  roleNames: Record<string, Record<string, string>>;
  /** The user's own checks, by site. */
  checks: Record<string, Checks>;
  prices: OwnPrices;
  siteFolder: FileSystemDirectoryHandle | null;
}

const DEFAULTS: Settings = { pauses: [], sites: [], roleNames: {}, checks: {}, prices: {}, siteFolder: null };

export async function readSetting<Name extends keyof Settings>(store: Store, name: Name): Promise<Settings[Name]> {
  return ((await (await store.database()).get('settings', name)) as Settings[Name] | undefined) ?? DEFAULTS[name];
}

export async function writeSetting<Name extends keyof Settings>(
  store: Store,
  name: Name,
  value: Settings[Name],
): Promise<void> {
  await (await store.database()).put('settings', value, name);
  store.announce(null);
}

/** Saves a setting that the runs' summaries depend on, and puts every cached summary out of date. */
export async function saveForAllRuns<Name extends 'checks' | 'prices'>(
  store: Store,
  name: Name,
  value: Settings[Name],
): Promise<void> {
  await inWriteTransaction(store, async (transaction) => {
    await transaction.objectStore('settings').put(value, name);
    const ids = await transaction.objectStore('runs').getAllKeys();
    await Promise.all(ids.map((id) => reviseRow(transaction, id)));
  });
  store.announce(null);
}
