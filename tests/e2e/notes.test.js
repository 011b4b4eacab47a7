// @module-tag slow
import { afterAll, beforeAll, expect, test } from 'vitest';
import { recordingToJson } from '../../src/formats/recording/write.ts';
import { startChromium, until } from '../support/browser.js';
import { seriousAxeFindings, setLook } from '../support/looks.js';
import { reviewLoop } from '../support/review-loop.js';
import { downloadRun, fill, importFiles, press, seeText, visit } from '../support/viewer.js';

let session;
let viewer;

beforeAll(async () => {
  session = await startChromium();
  ({ viewer } = session);
  await importFiles(viewer, { 'loop.json': JSON.stringify(recordingToJson(reviewLoop())) });
  await setLook(viewer, 1280, 'light');
});
afterAll(() => session.close());

const expectNotes = (...texts) =>
  expect.poll(() => viewer.$$eval('.note-list .note-text', (all) => all.map((one) => one.textContent))).toEqual(texts);

test('notes are written across a reload, ordered, deleted and undone, found and downloaded', async () => {
  await visit(viewer, '#/run/loop/calls/1');
  await press(viewer, 'Add a note');
  await fill(viewer, 'Note, in Markdown', 'A fair verdict');
  await viewer.reload();
  await press(viewer, 'Save note');
  await seeText(viewer, 'A fair verdict', '.own-note');

  await visit(viewer, '#/run/loop/calls/2');
  await seeText(viewer, 'a stranger rowed ashore', '.pane [data-call="2"]');
  await until(() => viewer.evaluate(() => find('a stranger rowed ashore')));
  await (await viewer.waitForSelector('a[href*="notes?quote="]')).click();
  await fill(viewer, 'Note, in Markdown', 'The plot starts here');
  await press(viewer, 'Save note');
  await expectNotes('A fair verdict', 'The plot starts here');
  expect(await seriousAxeFindings(viewer)).toEqual([]);

  await press(viewer, 'Move down');
  await expectNotes('The plot starts here', 'A fair verdict');
  await press(viewer, 'Delete note');
  await expectNotes('A fair verdict');
  await press(viewer, 'Undo');
  await expectNotes('The plot starts here', 'A fair verdict');
  await press(viewer, 'Passage: Call 2 · Author');
  await seeText(viewer, 'a stranger rowed ashore', 'main mark');

  await visit(viewer, '#/runs?q=fair+verdict');
  await (await viewer.waitForSelector('main a[href*="/notes/"]')).click();
  await seeText(viewer, 'A fair verdict', '.note-list li[aria-current]');

  const { notes } = (await downloadRun(viewer, 'loop')).crewRecorder;
  expect(notes.map(({ target, calls }) => [target.kind, calls[0].index])).toEqual([
    ['passage', 2],
    ['call', 1],
  ]);
});
