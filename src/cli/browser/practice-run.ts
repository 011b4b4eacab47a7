import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import { type BrowserSession, viewerTab } from './launch.ts';

const PATIENCE_MS = 30_000;
const POLL_MS = 50;

/** What the viewer's page can ask of the recorded tabs. */
declare const chrome: {
  tabs: {
    query(filter: object): Promise<{ id: number }[]>;
    sendMessage(tabId: number, message: { type: 'backlog' }): Promise<{ events: number } | undefined>;
  };
};

/** Runs in the viewer. The question also makes each page flush its pending events. */
async function noTabHoldsEvents(): Promise<boolean> {
  const tabs = await chrome.tabs.query({});
  const backlogs = tabs.map(({ id }) => chrome.tabs.sendMessage(id, { type: 'backlog' }).catch(() => undefined));
  return (await Promise.all(backlogs)).every((backlog) => !backlog?.events);
}

async function waitFor<Value>(check: () => Promise<Value | undefined>, failure: string): Promise<Value> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(failure);
}

/** Resolves once every event of the open tabs has been stored or rejected. */
export async function tabsAreStored(viewer: Page): Promise<void> {
  await waitFor(() => viewer.evaluate(noTabHoldsEvents), 'The recorded calls were not stored.');
}

/** Presses "Download recording" in the viewer, and gives the path of the saved file. */
async function downloadRecording(viewer: Page, folder: string): Promise<string> {
  await mkdir(folder, { recursive: true });
  const downloadPath = await mkdtemp(path.join(folder, 'download-'));
  try {
    const devtools = await viewer.browser().target().createCDPSession();
    await devtools.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath });
    await viewer.locator('#download-recording').click();
    const savedName = async () => (await readdir(downloadPath)).find((file) => file.endsWith('.json'));
    const name = await waitFor(savedName, 'The viewer did not save the recording.');
    await rename(path.join(downloadPath, name), path.join(folder, name));
    return path.join(folder, name);
  } finally {
    await rm(downloadPath, { recursive: true, force: true });
  }
}

/** Does what a user would: generates on the practice page, then downloads the run from the viewer. */
export async function recordPracticeRun(session: BrowserSession, practiceUrl: string, folder: string): Promise<string> {
  const viewer = await viewerTab(session);
  const page = await session.browser.newPage();
  await page.goto(practiceUrl);
  await page.locator('#generate').click();
  await page.waitForSelector('#phone .sticker img', { timeout: PATIENCE_MS });
  await page.waitForSelector('#ai-stop[hidden]', { timeout: PATIENCE_MS });
  await tabsAreStored(viewer);
  await page.close();
  await viewer.bringToFront();
  await viewer.goto('about:blank');
  await viewer.goto(session.viewerUrl);
  return downloadRecording(viewer, folder);
}
