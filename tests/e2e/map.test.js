// @module-tag slow
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { recordingToJson } from '../../src/formats/recording/write.ts';
import { openPage, startChromium, until } from '../support/browser.js';
import { scratch } from '../support/files.js';
import { scrollsSideways, seriousAxeFindings, setLook } from '../support/looks.js';
import { DRAFTS, LOST, reviewLoop } from '../support/review-loop.js';
import { importFiles, press, saved, seeText, textOf, visit } from '../support/viewer.js';

let session;
let viewer;

beforeAll(async () => {
  session = await startChromium();
  ({ viewer } = session);
  await importFiles(viewer, { 'loop.json': JSON.stringify(recordingToJson(reviewLoop())) });
  await setLook(viewer, 1280, 'light');
});
afterAll(() => session.close());

const textsOf = (page, selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent));

test('an arrow opens what was lost, at an address that outlasts a reload, and a pin leads to its finding', async () => {
  await visit(viewer, '#/run/loop');
  await seeText(viewer, '2 calls · 800 ms240 tokens', '.map-node');
  expect(await textsOf(viewer, '.map-canvas .map-count:not(.map-legend *)')).toEqual(['×2', '×1', '↺ 1']);
  expect(await seriousAxeFindings(viewer)).toEqual([]);

  await press(viewer, 'Author to Printer: 1 hand-off · 1 cut off');
  await seeText(viewer, 'Printer received', 'main');
  await viewer.reload();
  await seeText(viewer, 'Cut off in mid-sentence', 'main');
  expect(await textsOf(viewer, '.handoff-sides del')).toEqual([LOST]);
  await press(viewer, 'Author to Editor: 2 hand-offs');
  await press(viewer, 'Next →');
  await seeText(viewer, DRAFTS[1], '.step');
  await viewer.goBack();
  await seeText(viewer, 'Printer received', 'main');

  await viewer.$eval('.map-node .map-pin', (pin) => pin.click());
  await until(() => viewer.evaluate(() => document.activeElement.textContent.includes('call-failed')));
});

test('selected text is traced from where it first appeared', async () => {
  await visit(viewer, '#/run/loop/calls/2');
  await viewer.evaluate(() => find('a stranger rowed ashore'));
  await seeText(viewer, 'Trace this text', 'main');
  await viewer.keyboard.press('t');
  await seeText(viewer, 'Found in 3 places', 'main');
  expect(await textsOf(viewer, '.trace-places .call-line')).toEqual([
    'Author wrote itCall 2First appeared here',
    'Editor was given itCall 3',
    expect.stringContaining('Printer was given itCall 4'),
  ]);
  expect(await textOf(viewer, 'main')).not.toContain('Trace this text');
});

test('a standalone page lists the map on a phone, and draws it on request', async () => {
  await press(viewer, 'Standalone page');
  const { content } = await saved(viewer, 'Download page');
  const page = await openPage(session, pathToFileURL(path.join(scratch({ 'page.html': content }), 'page.html')).href);
  await setLook(page, 390, 'dark');
  await seeText(page, '↺ Author1 hand-off · loops back', '.map-list');
  await press(page, 'Show as a map');
  await seeText(page, '↺ 1', '.map-canvas');
  expect([await scrollsSideways(page), await seriousAxeFindings(page)]).toEqual([false, []]);
});
