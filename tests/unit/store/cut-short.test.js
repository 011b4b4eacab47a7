// A worker can end at any step of a transaction. IndexedDB then goes on without it, and commits what it was given.
import { IDBRequest, IDBTransaction } from 'fake-indexeddb';
import { openDB } from 'idb';
import { expect, test } from 'vitest';
import { ingest } from '../../../src/extension/background/ingest.ts';
import { deleteRuns, purgeRuns } from '../../../src/store/bin.ts';
import { savePrices } from '../../../src/store/prices.ts';
import { mergeRuns, splitRun } from '../../../src/store/regroup.ts';
import { deleteEverything, listRunIds } from '../../../src/store/runs.ts';
import { importRecording } from '../../../src/store/save.ts';
import { chatOf, listedRuns, newStore, Tab, throughFile } from '../../support/store.js';

/**
 * Runs `work`, and ends its script at the given step: a request that it makes, or an answer that it gets. From there
 * on it makes no request and hears no event. Gives whether it got that far.
 */
async function endedAt(step, work) {
  const { _execRequestAsync: request } = IDBTransaction.prototype;
  const { dispatchEvent: answer } = IDBRequest.prototype;
  const { promise: ending, resolve: end } = withResolvers();
  let [steps, dead] = [0, null];
  function isDead(transaction) {
    if (!dead && transaction && transaction.mode !== 'readonly' && ++steps > step) {
      dead = transaction;
      for (const type of ['complete', 'abort']) dead.addEventListener(type, () => end(true));
    }
    return dead !== null && dead === transaction;
  }
  IDBTransaction.prototype._execRequestAsync = function (...args) {
    return isDead(this) ? new IDBRequest() : request.apply(this, args);
  };
  IDBRequest.prototype.dispatchEvent = function (event) {
    if (isDead(this.transaction)) return;
    // A handler that ends midway does not get to cancel its event either.
    const { preventDefault } = event;
    event.preventDefault = () => dead === this.transaction || preventDefault.call(event);
    answer.call(this, event);
  };
  try {
    const finished = work().finally(() => dead && new Promise(() => {}));
    return await Promise.race([ending, finished.then(() => false)]);
  } finally {
    IDBTransaction.prototype._execRequestAsync = request;
    delete IDBRequest.prototype.dispatchEvent;
  }
}

function withResolvers() {
  const parts = {};
  parts.promise = new Promise((resolve) => Object.assign(parts, { resolve }));
  return parts;
}

/** Every row, without the ids that are drawn at random. */
async function contentsOf(store) {
  const database = await store.database();
  const names = [...database.objectStoreNames];
  const rows = await Promise.all(names.map((name) => database.getAll(name)));
  const plain = (row) => JSON.stringify(row).replace(/\b[0-9a-f]{32}\b/g, 'ID');
  return Object.fromEntries(names.map((name, position) => [name, rows[position].map(plain).sort()]));
}

const LONG = 'A message that is long enough to be shared between requests. '.repeat(40);

async function eventsOfABuild() {
  const tab = new Tab(newStore());
  tab.holds = true;
  await tab.begin('build', 'A');
  await tab.send({ type: 'screenplay', action: tab.action, text: 'the screenplay' });
  await tab.send({ type: 'upload', action: tab.action, body: Uint8Array.of(1, 2) });
  await (await tab.ask(LONG))();
  await tab.send({ type: 'call-request', id: tab.held.at(-1).id, gap: null, body: 'read late' });
  const img = `data:image/png;base64,${'A'.repeat(4000)}`;
  await tab.show({ ...chatOf(), messages: [{ type: 'msg', img }] }, tab.action);
  return tab.held;
}

test('wherever the worker ends, sending the event again gives what one whole sending gives', async () => {
  const events = await eventsOfABuild();
  const send = (tab, batch) => ingest(tab.recorder, tab.source, batch, []);
  let endings = 0;
  for (const [position, event] of events.entries()) {
    const whole = new Tab(newStore());
    await send(whole, events.slice(0, position + 1));
    for (let step = 0; ; step++, endings++) {
      const tab = new Tab(newStore());
      await tab.store.database();
      await send(tab, events.slice(0, position));
      if (!(await endedAt(step, () => send(tab, [event])))) break;
      await send(tab, [event]);
      expect(await contentsOf(tab.store), `${event.type}, step ${step}`).toEqual(await contentsOf(whole.store));
    }
  }
  expect(endings).toBeGreaterThan(10 * events.length);
});

async function twoRuns() {
  const tab = new Tab(newStore());
  await tab.perform('write', 'A');
  await tab.perform('build', 'A', LONG);
  await tab.perform('build', 'B', 'other');
  const [second, first] = await listRunIds(tab.store);
  const file = throughFile({ ...(await listedRuns(tab.store))[0], id: 'copy', ledger: null });
  return { store: tab.store, first, second, file };
}

test.each([
  ['a split', ({ store, first }) => splitRun(store, first, 1)],
  ['a merge', ({ store, first, second }) => mergeRuns(store, first, second)],
  ['an import', ({ store, file }) => importRecording(store, file)],
  ['a purge', ({ store, first }) => purgeRuns(store, [first]), ({ store, first }) => deleteRuns(store, [first])],
  ['saving prices', ({ store }) => savePrices(store, { model: { input: 1, output: 2 } })],
  ['deleting everything', ({ store }) => deleteEverything(store)],
])('%s is whole or absent, wherever its tab is closed', async (_, work, prepare) => {
  const prepared = async () => {
    const world = await twoRuns();
    await prepare?.(world);
    return world;
  };
  const [world, whole] = [await prepared(), await prepared()];
  await work(whole);
  const before = await contentsOf(world.store);
  let [step, now] = [0, before];
  while (JSON.stringify(now) === JSON.stringify(before)) {
    await endedAt(step++, () => work(world));
    now = await contentsOf(world.store);
  }
  const untimed = (contents) => JSON.parse(JSON.stringify(contents).replace(/\d{13}/g, 'TIME'));
  expect(untimed(now)).toEqual(untimed(await contentsOf(whole.store)));
  expect(step).toBeGreaterThan(5);
});

test('a new database that its worker never got to set up is set up by the next', async () => {
  const name = crypto.randomUUID();
  (await openDB(name, (await newStore().database()).version)).close();
  expect(await listRunIds(newStore(name))).toEqual([]);
});
