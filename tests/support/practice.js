import { once } from 'node:events';
import { createServer, request } from 'node:http';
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

/** The practice page behind a relay, which holds every POST until `release` is called. */
export async function serveHeldPractice() {
  const { url } = await servePractice();
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const relay = createServer(async (incoming, response) => {
    const { method, headers } = incoming;
    if (method === 'POST') await released;
    const passOn = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    incoming.pipe(
      request(new URL(incoming.url, url), { method, headers }, passOn).on('error', () => response.destroy()),
    );
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  closedAfterTest({ close: () => relay.close().closeAllConnections() });
  return { url: `http://127.0.0.1:${relay.address().port}/`, release };
}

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
