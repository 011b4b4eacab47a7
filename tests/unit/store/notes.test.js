import { expect, test } from 'vitest';
import { findingsOf } from '../../../src/analysis/findings/index.ts';
import { anchoredTo, notedQuotes, notesOf, notesOn } from '../../../src/analysis/overview/notes.ts';
import { APPS, readRun } from '../../../src/apps/index.ts';
import { readRunFile } from '../../../src/apps/read-file.ts';
import { archiveFiles } from '../../../src/archive/export.ts';
import { importAll } from '../../../src/archive/import.ts';
import { writeHar } from '../../../src/formats/har/write.ts';
import { writeRecording } from '../../../src/formats/recording/write.ts';
import { deleteRuns, purgeRuns, restoreRuns } from '../../../src/store/bin.ts';
import { loadRecording } from '../../../src/store/load.ts';
import { addNote, deleteNote, editNote, moveNote } from '../../../src/store/notes.ts';
import { mergeRuns, reverseRegrouping, splitRunAtCall } from '../../../src/store/regroup.ts';
import { getRunRow } from '../../../src/store/runs.ts';
import { importRecording } from '../../../src/store/save.ts';
import { reviewLoop } from '../../support/review-loop.js';
import { newStore, throughFile } from '../../support/store.js';

const runIn = async (store, id = 'loop', checks) => readRun(await loadRecording(store, id), checks);
const write = async (store, text, subjectOf = () => ({ kind: 'run' }), id = 'loop') => {
  const run = await runIn(store, id);
  return addNote(store, id, { text, ...anchoredTo(run, subjectOf(run)) });
};

function placeOf({ kind, call, from, to, finding }) {
  if (kind === 'handoff') return `handoff ${from.index}>${to.index}`;
  return [kind, finding?.rule, (finding?.calls[0] ?? call)?.index].filter((part) => part !== undefined).join(' ');
}
const outline = (run) => notesOf(run).map(({ note, subject }) => `${note.text}: ${placeOf(subject)}`);
const outlineIn = async (store, id) => outline(await runIn(store, id));

async function withLoop() {
  const store = newStore();
  const loop = reviewLoop();
  const exchanges = loop.exchanges.map((exchange, index) => ({ ...exchange, at: 1e12 + index * 1000 }));
  await importRecording(store, { ...loop, exchanges });
  return store;
}

const ALL = ['a: run', 'b: call 3', 'c: handoff 1>2', 'd: finding call-failed 4', 'e: passage 2'];

async function withNotes() {
  const store = await withLoop();
  await write(store, 'a');
  await write(store, 'b', ({ calls }) => ({ kind: 'call', call: calls[3] }));
  await write(store, 'c', ({ calls }) => ({ kind: 'handoff', from: calls[1], to: calls[2] }));
  await write(store, 'd', (run) => ({
    kind: 'finding',
    finding: findingsOf(run).find(({ rule }) => rule === 'call-failed'),
  }));
  await write(store, 'e', ({ calls }) => ({ kind: 'passage', quote: 'a stranger rowed', call: calls[2] }));
  return store;
}

test('a note of each kind finds its subject, and a run without notes writes no key for them', async () => {
  const run = await runIn(await withNotes());
  expect(outline(run)).toEqual(ALL);
  expect(notesOn(run, { kind: 'call', call: run.calls[2] }).map(({ note }) => note.text)).toEqual(['e']);
  expect(notedQuotes(run, run.calls[2])).toEqual(['a stranger rowed']);
  expect(writeRecording(await loadRecording(await withLoop(), 'loop'))).not.toContain('"notes"');
});

test('notes follow their calls through a split, its export and its reversal', async () => {
  const store = await withNotes();
  const { id, runIds } = await splitRunAtCall(store, 'loop', 2);
  expect(await outlineIn(store)).toEqual(['a: run']);
  expect(await outlineIn(store, runIds[1])).toEqual([
    'b: call 1',
    'c: gone 0',
    'd: finding call-failed 2',
    'e: passage 0',
  ]);
  const elsewhere = newStore();
  for (const one of runIds.toReversed()) await importRecording(elsewhere, throughFile(await loadRecording(store, one)));
  await mergeRuns(elsewhere, ...runIds);
  expect(await outlineIn(elsewhere)).toEqual(ALL);
  await reverseRegrouping(store, id);
  expect(await outlineIn(store)).toEqual(ALL);
});

test('a note on a run goes back to it when a merge is reversed, also where it has no calls', async () => {
  const store = await withLoop();
  await importRecording(store, { ...reviewLoop(), id: 'empty', exchanges: [], logs: ['only a log'] });
  await write(store, 'mine', undefined, 'empty');
  const { id } = await mergeRuns(store, 'loop', 'empty');
  expect(await outlineIn(store)).toEqual(['mine: run']);
  await reverseRegrouping(store, id);
  expect([await outlineIn(store), await outlineIn(store, 'empty')]).toEqual([[], ['mine: run']]);
});

