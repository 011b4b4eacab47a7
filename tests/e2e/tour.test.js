// @module-tag slow
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findingsOf } from '../../src/analysis/findings/index.ts';
import { handoffsOf } from '../../src/analysis/handoffs/index.ts';
import { readRun } from '../../src/apps/index.ts';
import { recordingFromJson } from '../../src/formats/recording/read.ts';
import { writeRecording } from '../../src/formats/recording/write.ts';
import { closedAfterTest, hasFirefox, launchPlainFirefox, openPage, startChromium } from '../support/browser.js';
import { cli, scratch } from '../support/files.js';
import { scrollsSideways, seriousAxeFindings, setLook } from '../support/looks.js';
import { dinnerPipeline, pipelineRun } from '../support/pipelines.js';
import { fullRun } from '../support/runs.js';
import { dataOfPage, smallTargets, withNotes } from '../support/standalone.js';
import { needs } from '../support/tags.js';
import { fill, importFiles, press, saved, seeText, textOf, visit } from '../support/viewer.js';

let session;
beforeAll(async () => {
  session = await startChromium();
});
afterAll(() => session.close());

const dinner = pipelineRun(dinnerPipeline());
const chat = readRun(recordingFromJson(fullRun()));
const [{ from, to }] = handoffsOf(dinner);
const [finding] = findingsOf(dinner);
const QUOTE = 'what the pantry has';
const FILES = {
  'dinner.json': writeRecording(
    withNotes(dinner, [
      ['Start **here**.', { kind: 'run' }],
      ['A fault.', { kind: 'finding', finding }],
      ['What arrived.', { kind: 'handoff', from, to }],
      ['These words.', { kind: 'passage', quote: QUOTE, call: from }],
    ]),
  ),
  'chat.json': writeRecording(withNotes(chat, [['One review.', { kind: 'call', call: chat.calls[1] }]])),
};

async function pageOf(...args) {
  const cwd = scratch(FILES);
  const { out } = await cli(['page', ...args, '--out', 'page.html'], { cwd });
  const file = path.join(cwd, 'page.html');
  return { out, file, url: pathToFileURL(file).href };
}

async function onPhone(url) {
  const page = await openPage(session, url);
  await setLook(page, 390, 'light');
  await page.waitForSelector('main');
  return page;
}

test('a student follows the notes of two runs on a phone, explores, and comes back to the same stop', async () => {
  const { out, url } = await pageOf('dinner.json', 'chat.json');
  expect(out).toContain('It publishes 5 notes');
  const page = await onPhone(url);
  const isAt = (place) => seeText(page, place, '.tour-bar');
  const expectFit = async () =>
    expect([await smallTargets(page), await scrollsSideways(page), await seriousAxeFindings(page)]).toEqual([
      [],
      false,
      [],
    ]);
  await seeText(page, 'A guided tour in 5 stops');
  await expectFit();
  await press(page, 'Start the tour');
  const stops = [
    ['Start here.', 'How the roles made it'],
    ['A fault.', finding.what.en],
    ['What arrived.', 'Arrived whole'],
    ['These words.', QUOTE],
    ['One review.', 'What it answered'],
  ];
  for (const [position, [note, subject]] of stops.entries()) {
    await isAt(`${position + 1} of 5`);
    await seeText(page, note, '.tour-note');
    await seeText(page, subject, '.tour-subject');
    await expectFit();
    await press(page, position < 4 ? 'Next' : 'Finish');
  }
  await seeText(page, 'That is the whole tour', 'h1');
  await expectFit();
  await page.goBack();
  await isAt('5 of 5');
  await page.keyboard.press('ArrowLeft');
  await isAt('4 of 5');
  await page.reload();
  await isAt('4 of 5');
  expect(await textOf(page, '.tour-subject mark')).toBe(QUOTE);
  expect(await (await page.$('.tour-subject mark')).isIntersectingViewport()).toBe(true);
  await press(page, 'See it in the full run');
  await isAt('Back to the tour');
  await page.reload();
  await press(page, 'Back to the tour · 4 of 5');
  await seeText(page, 'These words.', '.tour-note');
});

test('on a phone every target of every view is at least 44 px high', async () => {
  const page = await onPhone((await pageOf('dinner.json', 'chat.json')).url);
  for (const id of [1, 2]) {
    await visit(page, `#/run/${id}`);
    const views = await page.$$eval('.run-tabs a', (tabs) => tabs.map(({ hash }) => hash));
    expect(views.length).toBeGreaterThan(4);
    for (const view of [...views, `#/run/${id}/calls/1`, `#/run/${id}/calls/1?raw`]) {
      await visit(page, view);
      expect([view, await smallTargets(page), await scrollsSideways(page)]).toEqual([view, [], false]);
    }
  }
});

test('without its notes a page opens on its run, and one run has no picker', async () => {
  const { out, file, url } = await pageOf('dinner.json', '--no-notes');
  expect(out + (await dataOfPage(readFileSync(file, 'utf8')))).not.toMatch(/publishes|A fault\./);
  const page = await onPhone(url);
  await seeText(page, 'Overview', '.run-tabs');
  expect(await page.$('.picker, .tour-bar')).toBeNull();
});

test('the dialog says how many notes it will publish, and can leave them out', async () => {
  const { viewer } = session;
  await viewer.bringToFront();
  await importFiles(viewer, FILES);
  await visit(viewer, '#/runs');
  await expect.poll(async () => (await viewer.$$('.run-list input')).length).toBe(2);
  for (const box of await viewer.$$('.run-list input')) await box.click();
  for (const isPublished of [true, false]) {
    await press(viewer, 'Standalone page');
    await fill(viewer, 'Publish 5 notes', isPublished);
    const { content } = await saved(viewer, 'Download page');
    expect((await dataOfPage(content.toString())).includes('A fault.')).toBe(isPublished);
  }
});

test('Firefox unpacks a page from its file, with its style', needs(hasFirefox), async () => {
  const browser = closedAfterTest(await launchPlainFirefox());
  const page = await openPage({ browser }, `${(await pageOf('dinner.json')).url}#/tour/4`);
  await seeText(page, QUOTE, '.tour-subject mark');
  expect(await page.$eval('.tour-bar', (bar) => getComputedStyle(bar).position)).toBe('fixed');
});
