import { openPage } from './browser.js';

/** Clicks the toolbar button while `page` is the active tab. */
export async function openPopup({ browser }, page) {
  await page.bringToFront();
  const [extension] = (await browser.extensions()).values();
  await page.triggerExtensionAction(extension);
  return (await browser.waitForTarget((target) => target.url().endsWith('popup/index.html'))).asPage();
}

/** A browser with no screen cannot show its permission prompt, so this gives the answer beforehand in its settings. */
export async function allowHost(session, pattern) {
  const settings = await openPage(session, 'chrome://extensions');
  await settings.evaluate(
    (id, host) => chrome.developerPrivate.addHostPermission(id, host),
    new URL(session.viewerUrl).host,
    pattern,
  );
  await settings.close();
}
