// @module-tag slow
// The viewer as used by someone who changes their mind: deleting, splitting, merging and editing lose nothing.
import { expect, test } from 'vitest';
import {
  closedAfterTest,
  openPage,
  settledCalls,
  startChromium,
  storedCalls,
  storedRecordings,
  storedRuns,
  until,
} from '../support/browser.js';
import { scrollsSideways, seriousAxeFindings, setLook } from '../support/looks.js';
import { chat, fileOf } from '../support/runs.js';
import { appPage, html, serve } from '../support/server.js';
import { fill, importFiles, press, saved, seeText, textOf, visit } from '../support/viewer.js';
import { workerOf } from '../support/worker.js';

const DAY_MS = 86_400_000;

const asked = (words, more) => chat({ messages: [{ role: 'user', content: words }] }, { content: 'ok' }, more);
const runFile = (id, rec, more) => JSON.stringify(fileOf(rec, { crewRecorder: { version: 1, id, name: id }, ...more }));
const PETS = {
  'cats.json': runFile('cats', [asked('purr', { at: 1e12 })]),
  'dogs.json': runFile('dogs', [asked('woof', { at: 1.1e12 }), asked('growl', { at: 1.2e12 })]),
};

async function viewerWith(files) {
  const session = closedAfterTest(await startChromium());
  await importFiles(session.viewer, files);
  return session;
}

/** A stand-in for the app that has built one chat, with the viewer on that run. */
async function recording() {
  const server = closedAfterTest(
    await serve({ '/chat/completions': () => '{}', '/style.css': () => 'a{}', '/': html(appPage()) }),
  );
  const session = closedAfterTest(await startChromium());
  const { viewer } = session;
  const page = await openPage(session, server.url);
  async function perform(opening, ...messages) {
    await page.evaluate(
      (row, shown) =>
        act(row, async () => {
          await (await post('/v1/chat/completions')).text();
          show(...shown);
        }),
      opening,
      messages,
    );
  }
  await page.evaluate('byId("ai-prompt").value = "a picnic"');
  await perform('開始製作:', 'hello', 'as built');
  await settledCalls(viewer, 1);
  const [{ id }] = await storedRuns(viewer);
  await open(viewer, id);
  return { session, viewer, page, perform, id };
}

async function open(viewer, id) {
  await visit(viewer, `#/run/${id}`);
  await seeText(viewer, 'Download recording', 'main');
}

const textsOf = (page, selector) => page.$$eval(selector, (found) => found.map(({ textContent }) => textContent));
const expectCalls = (viewer, counts) =>
  expect.poll(async () => (await storedRuns(viewer)).map(({ calls }) => calls)).toEqual(counts);
const reach = (viewer, hash) => until(() => viewer.url().endsWith(hash));

async function split(viewer, at) {
  await press(viewer, 'Split');
  await fill(viewer, 'The second run begins', String(at));
  await press(viewer, 'Split');
}

async function expectSoundLooks(viewer) {
  await setLook(viewer, 390, 'dark');
  expect([await seriousAxeFindings(viewer), await scrollsSideways(viewer)]).toEqual([[], false]);
}

test('a deleted run waits in the bin, its address says so and takes no change, and it is restored after a reload', async () => {
  const { viewer } = await viewerWith(PETS);
  await open(viewer, 'cats');
  await press(viewer, 'Delete');
  await seeText(viewer, 'Moved 1 run to the bin:\ncats');
  await viewer.goBack();
  await viewer.reload();
  await seeText(viewer, 'This run is in the bin', 'main');
  expect(await textsOf(viewer, 'main button:not(.icon, .overview *)')).toEqual([
    'Restore',
    'Delete permanently',
    'Download recording',
    'More',
    'Save as HAR',
  ]);
  await expectSoundLooks(viewer);
  await visit(viewer, '#/run/cats/calls');
  await seeText(viewer, 'No system prompt', 'main');
  expect(await textOf(viewer, 'main')).not.toContain('Name this role');

  await press(viewer, 'Runs');
  await press(viewer, 'Bin');
  await seeText(viewer, '30 days left', '.run-list');
  await expectSoundLooks(viewer);
  await viewer.evaluate((ms) => {
    const now = Date.now();
    Date.now = () => now + ms;
  }, 29.5 * DAY_MS);
  await press(viewer, 'Runs');
  await seeText(viewer, 'dogs', '.run-list');
  await press(viewer, 'Runs');
  await press(viewer, 'Bin');
  await seeText(viewer, '1 day left', '.run-list');
  await press(viewer, 'Restore');
  await seeText(viewer, 'The bin is empty');
  await expectCalls(viewer, [1, 2]);
});

test('a run deleted in a second tab closes its Rename dialog, and is restored from its own page', async () => {
  const session = await viewerWith(PETS);
  const { viewer } = session;
  await open(viewer, 'cats');
  await press(viewer, 'Rename');
  const second = await openPage(session, viewer.url());
  await press(second, 'Delete');
  await viewer.bringToFront();
  await seeText(viewer, 'This run is in the bin', 'main');
  await until(async () => !(await viewer.$('dialog')));
  await press(viewer, 'Restore');
  await seeText(viewer, 'Rename', 'main');
  await expectCalls(viewer, [1, 2]);
});

