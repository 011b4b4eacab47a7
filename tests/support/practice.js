import path from 'node:path';
import { expect } from 'vitest';
import { startPractice } from '../../src/apps/line-chat-maker/practice/server.ts';
import { closedAfterTest, openPage, settledCalls, storedRecordings, storedRuns, until } from './browser.js';
import { ROOT } from './files.js';

/** A practice run stores 13 requests. Its poll and its download ask no model, and so are not counted as calls. */
export const PRACTICE_REQUESTS = 13;
export const PRACTICE_CALLS = 11;

export const servePractice = async (thinkMs) =>
  closedAfterTest(await startPractice(path.join(ROOT, 'dist/practice'), thinkMs));

export async function practiceIsStored(viewer) {
  await settledCalls(viewer, PRACTICE_REQUESTS);
  await until(async () =>
    (await storedRecordings(viewer)).some(({ pageHtml }) => pageHtml?.includes('data:image/webp')),
  );
  return (await storedRuns(viewer)).at(-1).id;
}

export async function recordPractice(session) {
  const page = await openPage(session, (await servePractice()).url);
  await page.click('#generate');
  const id = await practiceIsStored(session.viewer);
  // Its actions follow one another with no pause, and must still be one run.
  expect((await storedRuns(session.viewer)).at(-1).calls).toBe(PRACTICE_CALLS);
  return { page, id };
}
