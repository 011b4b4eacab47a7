import { parseChecks } from '../analysis/checks/file.ts';
import { allRules } from '../analysis/rules/index.ts';
import type { Checks } from '../model/checks.ts';
import type { App } from '../model/run.ts';
import { saveChecks } from '../store/checks.ts';
import type { Store } from '../store/database.ts';
import { readSetting } from '../store/settings.ts';
import { sameJson } from '../util/json.ts';
import { explain, say } from '../util/text.ts';
import type { ProgressListener } from './observer.ts';

const KEPT = say(
  "The archive's checks differ from those here, which were kept. To take the archive's, clear these and import it again.",
  '封存檔裡的檢查與這裡的不同，已保留這裡的。若要改用封存檔的，請先清除這裡的檢查再匯入一次。',
);

/** Gives the number of sites that gained checks. Checks carry no date, so those that are here are never replaced. */
export async function restoreChecks(
  store: Store,
  archived: Record<string, unknown>,
  observer: ProgressListener,
  apps: App[],
): Promise<number> {
  const here = new Map(Object.entries(await readSetting(store, 'checks')));
  const ruleIds = allRules(apps).map(({ id }) => id);
  const added: [string, Checks][] = [];
  for (const [site, value] of Object.entries(archived)) {
    try {
      const checks = parseChecks(JSON.stringify(value, null, 2), ruleIds);
      if (!here.has(site)) added.push([site, checks]);
      else if (!sameJson(here.get(site), checks)) observer.onProblem(`checks: ${site}`, KEPT);
    } catch (error) {
      observer.onProblem(`checks: ${site}`, explain(error));
    }
  }
  if (added.length > 0) await saveChecks(store, Object.fromEntries(added));
  return added.length;
}
