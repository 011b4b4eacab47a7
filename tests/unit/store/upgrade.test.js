// database-1.json.gz is every row that release 49c6603 wrote in Chromium for a scripted practice run, two imports, a
// deletion, a split, a bench and a pause, with the recordings that it then exported. database-3.json.gz is the same
// of release 035b2fe's store, run on fake-indexeddb with scripted tabs: a chat, an agent, a note, a split and an import.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { openDB } from 'idb';
import { expect, test } from 'vitest';
import { recordingFromJson } from '../../../src/formats/recording/read.ts';
import { listBenches } from '../../../src/store/benches.ts';
import { listBin } from '../../../src/store/bin.ts';
import { loadRecording } from '../../../src/store/load.ts';
import { isPaused, setPaused } from '../../../src/store/pauses.ts';
import { allRegroupings, mergeRuns, reverseRegrouping } from '../../../src/store/regroup.ts';
import { importRecording } from '../../../src/store/save.ts';
import { DATABASE_VERSION } from '../../../src/store/upgrades.ts';
import { listedRuns, newStore, Tab, withWholeRequests } from '../../support/store.js';

const fixture = (version) =>
  JSON.parse(
    gunzipSync(readFileSync(new URL(`../../fixtures/database-${version}.json.gz`, import.meta.url))),
    (_, value) => (value?.base64 ? new Uint8Array(Buffer.from(value.base64, 'base64')) : value),
  );
const { stores, exported } = fixture(1);
const recordings = exported.map((file) => recordingFromJson(file));
const withoutLedger = (recording) => ({ ...recording, ledger: null });

async function releasedDatabase(version = 1) {
  const name = crypto.randomUUID();
  const old = await openDB(name, version, {
    upgrade(database) {
      for (const [storeName, { keyPath, indexes, multiEntry = [], keys, rows }] of Object.entries(
        fixture(version).stores,
      )) {
        const created = database.createObjectStore(storeName, { keyPath });
        for (const [index, path] of Object.entries(indexes))
          created.createIndex(index, path, { multiEntry: multiEntry.includes(index) });
        for (const [position, row] of rows.entries()) created.put(row, keyPath ? undefined : keys[position]);
      }
    },
  });
  old.close();
  return newStore(name);
}

test('every run opens as the release exported it, with the bin, the bench and the pause', async () => {
  const store = await releasedDatabase();
  expect((await store.database()).version).toBe(DATABASE_VERSION);
  for (const recording of recordings)
    expect(withWholeRequests(withoutLedger(await loadRecording(store, recording.id)))).toEqual(
      withWholeRequests(recording),
    );
  expect([recordings.length, (await listBin(store)).length, (await listBenches(store)).length]).toEqual([3, 2, 1]);
  expect(await isPaused(store)).toBe(true);
});

test("the release's own exports are known again, and its runs can be merged and parted", async () => {
  const store = await releasedDatabase();
  for (const recording of recordings) expect((await importRecording(store, recording)).outcome).toBe('same');
  const [, first, second] = recordings;
  await reverseRegrouping(store, (await mergeRuns(store, first.id, second.id)).id);
  for (const { id, exchanges, pageHtml } of [first, second].map(withWholeRequests))
    expect(withWholeRequests(await loadRecording(store, id))).toMatchObject({ exchanges, pageHtml });
});

test('a hand edit still joins a run that the release recorded', async () => {
  const store = await releasedDatabase();
  const { id, live } = stores.runs.rows.find((row) => row.live);
  store.skip(live.lastAt + 60_000 - store.now());
  await setPaused(store, false);
  const tab = new Tab(store, 1, `${live.origin}/`);
  tab.source.visit.isApp = true;
  const { pageState: script } = recordings.find((recording) => recording.id === id);
  const edited = { ...script, settings: { title: 'by hand' } };
  await Object.assign(tab, { draftId: live.draftId, chat: script }).show(edited);
  expect((await listedRuns(store)).find((run) => run.id === id).pageState).toEqual(edited);
});

test('database 3 opens whole, with its note, split, bin, bench and pause', async () => {
  const store = await releasedDatabase(3);
  const released = fixture(3).exported.map((file) => recordingFromJson(file));
  for (const recording of released)
    expect(withWholeRequests(await loadRecording(store, recording.id))).toMatchObject(withWholeRequests(recording));
  expect([released.length, (await listBin(store)).length, (await listBenches(store)).length]).toEqual([4, 1, 1]);
  expect(await isPaused(store, Date.parse('2026-01-02'))).toBe(true);

  const [split] = await allRegroupings(store);
  const { exchanges } = await loadRecording(store, (await reverseRegrouping(store, split.id))[0]);
  expect(exchanges).toHaveLength(6);
  expect(exchanges[5].req.pieces[2]).toBe(exchanges[0].req.pieces[2]);
});
