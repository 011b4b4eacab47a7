// @module-tag slow
// Finding one's way: Back and a reload keep the place and what was typed, keys move, and long lists draw a window.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startChromium, storedRuns, until } from '../support/browser.js';
import { seriousAxeFindings } from '../support/looks.js';
import { chat, executor, fileOf, texts } from '../support/runs.js';
import { fill, giveFiles, importFiles, press, seeText, textOf, visit } from '../support/viewer.js';

const asked = (system, words, at) =>
  chat(
    {
      messages: [
        { role: 'system', content: system },
        { role: 'user', content: words },
      ],
    },
    { content: `About ${words}` },
    { at },
  );
const runFile = (id, rec) => [
  `${id}.json`,
  JSON.stringify(fileOf(rec, { crewRecorder: { version: 1, id, name: id } })),
];
const numbers = (length) => Array.from({ length }, (_, number) => number);
const PRESET = {
  people: [{ id: 'p1', name: 'Old friend' }],
  messages: texts(21, 500).map((one) => ({ ...one, side: 'left', personId: 'p1' })),
};
const FILES = Object.fromEntries([
  ...numbers(80).map((number) =>
    runFile(`pet${number}`, [asked('You feed pets.', `woof ${number}`, 1e12 + number * 1e6)]),
  ),
  runFile(
    'long',
    numbers(600).map((number) =>
      asked(number % 2 ? 'You check sums.' : 'Write short poems.', `n${number}`, 9e11 + number * 1e3),
    ),
  ),
  runFile(
    'built',
    executor(
      [
        ['apply_script', { people: [{ id: 'p1', name: 'New friend' }], messages: texts(3) }],
        ['append_messages', { messages: texts(30, 3) }],
        ['append_messages', { messages: texts(30, 33) }],
      ],
      { script: PRESET },
    ),
  ),
]);

let session;
let viewer;
beforeAll(async () => {
  session = await startChromium();
  ({ viewer } = session);
  await viewer.setViewport({ width: 1280, height: 800 });
  await importFiles(viewer, FILES);
  // A row grows when its summary arrives, which would move the list under a test. A search makes every summary.
  await visit(viewer, '#/runs?q=anything');
  await until(async () => (await storedRuns(viewer)).every(({ summary }) => summary), 90_000);
});
afterAll(() => session.close());

const see = (read) => expect.poll(() => viewer.evaluate(read));
const FOCUSED = 'document.activeElement.textContent.trim()';
const countOf = (selector) => `document.querySelectorAll('${selector}').length`;
async function keys(...names) {
  for (const name of names) await viewer.keyboard.press(name);
}

/** The scroll, the rows on screen and the ticks. */
const listAsSeen = () => ({
  top: Math.round(scrollY),
  chosen: document.querySelector('.chosen-runs span')?.textContent,
  rows: [...document.querySelectorAll('.run-list strong')]
    .filter((row) => row.getBoundingClientRect().top > 0 && row.getBoundingClientRect().top < innerHeight)
    .map((row) => row.textContent),
});

test('a searched list is as it was left after Back, a reload and Undo, and a run starts at its heading', async () => {
  await visit(viewer, '#/runs?q=woof');
  await seeText(viewer, '80 runs found in 82');
  expect(await viewer.evaluate(countOf('.run-list a'))).toBeLessThan(30);
  await keys('j', 'End', 'ArrowUp', 'k', ...Array(12).fill('k'));
  await see(FOCUSED).toBe('pet14');
  await viewer.click('.run-list input[aria-label=pet12]');
  await seeText(viewer, '1 selected');
  const left = await viewer.evaluate(listAsSeen);
  expect(left.top).toBeGreaterThan(3000);

  await keys('j', 'Enter');
  await seeText(viewer, 'pet11', 'h1');
  await see('scrollY').toBe(0);
  await viewer.evaluate('history.back()');
  await see(listAsSeen).toEqual(left);
  await see(FOCUSED).toBe('pet11');
  await viewer.reload();
  await see(listAsSeen).toEqual(left);

  await press(viewer, 'Delete');
  await viewer.waitForSelector('dialog[open]');
  await press(viewer, 'Delete');
  await seeText(viewer, '79 runs found in 81');
  await press(viewer, 'Undo');
  await see(listAsSeen).toEqual(left);
});

