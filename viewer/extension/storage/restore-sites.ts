// An archive cannot carry the browser's permission for a site, so a site that needs one waits for the user's click.
import browser from 'webextension-polyfill';
import type { ToBackground } from '../../../src/extension/protocol/messages.ts';
import { patternOf } from '../../../src/extension/protocol/sites.ts';
import { store } from '../../../src/extension/store.ts';
import { readSetting, writeSetting } from '../../../src/store/settings.ts';
import { unique } from '../../../src/util/json.ts';
import { hostOf, isLoopback } from '../../../src/util/urls.ts';

const WAITING = 'waiting-sites';

export async function waitingSites(): Promise<string[]> {
  const noted = ((await browser.storage.local.get(WAITING))[WAITING] ?? []) as string[];
  const recorded = await readSetting(store, 'sites');
  return noted.filter((site) => !recorded.includes(site));
}

async function saveWaiting(sites: string[]): Promise<void> {
  await browser.storage.local.set({ [WAITING]: unique(sites) });
  store.announce(null);
}

export const forgetWaitingSite = async (origin: string): Promise<void> =>
  saveWaiting((await waitingSites()).filter((site) => site !== origin));

export async function restoreSites(sites: string[]): Promise<{ added: string[]; waiting: string[] }> {
  const allowed = await Promise.all(
    sites.map((site) => isLoopback(hostOf(site)) || browser.permissions.contains({ origins: [patternOf(site)] })),
  );
  const added = sites.filter((_, position) => allowed[position]);
  const waiting = sites.filter((site) => !added.includes(site));
  if (added.length > 0) {
    await writeSetting(store, 'sites', unique([...(await readSetting(store, 'sites')), ...added]));
    await browser.runtime.sendMessage({ type: 'sites-changed' } satisfies ToBackground);
  }
  if (waiting.length > 0) await saveWaiting([...(await waitingSites()), ...waiting]);
  return { added, waiting };
}
