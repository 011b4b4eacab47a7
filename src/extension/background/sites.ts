import browser from 'webextension-polyfill';
import { hostOf, isLoopback } from '../../core/endpoints.ts';
import { unique } from '../../core/json.ts';
import { APP_URL } from '../../line-chat-maker/app.ts';
import { readSetting, writeSetting } from '../../store/settings.ts';
import { store } from '../../store/shared.ts';
import { patternOf } from '../protocol/sites.ts';
import { refreshTabs } from '../protocol/tabs.ts';

/** Makes the content scripts follow the list of added sites, and the list follow the permissions that still stand. */
export async function syncSites(): Promise<void> {
  const asked = await readSetting(store, 'sites');
  const granted = await Promise.all(
    asked.map((origin) => isLoopback(hostOf(origin)) || browser.permissions.contains({ origins: [patternOf(origin)] })),
  );
  const sites = asked.filter((_, position) => granted[position]);
  if (sites.length < asked.length) await writeSetting(store, 'sites', sites);

  // The manifest covers loopback and the app, where a second copy would record every call twice.
  const matches = unique(sites.filter((origin) => !isLoopback(hostOf(origin))).map(patternOf));
  const scripts = (browser.runtime.getManifest().content_scripts ?? []).map(({ js = [], world }, position) => ({
    id: `added-sites-${position}`,
    js: js.map((file) => new URL(file, location.origin).pathname),
    matches,
    excludeMatches: [`${APP_URL}*`],
    runAt: 'document_start' as const,
    world: world ?? ('ISOLATED' as const),
  }));
  await browser.scripting.unregisterContentScripts();
  if (matches.length > 0) await browser.scripting.registerContentScripts(scripts);
  await refreshTabs();
}
