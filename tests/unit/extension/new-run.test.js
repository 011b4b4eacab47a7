import { expect, test } from 'vitest';
import { runOfTab } from '../../../src/store/live.ts';
import { breakRun } from '../../../src/store/run-breaks.ts';
import { writeSetting } from '../../../src/store/settings.ts';
import { listedRuns, newStore, Tab, wordsOf } from '../../support/store.js';

const SITE = 'https://pipeline.test';

async function openTab(store, tabId = 1) {
  await writeSetting(store, 'sites', [SITE]);
  const tab = Object.assign(new Tab(store, tabId, `${SITE}/`), { draftId: '' });
  await tab.begin('calls');
  return tab;
}
const wordsOfRuns = async (store) => (await listedRuns(store)).map(wordsOf);

test('the next call starts one run however often it was asked for, and a reply under way stays in its own', async () => {
  const store = newStore();
  const tab = await openTab(store);
  const end = await tab.ask('a');
  await breakRun(store, 1, SITE);
  await breakRun(store, 1, SITE);
  expect(await runOfTab(store, 1, SITE)).toBeUndefined();
  await tab.ask('b');
  await end();
  await tab.begin('calls');
  await tab.ask('c');
  expect(await wordsOfRuns(store)).toEqual([['a'], ['b', 'c']]);
  expect((await listedRuns(store))[0].exchanges[0].state).toBe('done');
  expect((await runOfTab(store, 1, SITE)).calls).toBe(2);
});

test('it outlasts a reload, and leaves other tabs alone', async () => {
  const store = newStore();
  const [tab, other] = [await openTab(store), await openTab(store, 2)];
  await tab.ask('a');
  await other.ask('x');
  await breakRun(store, 1, SITE);
  const reloaded = await openTab(store);
  reloaded.source.visit.id = 'second-visit';
  await reloaded.ask('b');
  await other.ask('y');
  expect(await wordsOfRuns(store)).toEqual([['a'], ['x', 'y'], ['b']]);
});

test('calls that are stored late, and twice, go by when they were made', async () => {
  const store = newStore();
  const tab = Object.assign(await openTab(store), { holds: true });
  for (const words of ['a', 'b', 'c']) {
    await tab.ask(words);
    await tab.ask(words);
    await breakRun(store, 1, SITE);
  }
  await tab.deliver(2);
  expect(await wordsOfRuns(store)).toEqual(['a', 'b', 'c'].map((words) => [words, words]));
});
