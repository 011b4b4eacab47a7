// @module-tag slow
// These only wait, for longer than an idle background lives, so they do it side by side.
import { test } from 'vitest';
import {
  hasFirefox,
  openPage,
  sleep,
  startChromium,
  startFirefox,
  storedCalls,
  workerKiller,
} from '../support/browser.js';
import { appPage, html, serve } from '../support/server.js';

const REPLY = 'reply'.padEnd(400_000, '.');

async function startSlowCall(startBrowser, { onTestFinished }) {
  const server = await serve({ '/chat/completions': () => sleep(45_000).then(() => REPLY), '/': html(appPage()) });
  onTestFinished(() => server.close());
  const session = await startBrowser();
  onTestFinished(() => session.close());
  const page = await openPage(session, server.url);
  const replied = page.evaluate(async () => void (await (await post('/v1/chat/completions', 'slow')).text()));
  return { page, viewer: session.viewer, replied };
}

const replyIsStored = (viewer, context) =>
  context.expect
    .poll(async () => (await storedCalls(viewer)).map(({ state, req, res }) => [state, req, res === REPLY]))
    .toEqual([['done', 'slow', true]]);

test.concurrent('a reply takes 45 s, and its request is stored meanwhile', async (context) => {
  const { viewer, replied } = await startSlowCall(startChromium, context);
  await context.expect.poll(() => storedCalls(viewer)).toMatchObject([{ state: 'pending', req: 'slow' }]);
  await (await workerKiller(viewer))();
  await replied;
  await replyIsStored(viewer, context);
});

test
  .skipIf(!hasFirefox)
  .concurrent('in Firefox, a reply takes 45 s, and the tab is closed straight after it', async (context) => {
    const { page, viewer, replied } = await startSlowCall(startFirefox, context);
    await replied;
    await page.close({ runBeforeUnload: true });
    await replyIsStored(viewer, context);
  });
