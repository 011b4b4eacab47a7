// A run is filed by what it continues, whatever the topic box says, and the popup and the badge show the tab's own.
import { describe, expect, test } from 'vitest';
import { readRun } from '../../../src/apps/index.ts';
import { deleteRuns, listBin, restoreRuns } from '../../../src/store/bin.ts';
import { runOfTab } from '../../../src/store/live.ts';
import { setPaused } from '../../../src/store/pauses.ts';
import { mergeRuns, splitRun } from '../../../src/store/regroup.ts';
import { deleteEverything, getRunRow, listRunIds } from '../../../src/store/runs.ts';
import { importRecording } from '../../../src/store/save.ts';
import { CHAT_URL } from '../../support/runs.js';
import { binnedRuns, chatOf, linesOf, listedRuns, newStore, Tab, throughFile, wordsOf } from '../../support/store.js';

const ORIGIN = 'https://yazelin.github.io';
const outline = async ({ store }) =>
  (await listedRuns(store)).map((run) => [run.topic, wordsOf(run), linesOf(run.pageState)]);

async function write(tab, topic) {
  await tab.perform('write', topic);
  await tab.write(`${topic} one\n${topic} two\n${topic} three`);
}

async function builtA() {
  const tab = new Tab(newStore());
  await write(tab, 'A');
  await tab.perform('build', 'A', 'a1', 'a2');
  return tab;
}

/** Makes B in a new draft, and opens A's again. */
async function detourToB(tab) {
  const { draftId, chat, screenplay } = tab;
  Object.assign(tab, { draftId: 'second', chat: chatOf(), screenplay: '' });
  await write(tab, 'B');
  await tab.perform('build', 'B', 'b1');
  Object.assign(tab, { draftId, chat, screenplay });
}

async function archiveOf(store) {
  const runs = [...(await listedRuns(store)), ...(await binnedRuns(store))];
  const dates = await Promise.all(runs.map(async ({ id }) => (await getRunRow(store, id)).deletedAt));
  return async (into) => {
    for (const [at, run] of runs.entries())
      await importRecording(into, throughFile(run), { isArchived: true, deletedAt: dates[at] });
  };
}

describe('a build joins the run of its screenplay', () => {
  test.each([
    ['as it was written', ''],
    ['after a hand edit', '\nA four'],
  ])('in an earlier draft, while the topic box names another run: %s', async (_, added) => {
    const tab = await builtA();
    await detourToB(tab);
    tab.screenplay += added;
    await tab.perform('build', 'B', 'a1', 'again');
    expect(await outline(tab)).toEqual([
      ['A', ['write A', 'a2', 'again'], ['a1', 'again']],
      ['B', ['write B', 'b1'], ['b1']],
    ]);
  });

  test.each([
    ['the same screenplay', null],
    ['one that was pasted over it', 'Other words'],
  ])('when it is tried again under a reworded topic, with %s', async (_, pasted) => {
    const tab = new Tab(newStore());
    await write(tab, 'A');
    await tab.perform('build', 'A, reworded');
    tab.screenplay = pasted ?? tab.screenplay;
    await tab.perform('build', 'A, reworded', 'built');
    expect(await outline(tab)).toEqual([['A', ['write A', 'build A, reworded', 'built'], ['built']]]);
  });

  test('after a write on another topic has failed', async () => {
    const tab = await builtA();
    await tab.perform('write', 'B');
    await tab.perform('build', 'B', 'again');
    expect((await outline(tab)).map(([topic, , chat]) => [topic, chat])).toEqual([
      ['A', ['again']],
      ['B', null],
    ]);
  });

  test('but another screenplay under another topic starts a run', async () => {
    const tab = await builtA();
    tab.screenplay = 'Pasted';
    await tab.perform('build', 'B', 'b1');
    expect((await outline(tab)).map(([topic]) => topic)).toEqual(['A', 'B']);
  });
});