test('the whole library is reached by scrolling, and a run opened from its foot has the focus on its heading', async () => {
  await visit(viewer, '#/runs');
  await see(() => {
    scrollTo(0, document.body.scrollHeight);
    return document.querySelector('.run-list')?.textContent;
  }).toContain('long');
  await viewer.click('.run-list a[href="#/run/pet0"]');
  await see('[scrollY, document.activeElement.tagName]').toEqual([0, 'H1']);
  await keys('/');
  await see('[location.hash, document.activeElement.type]').toEqual(['#/runs', 'search']);
  await viewer.keyboard.type('j?[');
  await see('[document.activeElement.value, document.querySelector("dialog")]').toEqual(['j?[', null]);
});

test('600 calls draw a window that keys cross, and the filter and a typed name outlast a reload', async () => {
  await visit(viewer, '#/run/long/calls');
  await seeText(viewer, '600 calls');
  expect(await viewer.evaluate(countOf('.call-rows a'))).toBeLessThan(40);
  await keys('j', 'End', 'ArrowUp');
  await see(FOCUSED).toBe('Call 598');
  await see('document.activeElement.closest("li").ariaSetSize').toBe('600');
  expect(await seriousAxeFindings(viewer)).toEqual([]);
  await keys('Enter');
  await viewer.waitForSelector('.pane');
  await keys('k', 'k');
  await seeText(viewer, 'Call 596', '.call-rows [aria-current]');
  await keys('Escape');
  await see('location.hash').toBe('#/run/long/calls');

  await viewer.select('.calls select', await viewer.$eval('.calls option:last-child', ({ value }) => value));
  await seeText(viewer, '300 calls');
  await viewer.type('.calls .card input', 'Check');
  await viewer.evaluate('document.querySelector(".call-box").scrollTop = 5000');
  await viewer.reload();
  await seeText(viewer, '300 calls');
  await see('document.querySelector(".calls .card input").value').toBe('Check');
  await see('document.querySelector(".call-box").scrollTop').toBe(5000);

  await keys('[', '[');
  await see('location.hash').toBe('#/run/long/threads');
  await see(countOf('.thread-rows a')).toSatisfy((rows) => rows > 0 && rows < 40);
  await keys('?');
  await seeText(viewer, 'Next finding', 'dialog[open]');
  expect(await seriousAxeFindings(viewer)).toEqual([]);
  await keys('Escape');
});

test('a trace phrase and an own price outlast a reload', async () => {
  for (const [view, label] of [
    ['handoffs', 'Type a phrase'],
    ['prices', 'Input'],
  ]) {
    await visit(viewer, `#/run/pet3/${view}`);
    await fill(viewer, label, '12.5');
    await viewer.reload();
    await see('[...document.querySelectorAll("main input")].map(({ value }) => value)').toContain('12.5');
  }
});

test('stepping adds no history, keeps the focus and the chat in view, and starts on the new messages', async () => {
  await viewer.setViewport({ width: 375, height: 667 });
  await visit(viewer, '#/run/built/executor');
  await seeText(viewer, 'Replaced 21 messages', '.chat');
  expect(await viewer.evaluate(`[${countOf('.chat .added')}, ${countOf('.chat .removed')}]`)).toEqual([3, 0]);
  await press(viewer, 'Replaced 21 messages');
  await seeText(viewer, 'Old friend', '.chat .replaced');
  expect(await textOf(viewer, '.chat .replaced')).not.toContain('New friend');

  const entries = await viewer.evaluate('history.length');
  await viewer.focus('a.button[href$="executor/2"]');
  await keys('Enter', 'ArrowRight');
  await seeText(viewer, 'Step 3 of');
  await see(FOCUSED).toBe('Next →');
  await see(() =>
    [document.querySelector('.chat'), document.activeElement].map((part) => {
      const { top, bottom } = part.getBoundingClientRect();
      return top >= 0 && bottom <= innerHeight;
    }),
  ).toEqual([true, true]);
  expect(await viewer.evaluate('history.length')).toBe(entries);
});

test('an error raised while a dialog is open is shown in it', async () => {
  await visit(viewer, '#/runs');
  await viewer.locator('.run-list input').click();
  await press(viewer, 'Delete');
  await viewer.waitForSelector('dialog[open]');
  await giveFiles(viewer, null, { 'broken.json': '{' });
  await seeText(viewer, 'broken.json', 'dialog [role=alert]');
});
