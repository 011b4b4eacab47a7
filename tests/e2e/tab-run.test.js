import { afterAll, beforeAll, expect, test } from 'vitest';
import { closedAfterTest, noticeOn, openPage, settledCalls, startChromium, storedCalls } from '../support/browser.js';
import { openPopup } from '../support/popup.js';
import { fileOf, writer } from '../support/runs.js';
import { appPage, html, serve } from '../support/server.js';
import { importFiles, press, seeText, textOf } from '../support/viewer.js';

let server, session;
beforeAll(async () => {
  server = await serve({ '/chat/completions': () => 'reply', '/': html(appPage()) });
  session = await startChromium();
});
afterAll(() => Promise.all([server.close(), session.close()]));

const ask = (page, body, headers = {}) =>
  page.evaluate(
    async (...sent) => (await post('/v1/chat/completions', sent[0], { headers: sent[1] })).text(),
    body,
    headers,
  );

test('a key that a stored prompt held is masked once a request carries it, also after a reload', async () => {
  const key = 'q7Zx41mTk9vB2wLp';
  const page = closedAfterTest(await openPage(session, server.url));
  await ask(page, `Use ${key} today`);
  await settledCalls(session.viewer, 1);
  await page.reload();
  await ask(page, 'second', { authorization: `Bearer ${key}` });
  await expect.poll(() => storedCalls(session.viewer)).toMatchObject([{ req: 'Use [key] today' }, { req: 'second' }]);
});

test('in a replay the popup names the run that is replayed, not the one that the tab recorded', async () => {
  const { viewer } = session;
  const page = await openPage(session, server.url);
  await ask(page, 'recorded');
  await viewer.bringToFront();
  await importFiles(viewer, { 'run-old.json': JSON.stringify(fileOf([writer('first'), writer('second')])) });
  await press(viewer, 'Replay');
  await press(viewer, 'Replay');
  await expect.poll(() => noticeOn(page)).toContain('REPLAY of');
  const popup = await openPopup(session, page);
  await seeText(popup, 'Replaying');
  expect(await textOf(popup, 'strong')).toContain('topic');
  expect(await textOf(popup)).toContain('2 calls');
});
