import { afterEach, expect, test, vi } from 'vitest';
import { recordingFromJson } from '../../src/formats/recording/read.ts';
import { allRegroupings, reverseRegrouping, splitRun } from '../../src/store/regroup.ts';
import { showToast } from '../../viewer/shared/toasts.tsx';
import { openViewer } from '../support/component.js';
import { art, chat, fullRun, job, recordingOf, writer } from '../support/runs.js';
import { press, seeText, textOf, visit } from '../support/viewer.js';

afterEach(() => vi.useRealTimers());

const withPicture = { ...recordingOf([writer('A'), art(['(貼圖):cat']), ...job()]), id: 'picture' };

test('the list, Calls and Tokens agree on the number of calls, which leaves out polls and downloads', async () => {
  const viewer = await openViewer({ runs: [withPicture], route: '#/runs' });
  await seeText(viewer, '3 calls', '.run-list');
  await visit(viewer, '#/run/picture/calls');
  await seeText(viewer, '3 calls · 1 other request', '.calls');
  const names = await viewer.$$eval('.call-rows a', (links) => links.map((link) => link.textContent));
  expect(names).toEqual(['Call 0', 'Call 1', 'Call 2', 'Download']);
  await visit(viewer, '#/run/picture/tokens');
  await seeText(viewer, 'covers 2 of the run’s 3 calls');
});

test('runs of one site are told apart by what was asked', async () => {
  const asking = (content) => ({
    ...recordingOf([chat({ messages: [{ role: 'user', content }] }, { content: 'Yes' })]),
    id: content,
    outputText: '',
    topic: 'Trip planner',
    actions: [{ kind: 'calls', topic: 'Trip planner', at: 1, outputText: '', logRows: 0, upload: null }],
  });
  const viewer = await openViewer({ runs: [asking('Kyoto'), asking('Lima')], route: '#/runs' });
  for (const place of ['Kyoto', 'Lima']) await seeText(viewer, `${place} · Trip planner`, '.run-list');
});

test('a run that is restored from the bin no longer offers Undo', async () => {
  const viewer = await openViewer({ runs: [withPicture] });
  for (const name of ['More', 'Delete']) await press(viewer, name);
  await seeText(viewer, 'Undo', '.toasts');
  for (const name of ['Runs', 'Bin', 'Restore']) await press(viewer, name);
  await seeText(viewer, 'Restored', '.toasts');
  expect(await textOf(viewer, '.toasts')).not.toContain('Undo');
});

test('only the latest three notices are shown, and only errors stay', async () => {
  const viewer = await openViewer();
  const shown = () => viewer.$$eval('.toasts .grow', (toasts) => toasts.map((toast) => toast.textContent));
  vi.useFakeTimers();
  for (const text of ['Failed', 'Failed']) showToast({ text, isError: true });
  for (const text of ['A', 'B', 'C', 'D']) showToast({ text, undo() {} });
  await vi.advanceTimersByTimeAsync(1000);
  expect(await shown()).toEqual(['Failed', 'B', 'C', 'D']);
  await vi.advanceTimersByTimeAsync(20_000);
  expect(await shown()).toEqual(['Failed']);
});

test('Undo of a split that another tab has undone changes nothing, and says so', async () => {
  const viewer = await openViewer({ runs: [recordingFromJson(fullRun())] });
  for (const name of ['More', 'Split']) await press(viewer, name);
  await seeText(viewer, 'The second run begins with', 'dialog');
  await press(viewer, 'Split');
  await seeText(viewer, 'Split into two runs.', '.toasts');
  const [split] = await allRegroupings(viewer.store);
  const [id] = await reverseRegrouping(viewer.store, split.id);
  await splitRun(viewer.store, id, 1);
  await press(viewer, 'Undo');
  await seeText(viewer, 'already been undone', '.toasts');
  expect(await viewer.source.list()).toHaveLength(2);
});
