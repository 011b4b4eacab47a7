// @module-tag slow
import { expect, test } from 'vitest';
import {
  closedAfterTest,
  launchChromium,
  modeOfTab,
  openPage,
  settledCalls,
  sleep,
  startChromium,
  storedCalls,
  storedRuns,
  tabsAreStored,
} from '../support/browser.js';
import { allowHost, openPopup } from '../support/popup.js';
import { appPage, html, serve } from '../support/server.js';
import { fill, press, seeText, textOf, visit } from '../support/viewer.js';

const STREAM =
  ': hello\n\ndata: {"choices":[{"delta":{"content":"晚"}}]}\n\ndata: {"choices":[{"delta":{"content":"安"}}]}\n\ndata: [DONE]\n\n';

async function start() {
  const server = closedAfterTest(
    await serve({
      '/chat/completions': async (response, { url }) => {
        response.write(STREAM.slice(0, 30));
        await sleep(url.includes('slow') ? 3000 : 20);
        return STREAM.slice(30);
      },
      ':generateContent': () => JSON.stringify({ candidates: [{ content: { parts: [{ text: 'from Gemini' }] } }] }),
      '/own': html('<title>My pipeline</title>'),
      '/': html(appPage()),
    }),
  );
  const session = closedAfterTest(await startChromium());
  return { server, session, viewer: session.viewer };
}

const ask = (page, system, path = '/v1/chat/completions') =>
  page.evaluate(
    async (content, url) => {
      const body = {
        model: 'm',
        messages: [{ role: 'system', content }],
        systemInstruction: { parts: [{ text: content }] },
      };
      await (await fetch(url, { method: 'POST', body: JSON.stringify(body) })).text();
    },
    system,
    path,
  );

async function badgeOf(viewer, page) {
  await page.bringToFront();
  return viewer.evaluate(async () =>
    chrome.action.getBadgeText({ tabId: (await chrome.tabs.query({ active: true }))[0].id }),
  );
}

test('the badge counts the calls, and the popup pauses, resumes and leads to the run', async () => {
  const { server, session, viewer } = await start();
  const page = await openPage(session, server.url);
  await expect.poll(() => badgeOf(viewer, page)).toBe('REC');
  await ask(page, 'one');
  const underWay = ask(page, 'begun before the pause', '/v1/chat/completions?slow');
  await expect.poll(() => badgeOf(viewer, page)).toBe('2');

  const popup = await openPopup(session, page);
  await seeText(popup, '2 calls');
  await press(popup, 'Pause recording');
  await seeText(popup, 'Paused');
  await expect
    .poll(() =>
      viewer.evaluate(async () =>
        chrome.action.getBadgeText({ tabId: (await chrome.tabs.query({ active: true }))[0].id }),
      ),
    )
    .toBe('II');
  await ask(page, 'while paused');
  await underWay;
  await press(popup, 'Resume recording');
  await seeText(popup, 'Recording this tab');
  await expect.poll(() => modeOfTab(viewer, page)).toBe('record');
  await ask(page, 'three');
  const calls = await settledCalls(viewer, 3);
  expect(calls.map(({ state, req }) => `${state} ${JSON.parse(req).messages[0].content}`)).toEqual([
    'done one',
    'done begun before the pause',
    'done three',
  ]);

  void press(popup, 'Open the viewer').catch(() => {});
  await session.browser.waitForTarget((target) => target.url().endsWith(`#/run/${calls[0].runId}`));
});

test('the popup names and opens the run that the tab last added to, though another is newer', async () => {
  const { server, session, viewer } = await start();
  const page = await openPage(session, server.url);
  const perform = (opening, topic, draft) =>
    page.evaluate(
      (row, typed, id) => {
        byId('ai-prompt').value = typed;
        currentId = id;
        return act(row, async () => (await post('/v1/chat/completions')).text());
      },
      opening,
      topic,
      draft,
    );
  await perform('劇本強化:The cat', 'The cat', 'earlier');
  await perform('劇本強化:The dog', 'The dog', 'later');
  await perform('微調:shorter', 'shorter', 'earlier');
  const [first, second, tuning] = await settledCalls(viewer, 3);
  expect([second.runId === first.runId, tuning.runId === first.runId]).toEqual([false, true]);

  const popup = await openPopup(session, page);
  await seeText(popup, '2 calls');
  expect(await textOf(popup, 'strong')).toBe('The cat');
  void press(popup, 'Open the viewer').catch(() => {});
  await session.browser.waitForTarget((target) => target.url().endsWith(`#/run/${first.runId}`));
});

test('another site is recorded only once added, in roles that the user can name, until it is taken back', async () => {
  const { server, session, viewer } = await start();
  const page = await openPage(session, `http://pipeline.test:${server.port}/own`);
  await ask(page, 'before it is added');
  await allowHost(session, 'http://pipeline.test/*');
  const popup = await openPopup(session, page);
  await popup.locator('::-p-text(Record this site too)').click();
  await seeText(popup, 'Reload this page');
  await expect
    .poll(() => viewer.evaluate(async () => (await chrome.scripting.getRegisteredContentScripts()).length))
    .toBe(2);
  await page.reload();
  for (const system of ['You plan', 'You check', 'You plan']) await ask(page, system);
  await ask(page, 'You draw', '/v1beta/models/g:generateContent');
  // Only the app's picture jobs are kept.
  await page.evaluate(async () => (await fetch('/images/jobs', { method: 'POST', body: '{"prompt":"a"}' })).text());
  const sibling = closedAfterTest(await serve({ '/': html('') }));
  await ask(await openPage(session, `http://pipeline.test:${sibling.port}/`), 'another origin on the same host');
  expect(await settledCalls(viewer, 4)).toHaveLength(4);

  const [{ id, topic }] = await storedRuns(viewer);
  expect(topic).toBe('My pipeline');
  await visit(viewer, `#/run/${id}/calls`);
  await seeText(viewer, 'from Gemini');
  expect(await viewer.$$eval('main .card h2', (titles) => titles.map(({ textContent }) => textContent))).toEqual([
    'You plan',
    'You check',
    'You draw',
  ]);
  expect(await textOf(viewer, 'main')).toContain('晚安');
  expect(await textOf(viewer, 'main')).not.toMatch(/Publish|Critic/);
  await fill(viewer, 'Name this role', 'Planner');
  await seeText(viewer, 'Planner', 'main .card h2');

  await visit(viewer, '#/storage');
  await press(viewer, 'Stop recording');
  await expect
    .poll(() =>
      viewer.evaluate(async () =>
        (await chrome.permissions.getAll()).origins.filter((origin) => origin.includes('pipeline')),
      ),
    )
    .toEqual([]);
  await ask(page, 'after it is taken back');
  await tabsAreStored(viewer);
  expect(await storedCalls(viewer)).toHaveLength(4);
});

test('a new profile shows the button on the toolbar', async () => {
  const { viewer } = closedAfterTest(await launchChromium());
  expect(await viewer.evaluate(() => chrome.action.getUserSettings())).toEqual({ isOnToolbar: true });
});
