import { until } from './browser.js';

/** Adds a site on loopback, as the popup does. */
export async function addSite({ viewer }, origin) {
  // Firefox gives a page the extension's APIs only some time after its address.
  await until(() => viewer.evaluate(() => Boolean(globalThis.chrome?.storage)));
  await viewer.evaluate(async (site) => {
    await chrome.storage.session.set({ 'asked-site': site });
    await chrome.runtime.sendMessage({ type: 'sites-changed' });
  }, origin);
}