test('a tab that has not seen a split writes to the run that has the call', async () => {
  const store = await withLoop();
  const stale = await runIn(store);
  const { runIds } = await splitRunAtCall(store, 'loop', 2);
  await addNote(store, 'loop', { text: 'late', ...anchoredTo(stale, { kind: 'call', call: stale.calls[3] }) });
  expect(await outlineIn(store, runIds[1])).toEqual(['late: call 1']);
});

test('a note whose finding is turned off is kept, and says so', async () => {
  const { subject } = notesOf(await runIn(await withNotes(), 'loop', { off: ['call-failed'] }))[3];
  expect(subject).toMatchObject({ kind: 'gone', call: { index: 4 } });
  expect(subject.why.en).toMatch(/^The finding “.+” is no longer reported\.$/);
});

test('notes come back from a recording, a HAR and an archive, once', async () => {
  const store = await withNotes();
  const recording = await loadRecording(store, 'loop');
  for (const text of [writeRecording(recording), writeHar(recording, '1')]) {
    const { recording: file } = readRunFile(text);
    expect(outline(readRun(file))).toEqual(ALL);
    expect((await importRecording(store, file)).outcome).toBe('same');
  }
  const [observer, sources, other] = [{ onProgress() {}, onProblem: expect.unreachable }, [], newStore()];
  for await (const [name, content] of archiveFiles(store, observer, APPS))
    sources.push({ name, read: async () => content });
  await importAll(other, [...sources, ...sources], observer, APPS);
  expect([await outlineIn(other), await outlineIn(store)]).toEqual([ALL, ALL]);
});

test('in either order, an old export undoes no edit, move or deletion', async () => {
  const store = await withNotes();
  const old = throughFile(await loadRecording(store, 'loop'));
  const [a, b, , , e] = old.notes;
  await editNote(store, a.id, { ...a, text: 'A' }, a.changedAt);
  await moveNote(store, b.id, -1);
  await deleteNote(store, e.id);
  const latest = throughFile(await loadRecording(store, 'loop'));
  expect(JSON.stringify(latest.notes)).not.toContain('stranger');
  const outcomes = [];
  for (const files of [
    [old, latest],
    [latest, old],
  ]) {
    const other = newStore();
    for (const file of files) outcomes.push((await importRecording(other, file)).outcome);
    expect(await outlineIn(other)).toEqual([ALL[1], 'A: run', ALL[2], ALL[3]]);
  }
  expect(outcomes).toEqual(['added', 'updated', 'added', 'same']);
});

test('a copy under another id has notes of its own', async () => {
  const store = await withNotes();
  const copy = { ...throughFile(await loadRecording(store, 'loop')), id: 'copy' };
  for (const _twice of [1, 2]) await importRecording(store, copy);
  await deleteNote(store, notesOf(await runIn(store, 'copy'))[0].note.id);
  expect([await outlineIn(store), await outlineIn(store, 'copy')]).toEqual([ALL, ALL.slice(1)]);
});

test('where calls were taken out of a file by hand, no note lands on another call', async () => {
  const file = JSON.parse(writeRecording(await loadRecording(await withNotes(), 'loop')));
  file.rec.splice(2, 1);
  const { recording } = readRunFile(JSON.stringify(file));
  expect(outline(readRun(recording))).toEqual([
    'a: run',
    'b: call 2',
    'c: gone',
    'd: finding call-failed 3',
    'e: gone',
  ]);
});

test('two tabs that edit one note both keep their words', async () => {
  const store = await withLoop();
  const note = await write(store, 'first');
  await write(store, 'last');
  for (const text of ['one tab', 'another']) await editNote(store, note.key, { ...note, text }, note.changedAt);
  expect(await outlineIn(store)).toEqual(['one tab: run', 'another: run', 'last: run']);
});

test('a deletion is undone in place, and each change puts the cached text out of date', async () => {
  const store = await withNotes();
  const { revision } = await getRunRow(store, 'loop');
  const undo = await deleteNote(store, notesOf(await runIn(store))[4].note.id);
  expect(await outlineIn(store)).toEqual(ALL.slice(0, 4));
  await undo();
  expect(await outlineIn(store)).toEqual(ALL);
  expect((await getRunRow(store, 'loop')).revision).toBe(revision + 2);
});

test('a key is masked, and an empty or overlong note is refused', async () => {
  const store = await withLoop();
  await write(store, `It ran on sk-proj-${'Ab3dE6gH9j'.repeat(4)} today.`);
  await expect(write(store, ' \n')).rejects.toThrow('Write something');
  await expect(write(store, 'x'.repeat(20_001))).rejects.toThrow('20,000 characters');
  expect(await outlineIn(store)).toEqual(['It ran on [key] today.: run']);
});

test('in the bin notes cannot be changed, and they go with their run', async () => {
  const store = await withNotes();
  await deleteRuns(store, ['loop']);
  await expect(write(store, 'more')).rejects.toThrow('in the bin');
  await restoreRuns(store, ['loop']);
  expect(await outlineIn(store)).toEqual(ALL);
  await deleteRuns(store, ['loop']);
  await purgeRuns(store, ['loop']);
  expect(await (await store.database()).count('notes')).toBe(0);
});
