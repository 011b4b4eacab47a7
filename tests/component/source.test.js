import { expect, test } from 'vitest';
import { recordingFromJson } from '../../src/formats/recording/read.ts';
import { writeRecording } from '../../src/formats/recording/write.ts';
import { importRecording } from '../../src/store/save.ts';
import { memorySource, openViewer } from '../support/component.js';
import { conversation, pipelineRecording } from '../support/pipelines.js';
import { fullRun, recordingOf, writer } from '../support/runs.js';
import { downloadRun, fill, importFiles, press, seeText, textOf, visit } from '../support/viewer.js';

const example = { ...recordingFromJson(fullRun()), id: 'first', name: 'First run' };

test('a run is shown, renamed, searched for, deleted and restored through its source', async () => {
  const viewer = await openViewer({ runs: [example] });
  await seeText(viewer, 'First run', 'h1');
  for (const view of ['writer', 'handoffs', 'threads', 'tokens', 'calls/0', 'notes', 'checks'])
    await visit(viewer, `#/run/first/${view}`);
  await press(viewer, 'More');
  await press(viewer, 'Rename');
  await fill(viewer, 'Name', 'Renamed');
  await press(viewer, 'Save');
  await seeText(viewer, 'Renamed', 'h1');
  expect((await downloadRun(viewer, 'first')).crewRecorder.name).toBe('Renamed');

  await visit(viewer, '#/runs?q=Renamed');
  await seeText(viewer, '1 run found in 1');
  await seeText(viewer, 'Renamed', '.run-list');

  await visit(viewer, '#/run/first');
  await press(viewer, 'More');
  await press(viewer, 'Delete');
  await seeText(viewer, 'No runs yet');
  await press(viewer, 'Undo');
  await seeText(viewer, 'Renamed', 'h1');
});

test('a file is imported into the source', async () => {
  const viewer = await openViewer();
  await importFiles(viewer, { 'run.json': writeRecording(example) });
  expect(await viewer.source.list()).toMatchObject([{ id: 'first' }]);
});

test('what needs an ability that the source lacks is not offered', async () => {
  const { store } = await openViewer({ runs: [example] });
  const { bin: _bin, regrouping: _regrouping, importAll: _importAll, ...source } = memorySource(store);
  const viewer = await openViewer({ host: { source } });
  await press(viewer, 'More');
  await seeText(viewer, 'Rename', '.run-actions');
  expect(await textOf(viewer, '.run-actions')).not.toMatch(/Delete|Split|Merge|Replay|Publish/);
  expect(await textOf(viewer, 'header')).not.toMatch(/Import|Bin|Storage/);
});

test('where runs start unasked, the first page follows the newest only until the reader scrolls', async () => {
  const runAt = (name, at) => ({ ...recordingOf([writer(name, { at })]), id: name, name });
  const viewer = await openViewer({ runs: [runAt('oldest', 1000)], host: { runsStartUnasked: true } });
  await seeText(viewer, 'oldest', 'h1');
  await importRecording(viewer.store, runAt('middle', 2000));
  await seeText(viewer, 'middle', 'h1');
  await visit(viewer, '#/');
  dispatchEvent(new Event('scroll'));
  await importRecording(viewer.store, runAt('newest', 3000));
  await seeText(viewer, 'newest', '.sidebar');
  expect(await textOf(viewer, 'h1')).toContain('middle');
});

test('a long run that is growing shows as live, with no stale verdict, and is summarised when it pauses', async () => {
  const calls = (length) =>
    Array.from({ length }, (_, at) => conversation('openai-chat', { user: `${at}` }, [{ text: 'ok' }])[0]);
  const { store } = await openViewer({ runs: [pipelineRecording(calls(100))] });
  const stored = memorySource(store);
  let isLive = true;
  const list = async (limit) => (await stored.list(limit)).map((row) => ({ ...row, isLive }));
  const viewer = await openViewer({ store, host: { source: { ...stored, list } }, route: '#/runs' });
  await seeText(viewer, '100 calls · 12,000 tokens', '.run-list');

  await importRecording(store, pipelineRecording(calls(101)));
  await seeText(viewer, '101 calls · at least 12,000 tokens', '.run-list');
  expect(await textOf(viewer, '.run-list .tag')).toBe('Live');

  isLive = false;
  store.announce(null);
  await seeText(viewer, '101 calls · 12,120 tokens', '.run-list');
  expect(await textOf(viewer, '.run-list .tag')).toBe('No findings');
});
