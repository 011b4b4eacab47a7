import type { Recording } from '../model/recording.ts';
import type { Store } from '../store/database.ts';
import { readSetting, type Settings, writeSetting } from '../store/settings.ts';

export type SiteRoleNames = Pick<Recording, 'page' | 'roleNames'>;

const originOf = ({ page }: SiteRoleNames) => (page && URL.canParse(page) ? new URL(page).origin : null);

/**
 * Adds the remembered names that are missing, and gives the number changed. Names carry no date, but each is given on a
 * run: so the archive's replaces another only where it comes with `news`, a run that was added or updated.
 */
export async function restoreRoleNames(
  store: Store,
  archived: Settings['roleNames'],
  news: SiteRoleNames[],
): Promise<number> {
  const known = { ...(await readSetting(store, 'roleNames')) };
  let changed = 0;
  for (const [origin, names] of Object.entries(archived)) {
    for (const [role, name] of Object.entries(names)) {
      const here = known[origin]?.[role];
      const isNews = news.some((run) => run.roleNames[role] === name && originOf(run) === origin);
      if (here === name || (here !== undefined && !isNews)) continue;
      known[origin] = { ...known[origin], [role]: name };
      changed++;
    }
  }
  if (changed > 0) await writeSetting(store, 'roleNames', known);
  return changed;
}
