import type { Checks } from '../model/checks.ts';
import type { Recording } from '../model/recording.ts';
import type { Store } from './database.ts';
import { readSetting, saveForAllRuns } from './settings.ts';

/** The site name used for runs that have no site, such as an imported HAR. */
export const NO_SITE = 'no-site';

export function siteOf({ page }: Pick<Recording, 'page'>): string {
  const origin = page && URL.canParse(page) ? new URL(page).origin : 'null';
  return origin === 'null' ? NO_SITE : origin;
}

export const checksOfSite = async (store: Store, site: string): Promise<Checks> =>
  (await readSetting(store, 'checks'))[site] ?? {};

/** Saves the checks of each site. An empty set of checks removes that site's entry. */
export async function saveChecks(store: Store, changed: Record<string, Checks>): Promise<void> {
  const all = Object.entries({ ...(await readSetting(store, 'checks')), ...changed });
  await saveForAllRuns(store, 'checks', Object.fromEntries(all.filter(([, checks]) => Object.keys(checks).length > 0)));
}
