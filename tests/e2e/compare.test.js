import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openPage, startChromium, until } from '../support/browser.js';
import { hasReal, real, scratch } from '../support/files.js';
import { scrollsSideways, seriousAxeFindings, setLook } from '../support/looks.js';
import { chat, fileOf } from '../support/runs.js';
import { needs } from '../support/tags.js';
import { fill, importFiles, press, saved, seeText, textOf, visit } from '../support/viewer.js';

let session;
let viewer;

function file(id, day, kind, reply) {
  const messages = [
    { role: 'system', content: `You are a writer. Write a ${kind} guide. Reply with JSON only.` },
    { role: 'user', content: 'Lisbon' },
  ];
  const call = chat(
    { messages, response_format: { type: 'json_object' } },
    { content: reply },
    { at: Date.UTC(2026, 2, day, 12) },
  );
  return JSON.stringify(fileOf([call], { crewRecorder: { version: 1, id } }));
}

beforeAll(async () => {
  session = await startChromium();
  ({ viewer } = session);
  await importFiles(viewer, {
    'old.json': file('old', 2, 'short', 'Prose.'),
    'new.json': file('new', 6, 'funny', '{"a":1}'),
  });
});
afterAll(() => session.close());

test('runs named newest first are compared from the older, with dates, on a phone', async () => {
  await setLook(viewer, 390, 'dark');
  await visit(viewer, '#/compare/new/old');
  await seeText(viewer, 'The prompt changed.', '.compare-lead');
  expect(await textOf(viewer, '.compare-runs')).toMatch(/older.*Mar \d, 2026.*newer.*Mar \d, 2026/);
  expect([await textOf(viewer, 'del'), await textOf(viewer, 'ins')]).toEqual(['short', 'funny']);
  await seeText(viewer, 'Findings that went away', 'main');
  expect([await scrollsSideways(viewer), await seriousAxeFindings(viewer)]).toEqual([false, []]);
  await press(viewer, 'Swap');
  await seeText(viewer, 'New findings', 'main');
});

test.each([375, 1000])('at %i × 700, the first screen counts the errors and leads to them', async (width) => {
  const isOnScreen = (selector) =>
    viewer.evaluate((one) => {
      const box = document.querySelector(one)?.getBoundingClientRect();
      return Boolean(box && box.bottom > 0 && box.top < innerHeight);
    }, selector);
  await viewer.setViewport({ width, height: 700 });
  await visit(viewer, '#/run/old');
  await until(() => isOnScreen('.finding-count a'));
  await viewer.click('.finding-count a');
  await until(() => isOnScreen('.findings-card'));
});

test('a note on a lost line of run-buy is toured at that line, shown as lost', needs(hasReal), async () => {
  await setLook(viewer, 1280, 'light');
  await importFiles(viewer, { 'run-buy.json': readFileSync(real('recordings', 'run-buy.json')) });
  await seeText(viewer, 'buy', 'h1');
  const id = await viewer.$eval('a[href$="/screenplay"]', ({ hash }) => hash.split('/')[2]);
  await visit(viewer, `#/run/${id}/screenplay`);
  await seeText(viewer, '等我看看', '.screenplay');
  await viewer.$$eval('[data-outcome="lost"] p', (lines) =>
    getSelection().selectAllChildren(lines.find((line) => line.textContent.includes('等我看看'))),
  );
  await (await viewer.waitForSelector('a[href*="notes?quote="]')).evaluate((link) => link.click());
  await fill(viewer, 'Note, in Markdown', 'It was lost');
  await press(viewer, 'Save note');
  await seeText(viewer, 'Passage: Screenplay', '.note-list');
  await press(viewer, 'Standalone page');
  const { content } = await saved(viewer, 'Download page');
  const page = await openPage(
    session,
    `${pathToFileURL(path.join(scratch({ 'page.html': content }), 'page.html'))}#/tour/1`,
  );
  await seeText(page, '等我看看', '[aria-current][data-outcome="lost"]');
  await press(page, 'See it in the full run');
  await seeText(page, 'All lines', 'main');
  await seeText(page, '等我看看', '[aria-current][data-outcome="lost"]');
});
