import { describe, expect, test, vi } from 'vitest';
import { withActions } from '../../../src/apps/line-chat-maker/analysis/actions.ts';
import { writeRecording } from '../../../src/formats/recording/write.ts';
import { readRun } from '../../../src/index.ts';
import { chatResultsOf } from '../../../src/model/ledger.ts';
import { deleteRuns, listBin, purgeExpired, purgeRuns, restoreRuns } from '../../../src/store/bin.ts';
import { runOfTab } from '../../../src/store/live.ts';
import { loadRecording } from '../../../src/store/load.ts';
import { setPaused } from '../../../src/store/pauses.ts';
import {
  currentIdOf,
  ensureActions,
  mergeRuns,
  regroupingsOf,
  reverseRegrouping,
  splitRun,
  splitRunAtCall,
} from '../../../src/store/regroup.ts';
import { changeRun, deleteEverything } from '../../../src/store/runs.ts';
import { importRecording } from '../../../src/store/save.ts';
import { writeSetting } from '../../../src/store/settings.ts';
import { critic, executor, recordingOf, verdict, writer } from '../../support/runs.js';
import { binnedRuns, chatOf, linesOf, listedRuns, newStore, Tab, throughFile, wordsOf } from '../../support/store.js';

const DAY = 24 * 3600_000;
const calls = async (store) => (await listedRuns(store)).map(wordsOf);
const chats = async (store) => (await listedRuns(store)).map(({ pageState }) => linesOf(pageState));
const ids = async (store) => (await listedRuns(store)).map(({ id }) => id);

/** Run A: written, built, and fine-tuned. */
async function start() {
  const store = newStore();
  const tab = new Tab(store);
  await tab.perform('write', 'A');
  await tab.perform('build', 'A', 'a1', 'a2', 'a3');
  await tab.perform('fine-tune', 'A', 'a1', 'a2', 'a3', 'a4');
  return { store, tab, id: (await ids(store))[0] };
}
const A = ['a1', 'a2', 'a3', 'a4'];
const CALLS_OF_A = ['write A', 'a3', 'a4'];

describe('later work joins the run whose chat it continues', () => {
  test('a hand edit is added, and the chat before it is kept', async () => {
    const { store, tab } = await start();
    await tab.show(chatOf('a1!', 'a2', 'a3', 'a4'));
    const results = chatResultsOf(throughFile((await listedRuns(store))[0]));
    expect(results.map(({ pageState: script, byHand }) => `${linesOf(script)} ${byHand}`)).toEqual([
      'a1,a2,a3 false',
      'a1,a2,a3,a4 false',
      'a1!,a2,a3,a4 true',
    ]);
  });

  test('a chat built while paused is stored nowhere, whatever is typed afterwards', async () => {
    const { store, tab } = await start();
    await setPaused(store, true);
    await tab.perform('build', 'B', 'b1', 'b2');
    await setPaused(store, false);
    await tab.send({ type: 'log', action: tab.action, text: '|late row' });
    await tab.show(chatOf('b1!', 'b2'));
    expect(await chats(store)).toEqual([A]);
    expect((await listedRuns(store)).map(writeRecording).join()).not.toMatch(/\bb1\b|"B"/);
  });

  test('a pause is judged when a call is made, not when it is stored', async () => {
    const { store, tab } = await start();
    tab.holds = true;
    await tab.perform('fine-tune', 'A', ...A, 'before');
    await setPaused(store, true);
    await tab.deliver();
    await tab.perform('fine-tune', 'A', ...A, 'during');
    await setPaused(store, false);
    await tab.deliver();
    expect(await calls(store)).toEqual([[...CALLS_OF_A, 'before']]);
  });

  test("an edit of a deleted run's chat goes with it, and an action on that chat starts a run", async () => {
    const { store, tab } = await start();
    await tab.perform('build', 'B', 'b1', 'b2');
    await deleteRuns(store, (await ids(store)).slice(1));
    await tab.show(chatOf('b1!', 'b2'));
    await tab.perform('fine-tune', 'B', 'b1!', 'b2', 'b3');
    expect(await chats(store)).toEqual([A, ['b1!', 'b2', 'b3']]);
    expect(linesOf((await binnedRuns(store))[0].pageState)).toEqual(['b1!', 'b2']);
  });

  test('after a failed build, work on the older chat joins the older run, and a retry joins the failed one', async () => {
    const { store, tab, id } = await start();
    await tab.begin('build', 'B');
    await (await tab.ask('refused'))(429);
    await tab.perform('pictures', 'B', ...A, 'drawn');
    expect((await runOfTab(store, 1, 'https://yazelin.github.io')).id).toBe(id);
    await tab.perform('build', 'B', 'b1');
    expect(await calls(store)).toEqual([
      [...CALLS_OF_A, 'drawn'],
      ['refused', 'b1'],
    ]);
  });

  test('an edit in a second tab is kept', async () => {
    const { store, tab } = await start();
    await Object.assign(new Tab(store, 2), { chat: tab.chat }).show(chatOf(...A, 'typed'));
    expect(await chats(store)).toEqual([[...A, 'typed']]);
  });

  test('loading another chat into the draft is no edit', async () => {
    const { store, tab } = await start();
    await tab.show(chatOf('other', 'chat'));
    await tab.show(chatOf('other!', 'chat'));
    expect(await chats(store)).toEqual([A]);
  });

  test('on an added site, calls made after their run was deleted start a run', async () => {
    const store = newStore();
    await writeSetting(store, 'sites', ['https://pipeline.test']);
    const tab = new Tab(store, 1, 'https://pipeline.test/');
    await tab.perform('calls', 'first');
    await deleteRuns(store, await ids(store));
    await (await tab.ask('second'))();
    await (await tab.ask('third'))();
    expect(await calls(store)).toEqual([['second', 'third']]);
  });

  test('an event that can never be stored is named, and stops no other', async () => {
    const { store, tab } = await start();
    vi.stubGlobal('navigator', { language: 'en' });
    const body = Object.assign(new Blob(), {
      arrayBuffer: () => Promise.reject(new DOMException('', 'NotReadableError')),
    });
    tab.holds = true;
    await tab.send({ type: 'upload', action: tab.action, body });
    await (await tab.ask('next'))();
    await tab.deliver();
    expect(tab.outcome.refused).toEqual([expect.stringContaining('an uploaded picture')]);
    expect(await calls(store)).toEqual([[...CALLS_OF_A, 'next']]);
  });
});

