import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import { type Session, viewerTab } from './launch.ts';

const PATIENCE_MS = 30_000;

/** Presses "Download recording" in the viewer, and gives the path of the saved file. */
export async function downloadRecording(viewer: Page, folder: string): Promise<string> {
  await mkdir(folder, { recursive: true });
  const downloadPath = await mkdtemp(path.join(folder, 'download-'));
  try {
    const devtools = await viewer.browser().target().createCDPSession();
    await devtools.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath });
    await viewer.locator('#download-recording').click();
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(50)) {
      const name = (await readdir(downloadPath)).find((file) => file.endsWith('.json'));
      if (!name) continue;
      await rename(path.join(downloadPath, name), path.join(folder, name));
      return path.join(folder, name);
    }
    throw new Error('The viewer did not save the recording.');
  } finally {
    await rm(downloadPath, { recursive: true, force: true });
  }
}

/** Does what a user would: generates on the practice page, then downloads the run from the viewer. */
export async function recordPracticeRun(session: Session, practiceUrl: string, folder: string): Promise<string> {
  const viewer = await viewerTab(session);
  const page = await session.browser.newPage();
  await page.goto(practiceUrl);
  await page.locator('#generate').click();
  await page.waitForSelector('#phone .sticker img', { timeout: PATIENCE_MS });
  // The last events are stored a moment after the page has drawn them.
  await sleep(1500);
  await page.close();
  await viewer.bringToFront();
  await viewer.goto('about:blank');
  await viewer.goto(session.viewerUrl);
  return downloadRecording(viewer, folder);
}
