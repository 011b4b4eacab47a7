import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser } from 'puppeteer-core';
import { explain } from '../../util/text.ts';
import { warn } from '../output.ts';

/** The browser APIs that are called on the extensions page and on the extension's own pages. */
declare const chrome: {
  runtime: { sendMessage(message: object): Promise<unknown> };
  management: { setEnabled(id: string, enabled: boolean): Promise<void> };
  developerPrivate: {
    updateProfileConfiguration(update: { inDeveloperMode: boolean }): Promise<void>;
    getProfileConfiguration(): Promise<{ inDeveloperMode: boolean }>;
    reload(id: string, options: object): Promise<{ error: string } | undefined>;
  };
};

/** Runs in the extensions page, and returns the error message if it fails. */
async function reloadAsDeveloper(id: string): Promise<string | undefined> {
  const { developerPrivate, management } = chrome;
  await developerPrivate.updateProfileConfiguration({ inDeveloperMode: true });
  // Without developer mode, a reload would switch the extension off.
  if (!(await developerPrivate.getProfileConfiguration()).inDeveloperMode) return 'developer mode is not allowed';
  // The profile remembers that the extension was switched off, and the reload would then never finish.
  await management.setEnabled(id, true);
  // With `populateErrorForUnpacked`, the answer waits until the extension is back.
  return (await developerPrivate.reload(id, { failQuietly: true, populateErrorForUnpacked: true }))?.error;
}

const TRIES = 3;
/** Each try waits this much longer for the background than the one before. */
const ANSWER_MS = 10_000;

/** On a busy machine the browser can fail to register the background, which would then store nothing. */
async function backgroundAnswers(browser: Browser, id: string, patienceMs: number): Promise<boolean> {
  const page = await browser.newPage();
  try {
    await page.goto(`chrome-extension://${id}/manifest.json`);
    const answer = page.evaluate(() => chrome.runtime.sendMessage({ type: 'sites-changed' })).then(() => true);
    return await Promise.race([answer, sleep(patienceMs, false, { ref: false })]);
  } catch {
    return false;
  } finally {
    await page.close();
  }
}

/**
 * Loads the extension as it now is on disk, and gives its id. That goes over the pipe, because Chrome ignores
 * `--load-extension`. At its next start the browser would drop the permissions of one loaded that way, and so the added
 * sites. A reload makes it an ordinary unpacked extension.
 */
export async function installPermanently(browser: Browser, extension: string): Promise<string> {
  const settings = await browser.newPage();
  // The page's own interface is not needed, and takes most of the time.
  await settings.setJavaScriptEnabled(false);
  await settings.goto('chrome://extensions');
  let cause = '';
  for (let tries = 1; tries <= TRIES; tries++) {
    try {
      const id = await browser.installExtension(extension);
      // A busy browser may not list the extension yet, and this then fails.
      const refusal = await settings.evaluate(reloadAsDeveloper, id);
      if (!(await backgroundAnswers(browser, id, tries * ANSWER_MS))) throw new Error('its background does not answer');
      if (refusal) warn(`Warning: this browser will forget the sites that you add when it closes: ${refusal}.`);
      await settings.close();
      return id;
    } catch (error) {
      if (!browser.connected) throw error;
      cause = explain(error).en.split('\n')[0]?.replace(/\.$/, '') ?? '';
    }
  }
  throw new Error(
    `The extension did not start in ${TRIES} tries, so nothing would be recorded: ${cause}. Start again when the machine is less busy, or name another browser with --browser.`,
  );
}
