// What a browser test needs, in one import.
import { onTestFinished } from 'vitest';
import { startChromium, startFirefox } from './browser-pool.js';
import { failingOnCrash } from './crashed-views.js';
import { SLOW } from './tags.js';

export { tabsAreStored } from '../../src/cli/browser/practice-run.ts';
export * from './launch.js';
export * from './stored.js';
export * from './wait.js';
export { startChromium, startFirefox };

export const hasFirefox = Boolean(process.env.CREW_RECORDER_FIREFOX);

/** For each installed browser: its name, its starter, and the options that keep Firefox out of the quick suite. */
export const BROWSERS = [['Chromium', startChromium, {}], ...(hasFirefox ? [['Firefox', startFirefox, SLOW]] : [])];

export function closedAfterTest(resource) {
  onTestFinished(() => resource.close());
  return resource;
}

export async function openPage({ browser }, url) {
  const page = failingOnCrash(await browser.newPage());
  await page.goto(url);
  return page;
}

/** Chromium's viewer follows every call live. A test that only reads the store saves that work with an idle page. */
export async function idleViewer({ viewer, viewerUrl }) {
  if (viewerUrl) await viewer.goto(new URL('/manifest.json', viewerUrl).href);
}

/** Whether the recorder in the tab at this address is recording, replaying or off. */
export const modeOfTab = (viewer, page) =>
  viewer.evaluate(async (origin) => {
    const ask = ({ id }) => chrome.tabs.sendMessage(id, { type: 'status' }).catch(() => null);
    return (await Promise.all((await chrome.tabs.query({})).map(ask))).find((tab) => tab?.origin === origin)?.mode;
  }, new URL(page.url()).origin);

/** Gives the function that kills Chromium's background worker. */
export async function workerKiller(viewer) {
  const devtools = await viewer.createCDPSession();
  await devtools.send('ServiceWorker.enable');
  return () => devtools.send('ServiceWorker.stopAllWorkers');
}

export const noticeOn = (page) =>
  page.evaluate(() => document.querySelector('crew-recorder-notice')?.shadowRoot.textContent ?? '');
