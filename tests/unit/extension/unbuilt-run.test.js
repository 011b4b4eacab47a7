import { expect, test } from 'vitest';
import { chatOf, listedRuns, newStore, Tab } from '../../support/store.js';

test.each([
  ['joins a run that has only written', [], [['write', 'fine-tune']]],
  ['starts a run where the last one built its own', ['line'], [['write', 'build'], ['fine-tune']]],
])('work on a chat that no run made %s', async (_, built, kinds) => {
  const store = newStore();
  const tab = new Tab(store);
  await tab.perform('write', 'topic');
  if (built.length > 0) await tab.perform('build', 'topic', ...built);
  tab.chat = chatOf('made', 'by hand');
  await tab.perform('fine-tune', 'topic', 'made', 'by hand', 'and more');
  expect((await listedRuns(store)).map(({ actions }) => actions.map(({ kind }) => kind))).toEqual(kinds);
});
