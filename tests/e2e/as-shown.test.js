// @module-tag slow
// One browser for all: each test works on runs and benches of its own.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openDiskSite } from '../../src/apps/line-chat-maker/cli/disk-site.ts';
import { applyShownPlan } from '../../src/apps/line-chat-maker/publishing/site.ts';
import { planSiteBench } from '../../src/apps/line-chat-maker/publishing/site-bench.ts';
import { newBench } from '../../src/experiments/bench.ts';
import { closedAfterTest, openPage, startChromium } from '../support/browser.js';
import { planAt } from '../support/experiments.js';
import { copyOfSite, SITE_DIR, SITE_FILES, scratch } from '../support/files.js';
import { scrollsSideways, seriousAxeFindings, setLook } from '../support/looks.js';
import { completion, executor, fileOf } from '../support/runs.js';
import { serve } from '../support/server.js';
import { needs } from '../support/tags.js';
import {
  fill,
  importFiles,
  offeredFolder,
  offerFolder,
  press,
  saved,
  seeText,
  textOf,
  visit,
} from '../support/viewer.js';

let session;
let viewer;
beforeAll(async () => {
  session = await startChromium();
  ({ viewer } = session);
});
afterAll(() => session?.close());

const valuesOf = (selector) => viewer.$$eval(selector, (all) => all.map(({ value }) => value));

async function openRun(id, rec, more) {
  await importFiles(viewer, {
    [`${id}.json`]: JSON.stringify(fileOf(rec, { crewRecorder: { version: 1, id, name: id, ...more } })),
  });
  await visit(viewer, `#/run/${id}`);
}

async function expectUsable(name) {
  await setLook(viewer, 390, 'dark');
  expect([await scrollsSideways(viewer), await seriousAxeFindings(viewer)], name).toEqual([false, []]);
  await setLook(viewer, 1280, 'light');
}

const chatOf = (text) => ({ messages: [{ type: 'msg', text }] });
const afterPrivateChat = (text) =>
  executor([['apply_script', chatOf(text)]], { script: chatOf('a <b>private</b> line') });

test('Publish shows an earlier chat, and takes over the lock that a killed command left', async () => {
  const lock = 'data/crew-recorder-lock-of-a-command';
  await openRun('carrying', afterPrivateChat('new'));
  await offerFolder(viewer, { ...SITE_FILES, [lock]: '0' });
  for (const button of ['Publish', 'Choose folder']) await press(viewer, button);
  await seeText(viewer, 'a <b>private</b> line', 'dialog');
  await expectUsable('publish');
  await press(viewer, 'Publish');
  await seeText(viewer, 'Published.');
  const files = Object.keys(await offeredFolder(viewer));
  expect([files.includes('record/run-carrying.json'), files.filter((file) => file.includes('lock'))]).toEqual([
    true,
    [],
  ]);
});

test('the standalone page has the label that its dialog shows, and shows an earlier chat first', async () => {
  await openRun('listed', afterPrivateChat('other'), { published: { label: 'On the site', why: 'Look here' } });
  await press(viewer, 'Standalone page');
  await seeText(viewer, 'a <b>private</b> line', 'dialog');
  expect(await valuesOf('dialog section :is(input, textarea)')).toEqual(['On the site', 'Look here']);
  await expectUsable('page');
  const file = path.join(scratch({ 'page.html': (await saved(viewer, 'Download page')).content }), 'page.html');
  const page = closedAfterTest(await openPage(session, pathToFileURL(file).href));
  await seeText(page, 'Look here', 'main');
  expect(await page.title()).toContain('On the site');
});

test('a bench says that it waits, that it runs in another tab, and that it was cut off', async () => {
  const judge = closedAfterTest(await serve({ '/': () => undefined }));
  const bench = newBench(planAt(judge.url));
  await importFiles(viewer, { 'bench.json': JSON.stringify(bench) });
  await visit(viewer, `#/bench/${bench.id}`);
  for (const button of ['Resume', 'Begin']) await press(viewer, button);
  await seeText(viewer, 'Waiting for the provider to answer 2 calls');
  const second = closedAfterTest(await openPage(session, viewer.url()));
  await seeText(second, 'It is running in another tab');
  expect(await textOf(second, 'main')).not.toMatch(/Resume|cut off/);
  await viewer.reload();
  for (const tab of [second, viewer]) await seeText(tab, 'The bench stopped when its tab was closed or reloaded');
});

test('messages are added and removed in Try a fix, sent so, and can be edited again', async () => {
  const provider = closedAfterTest(await serve({ '/': () => completion({ content: 'done' }) }));
  await openRun('edited', executor([['get_script', {}]]));
  await visit(viewer, '#/run/edited/try/1');
  for (const button of ['Remove with the tool call', 'Add a message below']) await press(viewer, button);
  await seeText(viewer, 'Write the new message, or remove it.');
  await fill(viewer, 'New message', 'Be brief.');
  await fill(viewer, 'Times to send each version', '1');
  await expectUsable('editor');
  await press(viewer, 'Send both');
  await fill(viewer, 'Base address', provider.url);
  await press(viewer, 'Begin');
  await seeText(viewer, '2 of 2 replies');
  expect(
    provider.received
      .map(({ body }) =>
        JSON.parse(body)
          .messages.map(({ role }) => role)
          .join(),
      )
      .sort(),
  ).toEqual(['system,user,assistant,tool', 'system,user,user']);
  await press(viewer, 'Edit again');
  await seeText(viewer, 'Put back');
  expect(await valuesOf('main textarea')).toContain('Be brief.');
});

test('the site’s own page shows the bench’s reading, as text', needs(SITE_DIR), async () => {
  const folder = copyOfSite();
  const six = { arc: 9, voice: 8, form: 8, pacing: 8, real: 8, share: 8 };
  const types = { '.html': 'text/html; charset=utf-8', '.js': 'text/javascript; charset=utf-8' };
  const server = closedAfterTest(
    await serve({
      '/': (response, { url }) => {
        const file = path.join(folder, url.split('?')[0]);
        response.setHeader('content-type', types[path.extname(file)] ?? 'application/octet-stream');
        return readFile(file).catch(() => '');
      },
    }),
  );
  const page = closedAfterTest(await session.browser.newPage());
  await page.setCacheEnabled(false);
  await page.setRequestInterception(true);
  page.on('request', (request) => (request.url().startsWith(server.url) ? request.continue() : request.abort()));
  for (const [passWhen, written, shown] of [
    ['total>=56', { scores: six, total: 49, pass: true }, /退件\s49\/60.*情境合理–傳播力8/s],
    ['pass', { total: '<u>low</u>', pass: false }, /退件\s<u>low<\/u>\/60/],
    ['pass', { pass: true }, /通過\s–\/60/],
  ]) {
    const trials = [{ prompt: 0, case: 0, repeat: 0, ms: 1, text: JSON.stringify(written), error: null }];
    const bench = { ...newBench(planAt('', { passWhen })), trials };
    await applyShownPlan(await planSiteBench(await openDiskSite(folder), bench, 0));
    await page.goto(`${server.url}/index.html`);
    await press(page, '判它通過');
    expect(await textOf(page, '#criticGame .reveal')).toMatch(shown);
    expect(await textOf(page, '#criticGame .reveal')).not.toContain('undefined');
  }
});