test.each(['build', 'fine-tune'])(
  'a %s that fails at its first call made nothing, and its retry joins it',
  async (kind) => {
    const tab = Object.assign(new Tab(newStore()), { chat: chatOf('preset') });
    await tab.begin(kind, 'A');
    const messages = [{ role: 'user', content: `目前腳本 JSON:\n${JSON.stringify(tab.chat)}\n\n使用者任務:A` }];
    const body = JSON.stringify({ messages, tools: [{ type: 'function', function: { name: 'apply_script' } }] });
    await tab.send({
      type: 'call-start',
      action: tab.action,
      url: CHAT_URL,
      method: 'POST',
      headers: [],
      gap: null,
      body,
    });
    const { steps, script } = readRun((await listedRuns(tab.store))[0]);
    expect([linesOf(steps[0].opening), linesOf(script)]).toEqual([['preset'], []]);
    await tab.perform(kind, 'A', 'made');
    expect((await listedRuns(tab.store)).map((run) => linesOf(run.pageState))).toEqual([['made']]);
  },
);

describe('an edit is kept in its run', () => {
  test('after an export, deleting everything and a restore, and so are a fine-tune and a build', async () => {
    const tab = await builtA();
    const restore = await archiveOf(tab.store);
    await deleteEverything(tab.store);
    await restore(tab.store);
    await tab.show(chatOf('a1', 'typed'));
    expect(await outline(tab)).toEqual([['A', ['write A', 'a2'], ['a1', 'typed']]]);
    await tab.perform('fine-tune', '', 'a1', 'tuned');
    await tab.perform('build', 'B', 'again');
    expect(await outline(tab)).toEqual([['A', ['write A', 'a2', 'tuned', 'again'], ['again']]]);
  });

  test.each([[['a1', 'changed']], [['a1', 'a2', 'many', 'more', 'lines']]])(
    'after a pause in which the chat became %j',
    async (lines) => {
      const tab = await builtA();
      await setPaused(tab.store, true);
      await tab.show(chatOf(...lines));
      await setPaused(tab.store, false);
      await tab.show(chatOf(...lines, 'typed'));
      expect(await outline(tab)).toEqual([['A', ['write A', 'a2'], [...lines, 'typed']]]);
    },
  );
});

test("a tab's run is that of the draft that it has open, wherever that has moved", async () => {
  const tab = await builtA();
  await detourToB(tab);
  const { store } = tab;
  const shown = async (draftId) => (await runOfTab(store, 1, ORIGIN, draftId))?.id;
  const [b, a] = await listRunIds(store);
  expect([await shown('draft'), await shown('second'), await shown('empty')]).toEqual([a, b, undefined]);
  const [, built] = (await splitRun(store, a, 1)).runIds;
  expect(await shown('draft')).toBe(built);
  await mergeRuns(store, built, b);
  expect(await shown('second')).toBe(built);
  await deleteRuns(store, [built]);
  expect(await shown('draft')).toBeUndefined();
});

describe('of archives that disagree about the bin', () => {
  async function archives() {
    const { store } = await builtA();
    const [ids, live] = [await listRunIds(store), await archiveOf(store)];
    await deleteRuns(store, ids);
    const binned = await archiveOf(store);
    await restoreRuns(store, ids);
    return { live, binned, back: await archiveOf(store) };
  }

  test.each([
    [['live', 'binned'], 1],
    [['binned', 'live'], 1],
    [['binned', 'back'], 0],
    [['back', 'binned'], 0],
  ])('the newer decides: %j', async (order, inBin) => {
    const [all, store] = [await archives(), newStore()];
    for (const name of order) await all[name](store);
    expect(await listBin(store)).toHaveLength(inBin);
  });

  test('any brings back a run that was deleted here since', async () => {
    const [{ live }, store] = [await archives(), newStore()];
    await live(store);
    store.skip(60_000);
    await deleteRuns(store, await listRunIds(store));
    await live(store);
    expect(await listBin(store)).toEqual([]);
  });
});