describe('splits and merges', () => {
  test('reversing a split keeps later work, a month later too', async () => {
    const { store, tab, id } = await start();
    const split = await splitRun(store, id, 1);
    await tab.perform('pictures', 'A', ...A, 'drawn');
    expect(await calls(store)).toEqual([['write A'], ['a3', 'a4', 'drawn']]);
    store.skip(40 * DAY);
    await purgeExpired(store);
    expect((await regroupingsOf(store, id)).map(({ kind }) => kind)).toEqual(['split']);
    for (const _ of [1, 2]) expect(await reverseRegrouping(store, split.id)).toEqual([id]);
    expect(await calls(store)).toEqual([[...CALLS_OF_A, 'drawn']]);
    expect([await currentIdOf(store, split.runIds[1]), await regroupingsOf(store, id)]).toEqual([id, []]);
  });

  test('two splits are reversed in the order that they were made', async () => {
    const { store, id } = await start();
    const first = await splitRun(store, id, 1);
    const second = await splitRun(store, first.runIds[1], 1);
    await reverseRegrouping(store, first.id);
    expect(await calls(store)).toEqual([['write A', 'a3'], ['a4']]);
    await reverseRegrouping(store, second.id);
    expect(await calls(store)).toEqual([CALLS_OF_A]);
  });

  test('a late reply follows a merge, and later work leaves again with the run that it went on from', async () => {
    const { store, tab, id } = await start();
    await tab.begin('build', 'B');
    const answer = await tab.ask('slow');
    const [, other] = await ids(store);
    await changeRun(store, other, { name: 'second' });
    const merge = await mergeRuns(store, other, id);
    await answer();
    await tab.show(chatOf('b1'), tab.action);
    await tab.perform('fine-tune', 'B', 'b1', 'b2');
    expect(await calls(store)).toEqual([[...CALLS_OF_A, 'slow', 'b2']]);
    await reverseRegrouping(store, merge.id);
    expect((await listedRuns(store)).map((run) => [run.id, run.name, run.topic, wordsOf(run)])).toEqual([
      [id, '', 'A', CALLS_OF_A],
      [other, 'second', 'B', ['slow', 'b2']],
    ]);
    expect(await chats(store)).toEqual([A, ['b1', 'b2']]);
  });

  test('a run is split at any call, and its tab goes on in the second part', async () => {
    const store = newStore();
    await writeSetting(store, 'sites', ['https://pipeline.test']);
    const tab = new Tab(store, 1, 'https://pipeline.test/');
    await tab.begin('calls');
    for (const words of ['a', 'b', 'c']) await (await tab.ask(words))();
    const whole = throughFile((await listedRuns(store))[0]);
    const first = await splitRunAtCall(store, whole.id, 1);
    const second = await splitRunAtCall(store, first.runIds[1], 1);
    await (await tab.ask('d'))();
    expect(await calls(store)).toEqual([['a'], ['b'], ['c', 'd']]);
    await expect(splitRunAtCall(store, second.runIds[1], 0)).rejects.toThrow('cannot be split there');
    await importRecording(store, whole);
    await reverseRegrouping(store, first.id);
    expect(await calls(store)).toEqual([
      ['a', 'b'],
      ['c', 'd'],
    ]);
  });

  test("another tool's run is split at its actions, and merged to what it was", async () => {
    const store = newStore();
    const file = recordingOf([writer('a'), critic(verdict(9, 9)), ...executor([])], {
      logs: ['|earlier', 'prompt|開始製作:', '|step'],
    });
    const { id } = await importRecording(store, file);
    expect(await loadRecording(store, id)).toEqual(file);
    await ensureActions(store, withActions(readRun(file)));
    const split = await splitRun(store, id, 1);
    const parts = await Promise.all(split.runIds.map((part) => loadRecording(store, part)));
    expect(parts.map(({ exchanges, logs }) => [exchanges.length, logs.length])).toEqual([
      [2, 1],
      [1, 2],
    ]);
    expect((await importRecording(store, file)).outcome).toBe('same');
    await reverseRegrouping(store, split.id);
    const { exchanges, logs, outputText: screenplay } = await loadRecording(store, id);
    expect([exchanges.map(({ res }) => res), logs, screenplay]).toEqual([
      file.exchanges.map(({ res }) => res),
      file.logs,
      file.outputText,
    ]);
  });
});

