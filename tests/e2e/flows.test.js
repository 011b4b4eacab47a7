// @module-tag slow
// The app's odd flows, on our own stand-in page. real-flows.test.js does them on the real app.
import { expect, test } from 'vitest';
import { recordingFromJson } from '../../src/formats/recording/read.ts';
import { readRun } from '../../src/index.ts';
import {
  closedAfterTest,
  everythingStored,
  openPage,
  settledCalls,
  startChromium,
  storedRecordings,
  storedRuns,
  tabsAreStored,
} from '../support/browser.js';
import { recordPractice } from '../support/practice.js';
import { fullRun, GRID } from '../support/runs.js';
import { appPage, html, serve } from '../support/server.js';
import { downloadRun, fill, giveFiles, importFiles, press, saved, seeText, visit } from '../support/viewer.js';
import { unzip } from '../support/zip.js';

async function start() {
  const server = closedAfterTest(
    await serve({
      '/images/jobs/': (_, { headers }) =>
        JSON.stringify({ status: 'succeeded', images: [{ url: `http://${headers.host}/anywhere.png` }] }),
      '/images/jobs': () => '{"id":"job-0001"}',
      '.png': () => GRID,
      '/chat/completions': () => '{}',
      '/style.css': () => 'a{}',
      '/': html(appPage()),
    }),
  );
  const session = closedAfterTest(await startChromium());
  return { server, session, viewer: session.viewer, page: await openPage(session, server.url) };
}

const perform = (page, opening, { topic, shows, draft } = {}) =>
  page.evaluate(
    (row, newTopic, result, newDraft) => {
      if (newTopic !== undefined) byId('ai-prompt').value = newTopic;
      return act(row, async () => {
        await (await post('/v1/chat/completions')).text();
        if (newDraft) currentId = newDraft;
        if (result) show(result);
      });
    },
    opening,
    topic,
    shows,
    draft,
  );

const outline = async (viewer) =>
  (await storedRecordings(viewer)).map(({ topic, actions }) => `${topic}: ${actions.map(({ kind }) => kind)}`);
const lastShown = async (viewer) =>
  (await storedRecordings(viewer)).flatMap(({ pageState, pageHtml }) => [pageState?.messages[0].text, pageHtml]);
const shown = (text) => [text, `<div class="lcm-embed">${text}</div><style>a{}</style>`];

test('a run is a draft and a topic, across reloads, and its result follows what the user last saw', async () => {
  const { page, viewer } = await start();
  await perform(page, '劇本強化:a', { topic: 'a' });
  await perform(page, '開始製作:', { shows: 'built' });
  await page.reload();
  await perform(page, '微調:x', { shows: 'tuned' });
  await expect.poll(() => lastShown(viewer)).toEqual(shown('tuned'));
  await page.evaluate(() => show('by hand'));
  await expect.poll(() => lastShown(viewer)).toEqual(shown('by hand'));
  await page.evaluate('currentId = "another"; show("only opened")');
  await tabsAreStored(viewer);
  await page.evaluate(() => show('edited, with no run'));
  await tabsAreStored(viewer);
  expect(await lastShown(viewer)).toEqual(shown('by hand'));

  await perform(page, '劇本強化:b', { topic: 'b' });
  await perform(page, '開始製作:', { shows: 'in a new draft', draft: 'made in mid-run' });
  await perform(page, 'AI 補圖:');
  await perform(page, '劇本強化:c', { topic: 'c' });
  await expect.poll(() => outline(viewer)).toEqual(['a: write,build,fine-tune', 'b: write,build,pictures', 'c: write']);
});

