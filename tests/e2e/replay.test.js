import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  BROWSERS,
  closedAfterTest,
  noticeOn,
  openPage,
  settledCalls,
  startChromium,
  storedRecordings,
  storedRuns,
  tabsAreStored,
  until,
} from '../support/browser.js';
import { hasCheckouts, real } from '../support/files.js';
import { recordPractice, servePractice } from '../support/practice.js';
import { act, idle, picturesIn, scriptOf, startRealApp } from '../support/real-app.js';
import { fileOf, writer } from '../support/runs.js';
import { appPage, html, serve } from '../support/server.js';
import { needs, SLOW } from '../support/tags.js';
import { downloadRun, fill, giveFiles, importFiles, press, seeText, visit } from '../support/viewer.js';

const END_REPLAY = 'crew-recorder-notice >>> button:last-child';

const activeBadge = (viewer) =>
  viewer.evaluate(async () => chrome.action.getBadgeText({ tabId: (await chrome.tabs.query({ active: true }))[0].id }));

async function replay(viewer, page, pace = 'at-once') {
  await press(viewer, 'Replay');
  await fill(viewer, 'Speed', pace);
  await press(viewer, 'Replay');
  await expect.poll(() => noticeOn(page)).toMatch(/REPLAY of.*1 of \d/);
}

test('a replay is confined to its tab, outlasts a reload, shows differences, never falls through, and ends with one click', async () => {
  const early = `if (location.search) window.early = fetch('/v1/chat/completions', { method: 'POST', body: ${JSON.stringify(writer('').req)} }).then((reply) => reply.text())`;
  const server = closedAfterTest(
    await serve({ '/chat/completions': () => 'from the network', '/': html(`${appPage()}<script>${early}</script>`) }),
  );
  const session = closedAfterTest(await startChromium());
  const { viewer } = session;
  const page = await openPage(session, server.url);
  await viewer.bringToFront();
  await importFiles(viewer, {
    'run-old.json': JSON.stringify(fileOf([writer('first', { ms: 700 }), writer('second')])),
  });
  await replay(viewer, page, 'recorded');
  await expect.poll(() => activeBadge(viewer)).toBe('PLAY');
  await expect.poll(() => page.$eval('#ai-prompt', ({ value }) => value)).toBe('topic');

  const ask = (tab, body = writer('').req) =>
    tab.evaluate(async (text) => (await post('/v1/chat/completions', text)).text(), body);
  const began = Date.now();
  expect(await ask(page, writer('').req.replace('topic', 'a new topic'))).toBe(writer('first').res);
  expect(Date.now() - began).toBeGreaterThanOrEqual(700);
  await seeText(viewer, 'Requests that differ1', 'main');
  await seeText(viewer, 'a new', 'main .diff ins');
  await page.goto(`${server.url}/?early`);
  expect(await page.evaluate('early')).toBe(writer('second').res);
  expect(await ask(page)).toContain('no reply left for the writer');
  expect(await noticeOn(page)).toContain('A call was refused');
  expect(server.received.filter(({ method }) => method === 'POST')).toEqual([]);
  expect(await storedRuns(viewer)).toHaveLength(1);

  expect(await ask(await openPage(session, server.url))).toBe('from the network');
  await page.bringToFront();
  await page.click(END_REPLAY);
  // The tab records again, and the call that the other tab made is not counted as its own.
  await expect.poll(() => activeBadge(viewer)).toBe('REC');
  expect([await noticeOn(page), await ask(page), await page.evaluate('sessionStorage.length')]).toEqual([
    '',
    'from the network',
    0,
  ]);
  await settledCalls(viewer, 4);
});

test('a reply that arrives in the middle of a click on "End replay" takes neither the click nor the focus', async () => {
  const server = closedAfterTest(await serve({ '/': html(appPage()) }));
  const session = closedAfterTest(await startChromium());
  const { viewer } = session;
  const page = await openPage(session, server.url);
  await viewer.bringToFront();
  await importFiles(viewer, { 'run-old.json': JSON.stringify(fileOf([writer('first')])) });
  await replay(viewer, page);
  await page.bringToFront();
  const end = await page.$(END_REPLAY);
  const place = await end.boundingBox();
  await end.hover();
  await page.mouse.down();
  const differing = writer('').req.replace('topic', 'a new topic');
  await page.evaluate(async (text) => (await post('/v1/chat/completions', text)).text(), differing);
  expect(await noticeOn(page)).toContain('Requests that differ: 1');
  expect([await end.boundingBox(), await end.evaluate((button) => button.matches(':focus'))]).toEqual([place, true]);
  await page.mouse.up();
  await expect.poll(() => noticeOn(page)).toBe('');
});

test.each(BROWSERS)(
  'in %s a run with no embed gains one from its replay, pictures included',
  SLOW,
  async (_, start) => {
    const session = closedAfterTest(await start());
    const { viewer } = session;
    const recorded = await recordPractice(session);
    const { crewRecorder: _added, ...old } = await downloadRun(viewer, recorded.id);
    await recorded.page.close();
    await importFiles(viewer, { 'run-old.json': JSON.stringify(old) });
    await seeText(viewer, 'old', 'h1');
    const server = await servePractice();
    const page = await openPage(session, server.url);
    server.close();
    await replay(viewer, page);
    await page.evaluate(() => document.getElementById('generate').click());
    await expect.poll(() => noticeOn(page)).toContain('Replies given: 13');
    const { id } = (await storedRuns(viewer)).find(({ name }) => name === 'old');
    await until(async () =>
      (await storedRecordings(viewer)).some((one) => one.id === id && one.pageHtml?.includes('data:image/webp')),
    );
    expect([await noticeOn(page), (await storedRuns(viewer)).length]).toEqual([
      expect.not.stringContaining('differ'),
      2,
    ]);
  },
);

test(
  'run-buy with its picture replays in the real app to 40 messages and 6 pictures, with no AI request reaching the server',
  needs(hasCheckouts),
  async () => {
    const { world, app, viewer } = await startRealApp();
    await viewer.bringToFront();
    await importFiles(viewer, { 'run-buy.json': readFileSync(real('recordings', 'run-buy.json')) });
    await press(viewer, 'Pictures');
    await giveFiles(viewer, 'Supply the picture', { 'grid.png': readFileSync(real('grid-buy.png')) });
    await seeText(viewer, 'Supplied afterwards');
    const [{ id }] = await storedRuns(viewer);
    world.served.length = 0;
    await replay(viewer, app);
    await expect.poll(() => app.$eval('#ai-prompt', ({ value }) => value)).toBe(world.topic);
    for (const [done, button] of ['#ai-enhance', '#ai-run', '#ai-images'].entries()) {
      await expect.poll(() => noticeOn(app)).toContain(`${done + 1} of 3`);
      await act(app, button);
    }
    const script = await scriptOf(app);
    expect([script.messages.length, picturesIn(script), world.served]).toEqual([40, 6, []]);
    await tabsAreStored(viewer);
    expect((await downloadRun(viewer, id)).crewRecorder.embed).toContain(script.people[0].avatar);
    expect(await storedRuns(viewer)).toHaveLength(1);

    await visit(viewer, `#/run/${id}`);
    await replay(viewer, app, 'recorded');
    await expect.poll(() => noticeOn(app)).toContain('Replies given: 0');
    await app.click('#ai-enhance');
    await app.click(END_REPLAY);
    await idle(app);
    await tabsAreStored(viewer);
    expect([world.served.filter(({ path }) => path !== '/quota'), (await storedRuns(viewer)).length]).toEqual([[], 1]);
  },
);
