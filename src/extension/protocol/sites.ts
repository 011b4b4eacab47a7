import browser from 'webextension-polyfill';
import { hostOf, isLoopback } from '../../core/endpoints.ts';
import { unique } from '../../core/json.ts';
import { readSetting, writeSetting } from '../../store/settings.ts';
import { store } from '../../store/shared.ts';
import type { ToBackground } from './messages.ts';

/** Firefox's patterns take no port, so the background checks the exact origin itself. */
export const patternOf = (origin: string): string => `${new URL(origin).protocol}//${hostOf(origin)}/*`;

async function saveSites(sites: string[]): Promise<void> {
  await writeSetting(store, 'sites', sites);
  await browser.runtime.sendMessage({ type: 'sites-changed' } satisfies ToBackground);
}

/** Call it straight from a click: browsers ask for a permission only then. */
export async function addSite(origin: string): Promise<boolean> {
  const asking = isLoopback(hostOf(origin)) || browser.permissions.request({ origins: [patternOf(origin)] });
  // Noted before the answer, because the browser's prompt closes the popup. A refused site is dropped at the next sync.
  const sites = unique([...(await readSetting(store, 'sites')), origin]);
  await writeSetting(store, 'sites', sites);
  const granted = await asking;
  await saveSites(sites);
  return granted;
}

export async function removeSite(origin: string): Promise<void> {
  const sites = (await readSetting(store, 'sites')).filter((site) => site !== origin);
  await saveSites(sites);
  const stillNeeded = isLoopback(hostOf(origin)) || sites.map(patternOf).includes(patternOf(origin));
  if (!stillNeeded) await browser.permissions.remove({ origins: [patternOf(origin)] });
}
