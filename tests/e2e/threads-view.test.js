import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openPage, startChromium } from '../support/browser.js';
import { scratch } from '../support/files.js';
import { generalFiles, JOBS } from '../support/general-runs.js';
import { scrollsSideways, seriousAxeFindings, setLook } from '../support/looks.js';
import { serve } from '../support/server.js';
import { importFiles, press, saved, seeText, textOf, visit } from '../support/viewer.js';

let session;
let viewer;
let server;
beforeAll(async () => {
  [session, server] = await Promise.all([startChromium(), serve({})]);
  ({ viewer } = session);
  await importFiles(viewer, generalFiles(`${server.url}/picture.png`));
});
afterAll(() => Promise.all([session.close(), server.close()]));

async function show(route, text) {
  await visit(viewer, route);
  await seeText(viewer, text, 'main');
}

const focused = () => viewer.evaluate(() => document.activeElement.className || document.activeElement.textContent);

test('a call leads to its step, stepping keeps the focus, and Back returns to the call', async () => {
  await show('#/run/loop/calls/0', 'API: openai-chat');
  await press(viewer, 'Step 1 of 3 in its thread');
  await seeText(viewer, 'Step 1 of 3', 'main');
  expect(await textOf(viewer, '.step')).toMatch(/Two cities.*Oslo.*Result\s*snow.*Lima.*Result\s*fog/s);

  await viewer.focus('.step summary');
  await viewer.keyboard.press('ArrowRight');
  await seeText(viewer, 'Snow and fog.', '.step');
  expect(await focused()).toBe('stack step');
  await viewer.focus('.steps [aria-current]');
  await viewer.keyboard.press('j');
  await seeText(viewer, 'Welcome.', '.step');
  expect(await focused()).toBe('3');
  expect(await textOf(viewer, '.step')).not.toContain('Two cities');
  await viewer.focus('main .row a.button');
  await viewer.keyboard.press('Enter');
  await seeText(viewer, 'Step 2 of 3', 'main');
  await viewer.keyboard.press('Enter');
  await seeText(viewer, 'Step 1 of 3', 'main');

  await viewer.goBack();
  await seeText(viewer, 'API: openai-chat', 'main');
});

test('a call shows every choice, its usage and its own picture, and loads no address', async () => {
  await show('#/run/odd/calls/0', '100 in (60 cached), 20 out (5 reasoning)');
  expect(await textOf(viewer, 'main')).toMatch(
    /picture\.png · .*not loaded.*Choice 1 of 2.*reasoning.*A grid\..*Choice 2 of 2.*refused\.I will not say\./s,
  );
  await expect.poll(() => viewer.$$eval('main img', (all) => all.map((one) => one.naturalWidth > 0))).toEqual([true]);
  expect(server.received).toEqual([]);
});

test.each(['light', 'dark'])('eight roles have eight colours in %s', async (scheme) => {
  await setLook(viewer, 1280, scheme);
  await show('#/run/many', 'Rhyme');
  const colours = await viewer.$$eval('.lane a', (bars) => bars.map((bar) => getComputedStyle(bar).backgroundColor));
  expect(new Set(colours).size).toBe(JOBS.length);
});

test('a standalone page steps through a thread on a phone', async () => {
  await show('#/run/loop', 'Timeline');
  await press(viewer, 'Standalone page');
  const { content } = await saved(viewer, 'Download page');
  const page = await openPage(session, pathToFileURL(path.join(scratch({ 'page.html': content }), 'page.html')).href);
  await setLook(page, 390, 'dark');
  await press(page, 'Threads');
  await press(page, 'Next →');
  await seeText(page, 'Snow and fog.', '.step');
  expect([await scrollsSideways(page), await seriousAxeFindings(page)]).toEqual([false, []]);
});