test('pictures recovered in a later tab join their order, from any address, and an uploaded grid is kept', async () => {
  const { server, session, page, viewer } = await start();
  await page.evaluate(() =>
    act('AI 補圖:', async () => {
      await (
        await post('/v1/chat/completions', JSON.stringify({ messages: [{ role: 'system', content: '你是美術指導' }] }))
      ).text();
      await (await post('/v1/images/jobs', JSON.stringify({ prompt: '一張 2×2 等分網格圖' }))).text();
    }),
  );
  await settledCalls(viewer, 2);
  await page.close();
  const later = await openPage(session, server.url);
  await later.evaluate(() =>
    act('取回上次補圖', async () => {
      const { images } = await (await fetch('/v1/images/jobs/job-0001')).json();
      await Promise.all([fetch(images[0].url), fetch('/unrelated.png')]);
    }),
  );
  await settledCalls(viewer, 4);
  const read = async () => readRun(recordingFromJson(await downloadRun(viewer, (await storedRuns(viewer))[0].id)));
  const recovered = await read();
  expect(recovered.calls).toHaveLength(4);
  expect(recovered.pictures.batches.map(({ source, picture }) => [source, picture.length])).toEqual([
    ['model', GRID.length],
  ]);

  await later.evaluate(async () => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([await (await fetch('/own.png')).blob(), 'tail'], 'grid.png'));
    Object.assign(byId('file-grid'), { files: transfer.files }).dispatchEvent(new Event('change'));
  });
  await expect.poll(() => outline(viewer)).toEqual([': pictures,recover,upload']);
  await expect
    .poll(async () => (await read()).pictures.batches.map(({ source, picture }) => [source, picture.length]))
    .toEqual([['upload', GRID.length + 4]]);
});

test('a run is split at an action and merged again, losing nothing', async () => {
  const session = closedAfterTest(await startChromium());
  const { viewer } = session;
  const before = await downloadRun(viewer, (await recordPractice(session)).id);
  await press(viewer, 'Split');
  await fill(viewer, 'The second run begins', '2');
  await press(viewer, 'Split');
  await expect.poll(async () => (await storedRuns(viewer)).map(({ calls }) => calls)).toEqual([9, 2]);
  const first = await downloadRun(viewer, (await storedRuns(viewer))[0].id);
  expect(first.crewRecorder.embed).toContain('[sticker]');
  await press(viewer, 'Merge');
  await press(viewer, 'Merge');
  await seeText(viewer, 'Merged into one run');
  const after = await downloadRun(viewer, (await storedRuns(viewer))[0].id);
  before.crewRecorder.ledger.changedAt = after.crewRecorder.ledger.changedAt;
  expect(after).toEqual(before);
});

test('thirty runs with 3 MB pictures are exported as one archive, deleted, and restored', async () => {
  const { viewer } = closedAfterTest(await startChromium());
  await seeText(viewer, 'No runs yet');
  await viewer.evaluate((file) => {
    const transfer = new DataTransfer();
    const picture = new Uint8Array(3_000_000);
    for (let number = 0; number < 30; number++) {
      for (let at = 0; at < 600_000; at += 60_000) crypto.getRandomValues(picture.subarray(at, at + 60_000));
      file.rec.at(-1).resBase64 = picture.toBase64();
      transfer.items.add(
        new File([JSON.stringify({ ...file, crewRecorder: { ...file.crewRecorder, id: `run${number}` } })], 'run.json'),
      );
    }
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer: transfer, bubbles: true }));
  }, fullRun());
  await expect.poll(async () => (await storedRuns(viewer)).length, { timeout: 90_000 }).toBe(30);
  await seeText(viewer, 'Imported 30 files');
  await visit(viewer, '#/storage');
  await expect
    .poll(() => viewer.$eval('.figures', ({ textContent }) => textContent))
    .toMatch(/^Runs30Disk space used[\d.]+ MB$/);
  const { content } = await saved(viewer, 'Export everything');
  const files = Object.values(await unzip(content)).map((file) => JSON.parse(file));
  expect(files.map(({ rec }) => rec.at(-1).resBase64.length)).toEqual(Array(30).fill(4_000_000));

  await press(viewer, 'Delete everything');
  await press(viewer, 'Delete everything');
  await expect.poll(() => storedRuns(viewer)).toEqual([]);
  expect(await everythingStored(viewer)).not.toMatch(/run\d/);
  await giveFiles(viewer, 'Restore an archive', { 'backup.zip': content });
  await expect.poll(async () => (await storedRuns(viewer)).length, { timeout: 90_000 }).toBe(30);
  expect(await downloadRun(viewer, files[7].crewRecorder.id)).toEqual(files[7]);
  await importFiles(viewer, { 'run.json': JSON.stringify(files[7]) });
  expect(await storedRuns(viewer)).toHaveLength(30);
});
