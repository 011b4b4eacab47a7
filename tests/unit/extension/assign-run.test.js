import { describe, expect, test } from 'vitest';
import { writeSetting } from '../../../src/store/settings.ts';
import { listedRuns, newStore, Tab, wordsOf } from '../../support/store.js';

const SITE = 'https://added.test';
const MINUTE = 60_000;
const callsByRun = async (store) => (await listedRuns(store)).map(wordsOf);

describe('in the app', () => {
  test.each([
    ['the same topic in the same draft', 'A', 'draft', [['write A', 'write A']]],
    ['another topic', 'B', 'draft', [['write A'], ['write B']]],
    ['the same topic in another draft', 'A', 'other', [['write A'], ['write A']]],
  ])('writing again on %s', async (_, topic, draftId, runs) => {
    const tab = new Tab(newStore());
    await tab.perform('write', 'A');
    tab.draftId = draftId;
    await tab.perform('write', topic);
    expect(await callsByRun(tab.store)).toEqual(runs);
  });

  test.each([
    ['is closed', null, 1],
    ['has gone to another site', { id: 'later', origin: SITE }, 1],
    ['is too busy to answer', undefined, 2],
  ])('a second tab on the draft of one that %s', async (_, status, runs) => {
    const store = newStore();
    await new Tab(store, 1).perform('write', 'A');
    const second = new Tab(store, 2);
    second.recorder.statusOfTab = async () => status;
    await second.perform('build', 'A', 'built');
    expect(await listedRuns(store)).toHaveLength(runs);
  });

  test('two open tabs on one draft and topic keep their own runs', async () => {
    const store = newStore();
    const tabs = [new Tab(store, 1), new Tab(store, 2)];
    for (const tab of tabs) await tab.perform('write', 'A');
    for (const [number, tab] of tabs.entries()) await tab.perform('build', 'A', `built ${number}`);
    expect(await callsByRun(store)).toEqual([
      ['write A', 'built 0'],
      ['write A', 'built 1'],
    ]);
  });
});

describe('on an added site', () => {
  async function openSite(address = SITE) {
    const store = newStore();
    await writeSetting(store, 'sites', [SITE]);
    return Object.assign(new Tab(store, 1, address), { draftId: '' });
  }

  test.each([
    [9, [['calls one', 'calls two']]],
    [11, [['calls one'], ['calls two']]],
  ])('a call after %i quiet minutes', async (minutes, runs) => {
    const tab = await openSite();
    await tab.perform('calls', 'one');
    tab.store.skip(minutes * MINUTE);
    await tab.perform('calls', 'two');
    expect(await callsByRun(tab.store)).toEqual(runs);
  });

  test('a run starts with the site’s role names, and its address without the query', async () => {
    const tab = await openSite(`${SITE}/plan?session=private#part`);
    await writeSetting(tab.store, 'roleNames', { [SITE]: { role: 'Planner' }, 'https://other.test': { role: 'Cook' } });
    await tab.perform('calls', 'one');
    expect(await listedRuns(tab.store)).toMatchObject([{ page: `${SITE}/plan`, roleNames: { role: 'Planner' } }]);
  });
});