describe('the bin', () => {
  test('takes the rest of a build, accepts no change, and gives all back', async () => {
    const { store, tab, id } = await start();
    const answer = await tab.ask('slow');
    await deleteRuns(store, [id]);
    await answer();
    await (await tab.ask('later'))();
    expect(await calls(store)).toEqual([]);
    await expect(changeRun(store, id, { name: 'x' })).rejects.toThrow('in the bin');
    await restoreRuns(store, [id]);
    await purgeRuns(store, [id]);
    expect(await calls(store)).toEqual([[...CALLS_OF_A, 'slow', 'later']]);
  });

  test('keeps a run for 30 days', async () => {
    const { store, id } = await start();
    await deleteRuns(store, [id]);
    store.skip(30 * DAY - 1000);
    await purgeExpired(store);
    expect(await listBin(store)).toHaveLength(1);
    store.skip(1000);
    await purgeExpired(store);
    expect([await listBin(store), await (await store.database()).count('bodies')]).toEqual([[], 0]);
  });
});

describe('restoring', () => {
  async function twoExports() {
    const { store, tab, id } = await start();
    const older = throughFile(await loadRecording(store, id));
    await tab.show(chatOf(...A, 'typed'));
    await changeRun(store, id, { name: 'renamed' });
    const newer = throughFile(await loadRecording(store, id));
    await deleteEverything(store);
    return { store, older, newer };
  }

  test.each([
    ['older', 'newer', 'updated'],
    ['newer', 'older', 'same'],
  ])('the %s export, then the %s, gives the newer', async (first, second, outcome) => {
    const { store, ...files } = await twoExports();
    await importRecording(store, files[first]);
    expect((await importRecording(store, files[second])).outcome).toBe(outcome);
    expect(await listedRuns(store)).toEqual([files.newer]);
  });

  test.each([
    ['older', 'newer'],
    ['newer', 'older'],
  ])('so do files with no ledger, by when they were saved: %s, then %s', async (...names) => {
    const { store, ...files } = await twoExports();
    for (const name of names)
      await importRecording(store, { ...files[name], ledger: null }, { savedAt: name === 'older' ? 1000 : 2000 });
    expect((await listedRuns(store)).map((run) => [run.name, linesOf(run.pageState), wordsOf(run)])).toEqual([
      ['renamed', [...A, 'typed'], CALLS_OF_A],
    ]);
  });

  test('an export from before a split doubles no call, and one from after it splits the run again', async () => {
    const { store, id } = await start();
    const whole = throughFile(await loadRecording(store, id));
    await splitRun(store, id, 1);
    const parts = (await listedRuns(store)).map(throughFile);
    for (const file of [whole, { ...whole, ledger: null }]) await importRecording(store, file);
    expect(await calls(store)).toEqual([['write A'], ['a3', 'a4']]);
    await deleteEverything(store);
    for (const file of [whole, ...parts]) await importRecording(store, file);
    expect(await listedRuns(store)).toEqual(parts);
  });

  test('a picture that many states of the chat show is stored and written once', async () => {
    const { store, tab, id } = await start();
    const img = `data:image/webp;base64,${'QUJD'.repeat(5000)}`;
    const withPicture = (text) => ({ ...tab.chat, messages: [...chatOf(...A).messages, { type: 'msg', text, img }] });
    for (let round = 0; round < 10; round++) await tab.show(withPicture(`typed ${round}`));
    const recording = await loadRecording(store, id);
    expect(
      chatResultsOf(throughFile(recording)).filter(({ pageState: script }) => script.messages[4]?.img === img),
    ).toHaveLength(10);
    expect(writeRecording(recording).split(img)).toHaveLength(3);
    expect((await (await store.database()).getAll('bodies')).filter(({ body }) => body === img)).toHaveLength(1);
  });
});
