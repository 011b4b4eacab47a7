// Renaming, deleting, splitting and comparing runs.
import { expect, test } from 'vitest';
import { writeRecording } from '../../src/formats/recording/write.ts';
import { openViewer } from '../support/component.js';
import { dinnerPipeline, pipelineRecording } from '../support/pipelines.js';
import { chat, executor, fileOf, fullRun, texts, writer } from '../support/runs.js';
import { listedRuns } from '../support/store.js';
import { fill, importFiles, press, saved, seeText, textOf, visit } from '../support/viewer.js';
import { until } from '../support/wait.js';

const asked = (words, more) => chat({ messages: [{ role: 'user', content: words }] }, { content: 'ok' }, more);
const runFile = (id, rec, more) => JSON.stringify(fileOf(rec, { crewRecorder: { version: 1, id, name: id }, ...more }));
const PETS = {
  'cats.json': runFile('cats', [asked('purr', { at: 1e12 })]),
  'dogs.json': runFile('dogs', [asked('woof', { at: 1.1e12 }), asked('growl', { at: 1.2e12 })]),
};

async function viewerWith(files) {
  const viewer = await openViewer();
  await importFiles(viewer, files);
  return viewer;
}

async function open(viewer, id) {
  await visit(viewer, `#/run/${id}`);
  await seeText(viewer, 'Download recording', 'main');
}

const textsOf = (page, selector) => page.$$eval(selector, (found) => found.map(({ textContent }) => textContent));
const valuesOf = (selector) => [...document.querySelectorAll(selector)].map(({ value }) => value);
const click = async (selector) => (await until(() => document.querySelector(selector))).click();
const expectCalls = (viewer, counts) =>
  expect.poll(async () => (await viewer.source.list()).map(({ calls }) => calls).reverse()).toEqual(counts);
const reach = (viewer, hash) => until(() => viewer.url().endsWith(hash));

async function split(viewer, at) {
  await press(viewer, 'Split');
  await fill(viewer, 'The second run begins', String(at));
  await press(viewer, 'Split');
}

test('a run can be renamed, deleted and brought back, and its name stays text', async () => {
  const viewer = await viewerWith({ 'run-full.json': JSON.stringify(fullRun()) });
  await press(viewer, 'Rename');
  await fill(viewer, 'Name', '../<b>晚安</b>');
  await press(viewer, 'Save');
  await seeText(viewer, '../<b>晚安</b>', 'h1');
  expect((await saved(viewer, 'Download recording')).name).toBe('run-b-晚安-b.json');
  await press(viewer, 'Delete');
  await seeText(viewer, 'No runs yet');
  await press(viewer, 'Undo');
  await seeText(viewer, '晚安', 'h1');
  expect(await viewer.source.list()).toHaveLength(1);
});

test('Cancel in Rename discards the text', async () => {
  const viewer = await viewerWith({ 'named.json': runFile('named', [writer('named')]) });
  await press(viewer, 'Rename');
  await fill(viewer, 'Name', 'a mistake');
  await press(viewer, 'Cancel');
  await until(() => !document.querySelector('dialog'));
  await press(viewer, 'Rename');
  await expect.poll(() => valuesOf('dialog input')).toEqual(['named']);
  await press(viewer, 'Cancel');
});

test('spaces around a search make no difference, and stay in its box', async () => {
  const viewer = await viewerWith(PETS);
  await visit(viewer, '#/runs');
  await fill(viewer, 'Search any text', ' woof ');
  await seeText(viewer, '1 run found in 2');
  expect(await viewer.$eval('input[type=search]', ({ value }) => value)).toBe(' woof ');
});

test('Delete names a ticked run that a search hides, and Undo brings both back to the search', async () => {
  const viewer = await viewerWith(PETS);
  await visit(viewer, '#/runs');
  await click('.run-list input[aria-label="cats"]');
  await fill(viewer, 'Search any text', 'woof');
  await seeText(viewer, '1 run found in 2');
  await click('.run-list input[aria-label="dogs"]');
  await seeText(viewer, '2 selected');
  await press(viewer, 'Delete');
  await expect.poll(() => textsOf(viewer, 'dialog strong')).toEqual(['cats · topic', 'dogs · topic']);
  await expectCalls(viewer, [1, 2]);
  await press(viewer, 'Delete');
  await seeText(viewer, '0 runs found in 0');
  await press(viewer, 'Undo');
  await seeText(viewer, '1 run found in 2');
});

test('two splits of an imported run are undone from their toasts, the first one first', async () => {
  const viewer = await viewerWith({ 'full.json': JSON.stringify(fullRun()) });
  await open(viewer, 'full');
  await split(viewer, 1);
  await seeText(viewer, 'The earlier part');
  await split(viewer, 1);
  await expect.poll(async () => (await viewer.source.list()).map(({ calls }) => calls).sort()).toEqual([2, 2, 4]);
  for (const left of [1, 0]) {
    await press(viewer, 'Undo');
    await until(
      async () => (await textsOf(viewer, '.toasts button')).filter((name) => name === 'Undo').length === left,
    );
  }
  await expectCalls(viewer, [8]);
  expect((await listedRuns(viewer.store)).flatMap(({ exchanges }) => exchanges)).toHaveLength(10);
});

test('the Split dialog does not count allowance checks as calls', async () => {
  const file = fullRun();
  file.rec.push({ url: 'https://proxy.example.org/quota', method: 'GET', status: 200, ms: 1, res: '{}' });
  const viewer = await viewerWith({ 'full.json': JSON.stringify(file) });
  await press(viewer, 'Split');
  await expect.poll(() => textsOf(viewer, 'dialog option')).toEqual(['2. Build · 2 calls', '3. Pictures · 2 calls']);
});

test('a run with no topic goes by its first words, an imported one by its topic too, and a stopped one is not clean', async () => {
  const stopped = executor([['apply_script', { messages: texts(2) }]]);
  Object.assign(stopped.at(-1), { state: 'stopped', status: null, res: null });
  const viewer = await viewerWith({
    'run-1.json': JSON.stringify(fileOf(stopped, { topic: 'A lost cat' })),
    'bare.json': runFile('0123456789abcdef', [asked('Plan a trip\nto Tainan')], { topic: '', screenplay: '' }),
  });
  await press(viewer, 'Rename');
  await fill(viewer, 'Name', '');
  await press(viewer, 'Save');
  await expect
    .poll(async () => (await textsOf(viewer, '.sidebar strong')).sort())
    .toEqual(['1 · A lost cat', 'Plan a trip to Tainan']);
  await seeText(viewer, 'Plan a trip to Tainan', 'h1');
  await visit(viewer, '#/runs?q=lost cat');
  await seeText(viewer, 'Unfinished', '.run-list');
  expect(await textOf(viewer, '.run-list')).not.toContain('No findings');
  await press(viewer, '1');
  await seeText(viewer, '1 A lost cat', 'h1');
});

test('Compare starts on the newest run of the same pipeline, not on the newest of all', async () => {
  const viewer = await viewerWith({
    'first.json': runFile('first', [writer('one', { at: 1e12 })]),
    'second.json': runFile('second', [writer('two', { at: 1.1e12 })]),
    'other.json': writeRecording(pipelineRecording(dinnerPipeline())),
  });
  await open(viewer, 'first');
  await until(async () => (await viewer.source.list()).every(({ summary }) => summary));
  await press(viewer, 'Compare');
  await press(viewer, 'Compare');
  await reach(viewer, '#/compare/first/second');
});
