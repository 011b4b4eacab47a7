/** Clicks the toolbar button while `page` is the active tab. */
export async function openPopup({ browser, viewerUrl }, page) {
  await page.bringToFront();
  const extension = (await browser.extensions()).get(new URL(viewerUrl).host);
  await page.triggerExtensionAction(extension);
  return (await browser.waitForTarget((target) => target.url().endsWith('popup/index.html'))).asPage();
}

/** A browser with no screen cannot show its permission prompt, so this gives the answer beforehand in its settings. */
export async function allowHost(session, pattern) {
  const settings = await session.browser.newPage();
  // The page's own interface is not needed, and takes most of the time.
  await settings.setJavaScriptEnabled(false);
  await settings.goto('chrome://extensions');
  await settings.evaluate(
    (id, host) => chrome.developerPrivate.addHostPermission(id, host),
    new URL(session.viewerUrl).host,
    pattern,
  );
  await settings.close();
}
