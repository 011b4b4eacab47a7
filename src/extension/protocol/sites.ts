import browser from 'webextension-polyfill';
import { readSetting, writeSetting } from '../../store/settings.ts';
import { hostOf, isLoopback } from '../../util/urls.ts';
import { store } from '../store.ts';
import type { ToBackground } from './messages.ts';

/** The site that the user last asked to add. It is not recorded until the browser allows its host. */
const ASKED = 'asked-site';

export const askedSite = async (): Promise<string | undefined> =>
  (await browser.storage.session.get(ASKED))[ASKED] as string | undefined;

export const forgetAskedSite = (): Promise<void> => browser.storage.session.remove(ASKED);

/** Firefox's patterns take no port, so the background checks the exact origin itself. */
export const patternOf = (origin: string): string => `${new URL(origin).protocol}//${hostOf(origin)}/*`;

const requestHost = (address: string) => browser.permissions.request({ origins: [patternOf(address)] });

const tellBackground = () => browser.runtime.sendMessage({ type: 'sites-changed' } satisfies ToBackground);

/**
 * Call it straight from a click: browsers ask for a permission only then. The prompt may close the popup at once, so
 * the background adds the site: when the browser allows the host, or when told, where no prompt is needed.
 */
export async function askToAddSite(origin: string): Promise<void> {
  await Promise.all([
    browser.storage.session.set({ [ASKED]: origin }).then(tellBackground),
    isLoopback(hostOf(origin)) || requestHost(origin),
  ]);
}

/**
 * Asks for permission to send calls to a host. Granting it must not also start recording a site that the user refused
 * earlier.
 */
export async function askToCallHost(address: string): Promise<void> {
  await Promise.all([forgetAskedSite(), requestHost(address)]);
}

export async function removeSite(origin: string): Promise<void> {
  const sites = (await readSetting(store, 'sites')).filter((site) => site !== origin);
  await writeSetting(store, 'sites', sites);
  await tellBackground();
  const stillNeeded = isLoopback(hostOf(origin)) || sites.map(patternOf).includes(patternOf(origin));
  if (!stillNeeded) await browser.permissions.remove({ origins: [patternOf(origin)] });
}
