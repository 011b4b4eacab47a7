import type { Recording } from '../model/recording.ts';
import type { Store } from '../store/database.ts';
import { readSetting, type Settings, writeSetting } from '../store/settings.ts';

export type SiteRoleNames = Pick<Recording, 'page' | 'roleNames'>;

const originOf = ({ page }: SiteRoleNames) => (page && URL.canParse(page) ? new URL(page).origin : null);

/**
 * Adds the archive's remembered role names that are missing, and returns how many changed. Names have no date, so one
 * replaces an existing name only if it also stands on a run that the import added or updated.
 */
export async function restoreRoleNames(
  store: Store,
  archived: Settings['roleNames'],
  changedRuns: SiteRoleNames[],
): Promise<number> {
  const known = { ...(await readSetting(store, 'roleNames')) };
  let changed = 0;
  for (const [origin, names] of Object.entries(archived)) {
    for (const [role, name] of Object.entries(names)) {
      const here = known[origin]?.[role];
      const isNewer = changedRuns.some((run) => run.roleNames[role] === name && originOf(run) === origin);
      if (here === name || (here !== undefined && !isNewer)) continue;
      known[origin] = { ...known[origin], [role]: name };
      changed++;
    }
  }
  if (changed > 0) await writeSetting(store, 'roleNames', known);
  return changed;
}