test('deleting for good asks first, takes only the named runs, and a late Undo says that they are gone', async () => {
  const session = await viewerWith(PETS);
  const { viewer } = session;
  for (const id of ['cats', 'dogs']) {
    await open(viewer, id);
    await press(viewer, 'Delete');
    await seeText(viewer, `bin:\n${id}`);
  }
  await press(viewer, 'Runs');
  await press(viewer, 'Bin');
  await press(viewer, 'Empty the bin');
  await seeText(viewer, 'Permanently delete 2 runs?', 'dialog');
  await viewer.keyboard.press('Enter');
  await until(async () => !(await viewer.$('dialog')));
  await open(viewer, 'cats');
  await press(viewer, 'Delete permanently');
  await seeText(viewer, 'cats', 'dialog');
  expect(await storedCalls(viewer)).toHaveLength(3);
  await press(viewer, 'Delete permanently');
  await reach(viewer, '#/bin');
  expect((await storedCalls(viewer)).map(({ runId }) => runId)).toEqual(['dogs', 'dogs']);
  await expect.poll(() => textOf(viewer, '.toasts')).not.toContain('Undo');
  await visit(viewer, '#/run/cats');
  await seeText(viewer, 'This run is not here');

  const other = closedAfterTest(await openPage(session, viewer.url().replace(/#.*/, '#/bin')));
  await visit(viewer, '#/bin');
  await press(viewer, 'Restore');
  await open(viewer, 'dogs');
  await press(viewer, 'Delete');
  await seeText(viewer, 'bin:\ndogs');
  await other.bringToFront();
  await press(other, 'Empty the bin');
  await press(other, 'Delete permanently');
  await seeText(other, 'Permanently deleted 1 run.');
  await viewer.bringToFront();
  await press(viewer, 'Undo');
  await seeText(viewer, 'No longer in the bin:\ndogs');
});

test("a merged run's old address leads on, and the merge is undone from the page after a reload", async () => {
  const { viewer } = await viewerWith(PETS);
  await open(viewer, 'dogs');
  await press(viewer, 'Merge');
  await press(viewer, 'Merge');
  await expectCalls(viewer, [3]);
  await viewer.reload();
  await visit(viewer, '#/run/dogs/calls/1');
  await reach(viewer, '#/run/cats/calls');
  await seeText(viewer, '“dogs” was merged into this run', 'main');
  await expectSoundLooks(viewer);
  await press(viewer, 'Undo the merge');
  await expectCalls(viewer, [1, 2]);
  await open(viewer, 'dogs');
  await seeText(viewer, 'dogs', 'h1');
});

test('undoing a split keeps what was recorded since, and takes its toast away', async () => {
  const { viewer, perform, id } = await recording();
  await perform('微調:x', 'tuned');
  await settledCalls(viewer, 2);
  await viewer.reload();
  await split(viewer, 1);
  await expectCalls(viewer, [1, 1]);
  await perform('微調:y', 'tuned again');
  await expectCalls(viewer, [1, 2]);
  await press(viewer, 'The earlier part');
  await reach(viewer, id);
  await seeText(viewer, 'The later part');
  await press(viewer, 'Undo the split');
  await expectCalls(viewer, [3]);
  await until(async () => !(await viewer.$('.regroupings')));
  await seeText(viewer, 'one run again', '.toasts');
  expect(await textOf(viewer, '.toasts')).not.toContain('Undo');
  await split(viewer, 1);
  await expectCalls(viewer, [1, 2]);
});

test('a hand edit hides nothing: the chat as it was built can still be shown', async () => {
  const { viewer, page, id } = await recording();
  await page.bringToFront();
  await until(async () => (await storedRecordings(viewer)).some(({ pageHtml }) => pageHtml));
  await page.evaluate(() => show('hello', 'by hand', 'and more'));
  await visit(viewer, `#/run/${id}/phone`);
  await seeText(viewer, 'Latest · Edited by hand · 3 messages', 'main');
  await fill(viewer, 'Version of the chat', '0');
  await viewer.reload();
  await seeText(viewer, 'as built', '.chat');
  expect(await textsOf(viewer, '.chat .bubble')).toEqual(['hello', 'as built']);
  await expectSoundLooks(viewer);
});

test('while a tab holds calls that are not stored, the page says so and a download waits for them', async () => {
  const { session, viewer, perform } = await recording();
  const { client } = await workerOf(session);
  await client.send('Debugger.enable');
  await client.send('Debugger.pause');
  await perform('微調:x', 'tuned');
  await seeText(viewer, 'Some calls are still being saved', 'main');
  const download = saved(viewer, 'Download recording');
  await seeText(viewer, 'Saving…', '.toasts');
  await client.send('Debugger.disable');
  expect(JSON.parse((await download).content).rec.map(({ status }) => status)).toEqual([200, 200]);
  await until(async () => !(await textOf(viewer, 'main')).includes('still being saved'));
});
