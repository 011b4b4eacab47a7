import browser from 'webextension-polyfill';
import { BACKGROUND_HOOKS } from '../../apps/background-hooks.ts';
import { readSetting, writeSetting } from '../../store/settings.ts';
import { unique } from '../../util/json.ts';
import { hostOf, isLoopback } from '../../util/urls.ts';
import { askedSite, forgetAskedSite, patternOf } from '../protocol/sites.ts';
import { refreshTabs } from '../protocol/tabs.ts';
import { store } from '../store.ts';

const isAllowed = async (origin: string) =>
  isLoopback(hostOf(origin)) || browser.permissions.contains({ origins: [patternOf(origin)] });

/** Adds the site that was asked for once the browser allows it, and drops those that it no longer allows. */
async function settleSites(): Promise<string[]> {
  const [before, asked] = [await readSetting(store, 'sites'), await askedSite()];
  const wanted = unique(asked ? [...before, asked] : before);
  const allowed = await Promise.all(wanted.map(isAllowed));
  const sites = wanted.filter((_, position) => allowed[position]);
  if (sites.join() !== before.join()) await writeSetting(store, 'sites', sites);
  if (asked && sites.includes(asked)) await forgetAskedSite();
  return sites;
}

/** Makes the list of added sites follow the permissions, and the content scripts follow the list. */
export async function syncSites(): Promise<void> {
  const sites = await settleSites();
  // The manifest covers loopback and the app, where a second copy would record every call twice.
  const matches = unique(sites.filter((origin) => !isLoopback(hostOf(origin))).map(patternOf));
  const forAnySite = (browser.runtime.getManifest().content_scripts ?? []).filter(({ all_frames }) => all_frames);
  const scripts = forAnySite.map(({ js = [], world }, position) => ({
    id: `added-sites-${position}`,
    js: js.map((file) => new URL(file, location.origin).pathname),
    matches,
    excludeMatches: BACKGROUND_HOOKS.map(({ address }) => `${address}*`),
    allFrames: true,
    matchOriginAsFallback: true,
    runAt: 'document_start' as const,
    world: world ?? ('ISOLATED' as const),
  }));
  await browser.scripting.unregisterContentScripts();
  if (matches.length > 0) await browser.scripting.registerContentScripts(scripts);
  await refreshTabs();
}
