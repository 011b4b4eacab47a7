import { expect, test } from 'vitest';
import { maskOfPage } from '../../../src/extension/background/page-mask.ts';
import { newExchange, newRecording } from '../../../src/model/recording.ts';
import { deleteRuns, purgeRuns } from '../../../src/store/bin.ts';
import { maskLateKeys } from '../../../src/store/late-keys.ts';
import { loadRecording } from '../../../src/store/load.ts';
import { mergeRuns, splitRunAtCall } from '../../../src/store/regroup.ts';
import { listRunIds } from '../../../src/store/runs.ts';
import { importRecording } from '../../../src/store/save.ts';
import { saveSummary } from '../../../src/store/summary-cache.ts';
import { textOf } from '../../../src/util/bytes.ts';
import { CHAT_URL } from '../../support/runs.js';
import { chatOf, listedRuns, newStore, Tab, unusedPieces } from '../../support/store.js';

const ORIGIN = 'https://yazelin.github.io';
const PROMPT = { role: 'system', content: 'You plan trips. '.repeat(500) };
const messageOf = (step) => ({ role: 'user', content: `Step ${step} says 好. `.repeat(100) });
const requestAt = (step) =>
  JSON.stringify(
    { model: 'm', messages: [PROMPT, ...Array.from({ length: step + 1 }, (_, at) => messageOf(at))] },
    null,
    1,
  );
const requestsUpTo = (steps) => Array.from({ length: steps }, (_, step) => requestAt(step));

async function recorded(requests) {
  const tab = new Tab(newStore());
  await tab.begin('build', 'Trip');
  for (const body of requests)
    await tab.send({
      type: 'call-start',
      action: tab.action,
      url: CHAT_URL,
      method: 'POST',
      headers: [],
      gap: null,
      body,
    });
  return tab.store;
}

const fileOf = (requests, state = 'done') =>
  newRecording({ id: 'file', exchanges: requests.map((req, at) => newExchange({ url: CHAT_URL, at, req, state })) });

async function imported(requests) {
  const store = newStore();
  await importRecording(store, fileOf(requests));
  return store;
}

const everyRow = async (store) => {
  const database = await store.database();
  return JSON.stringify(await Promise.all([...database.objectStoreNames].map((name) => database.getAll(name))));
};
const requestsByRun = async (store) =>
  (await listedRuns(store)).map(({ exchanges }) => exchanges.map(({ req }) => textOf(req)));

test.each([
  ['recorded', recorded],
  ['imported', imported],
])('an agent that is %s has each message stored once, and loads with them shared', async (_, storeWith) => {
  const requests = requestsUpTo(40);
  const store = await storeWith(requests);
  const rows = await everyRow(store);
  for (const { content } of [PROMPT, messageOf(0), messageOf(39)]) expect(rows.split(content)).toHaveLength(2);
  expect(rows.length).toBeLessThan(2 * requests.at(-1).length);
  expect(await requestsByRun(store)).toEqual([requests]);
  const [{ exchanges }] = await listedRuns(store);
  const prompts = exchanges.map(({ req }) => req.pieces.find(({ text }) => text.includes(PROMPT.content)));
  expect(new Set(prompts).size).toBe(1);
});

test('a recorded message is masked once, and again when the page learns a key', () => {
  const pieceAt = (step, keys) =>
    maskOfPage('page', keys)
      .request(requestAt(step))
      .pieces.find(({ text }) => text.includes(PROMPT.content.slice(0, 8)));
  expect(pieceAt(1, ['trips. You plan'])).toBe(pieceAt(2, ['trips. You plan']));
  expect([pieceAt(3, []).text, pieceAt(4, ['trips. You plan']).text]).toEqual([
    expect.stringContaining(PROMPT.content),
    expect.stringContaining('[key]'),
  ]);
});

test('a request of thousands of pieces comes back whole', async () => {
  const request = JSON.stringify({ messages: Array.from({ length: 1100 }, (_, at) => ({ at: at % 700 })) });
  expect(await requestsByRun(await imported([request]))).toEqual([[request]]);
});

test('a split, a merge and a purge leave no piece missing and none behind', async () => {
  const requests = requestsUpTo(30);
  const store = await recorded(requests);
  const [id] = await listRunIds(store);
  const whole = await (await store.database()).count('bodies');
  await mergeRuns(store, ...(await splitRunAtCall(store, id, 20)).runIds);
  expect([await requestsByRun(store), await (await store.database()).count('bodies')]).toEqual([[requests], whole]);

  const [, late] = (await splitRunAtCall(store, id, 20)).runIds;
  expect(await requestsByRun(store)).toEqual([requests.slice(0, 20), requests.slice(20)]);
  await deleteRuns(store, [late]);
  await purgeRuns(store, [late]);
  expect(await requestsByRun(store)).toEqual([requests.slice(0, 20)]);
  expect(await everyRow(store)).not.toContain('Step 20 ');
  expect(await unusedPieces(store)).toEqual([]);
});

test('a file that finishes a stored call replaces its request, and leaves no piece of the old one', async () => {
  const store = newStore();
  await importRecording(store, fileOf([requestAt(1)], 'interrupted'));
  await importRecording(store, fileOf([requestAt(0)]));
  expect(textOf((await loadRecording(store, 'file')).exchanges[0].req)).toBe(requestAt(0));
  expect(await unusedPieces(store)).toEqual([]);
});

test('a key that is learnt late is masked in all that the tab had stored', async () => {
  const key = 'plain 4711 "passphrase"';
  const tab = new Tab(newStore());
  await tab.perform('build', `first ${key}`, `line ${key}`);
  tab.context = [
    { role: 'user', content: `${PROMPT.content} ${key}` },
    ...Array.from({ length: 40 }, (_, at) => ({ at })),
  ];
  await tab.perform('write', 'second');
  await tab.send({ type: 'screenplay', action: tab.action, text: key });
  await tab.send({ type: 'log', action: tab.action, text: key });
  await tab.show(chatOf(`line ${key}`, 'typed'));
  const [second, first] = await listRunIds(tab.store);
  await saveSummary(tab.store, first, { firstWords: key }, [{ text: key }]);
  await mergeRuns(tab.store, first, second);
  const before = await requestsByRun(tab.store);
  await tab.perform('write', `third ${key}`);
  await deleteRuns(tab.store, (await listRunIds(tab.store)).slice(0, 1));

  await maskLateKeys(tab.store, 1, ORIGIN, [key]);
  expect(await everyRow(tab.store)).not.toContain('4711 ');
  const masked = before[0].map((request) => request.replaceAll(JSON.stringify(key).slice(1, -1), '[key]'));
  expect(await requestsByRun(tab.store)).toEqual([masked]);
  expect(await unusedPieces(tab.store)).toEqual([]);
});
