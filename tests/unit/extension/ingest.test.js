import { expect, test } from 'vitest';
import { ingest } from '../../../src/extension/background/ingest.ts';
import { writeSetting } from '../../../src/store/settings.ts';
import { listedRuns, newStore, Tab, wordsOf } from '../../support/store.js';

const exchangesIn = async (store) => (await listedRuns(store)).flatMap(({ exchanges }) => exchanges);

/** A tab that has made one call, whose events are still held: a log row, the start and the end. */
async function holdingTab(words = 'hello') {
  const tab = new Tab(newStore());
  tab.holds = true;
  await tab.perform('write', words);
  return tab;
}

test('a batch that is sent again, whole or in part, changes nothing', async () => {
  const tab = await holdingTab();
  const events = [...tab.held];
  await tab.deliver();
  const once = await listedRuns(tab.store);
  expect(once).toMatchObject([{ id: tab.outcome.runId, exchanges: [{ state: 'done', status: 200 }] }]);
  for (const again of [events, events.slice(0, 2)]) {
    await ingest(tab.recorder, tab.source, again, []);
    expect(await listedRuns(tab.store)).toEqual(once);
  }
});

test('a key that came with the batch is masked in every part of the run', async () => {
  const key = 'no known shape 12345';
  const tab = await holdingTab(key);
  await ingest(tab.recorder, tab.source, tab.held, [key]);
  const runs = await listedRuns(tab.store);
  expect(runs.map(wordsOf)).toEqual([['write [key]']]);
  expect(JSON.stringify(runs)).not.toContain('known shape');
});

test('a request that arrives as the bytes of a text is stored as that text', async () => {
  const tab = await holdingTab('晚安');
  const [, start] = tab.held;
  const text = start.body;
  start.body = new TextEncoder().encode(text);
  await tab.deliver();
  expect(await exchangesIn(tab.store)).toMatchObject([{ req: text }]);
});

test('events of the wrong shape are passed over, and stop no other', async () => {
  const tab = await holdingTab();
  const [, start] = tab.held;
  tab.held.unshift(null, 'text', { type: 'unknown' }, { ...start, id: 'a:1' }, { ...start, id: 90, at: Number.NaN });
  await tab.deliver();
  expect((await listedRuns(tab.store)).map(wordsOf)).toEqual([['write hello']]);
});

test.each([
  ['base64', { base64: '/wAB' }],
  ['a Blob', new Blob([Uint8Array.of(255, 0, 1)])],
])('a body that travels as %s is stored as its bytes', async (_, body) => {
  const tab = await holdingTab();
  tab.held.at(-1).body = body;
  await tab.deliver();
  expect([...(await exchangesIn(tab.store))[0].res]).toEqual([255, 0, 1]);
});

test('a failing database fails the batch, so that the tab sends it again', async () => {
  const tab = await holdingTab();
  const full = { ...tab.store, database: () => Promise.reject(new DOMException('Full', 'QuotaExceededError')) };
  await expect(ingest({ ...tab.recorder, store: full }, tab.source, tab.held, [])).rejects.toThrow('Full');
});

test('a page cannot end the call of another page', async () => {
  const tab = await holdingTab();
  const other = new Tab(tab.store, 2);
  other.held.push(tab.held.pop());
  await tab.deliver();
  await other.deliver();
  expect(await exchangesIn(tab.store)).toMatchObject([{ state: 'pending', res: null }]);
});

test('only the very origin that was added is recorded', async () => {
  const store = newStore();
  await writeSetting(store, 'sites', ['https://added.test']);
  const urls = ['https://added.test/', 'http://added.test/', 'https://added.test:8443/', 'https://sub.added.test/'];
  for (const [tabId, url] of urls.entries()) await new Tab(store, tabId, url).perform('calls', url);
  expect((await listedRuns(store)).map(wordsOf)).toEqual([['calls https://added.test/']]);
});
