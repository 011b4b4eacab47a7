import { textOf } from '../../../src/util/bytes.ts';
import { agentRecording } from '../../support/long-agent.js';
import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { BlobWriter, TextReader, ZipWriter } from '@zip.js/zip.js';
import { expect, test } from 'vitest';
import { countsAsCall } from '../../../src/apps/endpoints.ts';
import { APPS } from '../../../src/apps/index.ts';
import { storedBenches } from '../../../src/archive/benches.ts';
import { archiveFiles } from '../../../src/archive/export.ts';
import { importAll } from '../../../src/archive/import.ts';
import { MANIFEST_FILE } from '../../../src/archive/manifest.ts';
import { importSummary } from '../../../src/archive/summary.ts';
import { benchFromJson } from '../../../src/experiments/read-bench.ts';
import { recordingFromJson } from '../../../src/formats/recording/read.ts';
import { recordingToJson } from '../../../src/formats/recording/write.ts';
import { deleteBench, putBench, updateBench } from '../../../src/store/benches.ts';
import { deleteRuns, listBin } from '../../../src/store/bin.ts';
import { checksOfSite, saveChecks } from '../../../src/store/checks.ts';
import { connectionTo } from '../../../src/store/database.ts';
import { loadRecording } from '../../../src/store/load.ts';
import { savePrices } from '../../../src/store/prices.ts';
import { allRegroupings, mergeRuns, regroupingsOf, reverseRegrouping } from '../../../src/store/regroup.ts';
import { changeRun, deleteEverything, listRunIds } from '../../../src/store/runs.ts';
import { importRecording } from '../../../src/store/save.ts';
import { readSetting, writeSetting } from '../../../src/store/settings.ts';
import { zipArchive, zipEntries, zipToBlob } from '../../../viewer/library/zip.ts';
import { hasReal, REAL_RUNS, ROOT, real } from '../../support/files.js';
import { fullRun } from '../../support/runs.js';
import { needs } from '../../support/tags.js';

const SITE = 'https://pipeline.test';
const fixture = (name) => readFileSync(path.join(ROOT, 'tests/fixtures', name));
const BENCH = benchFromJson(JSON.parse(fixture('bench-1.json')), APPS);

let clock = Date.now();
const newStore = () => ({
  database: connectionTo(crypto.randomUUID()),
  announce() {},
  countsAsCall,
  now: () => (clock += 1000),
});

const addRun = (store, id, more = {}) =>
  importRecording(store, { ...recordingFromJson(fullRun({ id, name: id })), ...more });

function watch() {
  const problems = [];
  return { problems, onProgress() {}, onProblem: (item, cause) => problems.push(`${item}: ${cause.en}`) };
}

async function exported(store) {
  const observer = watch();
  const { readable, writable } = new TransformStream();
  const [zip] = await Promise.all([
    new Response(readable).blob(),
    zipArchive(writable, archiveFiles(store, observer, APPS)),
  ]);
  return { zip, problems: observer.problems };
}

async function restored(store, zip) {
  const observer = watch();
  const imported = await importAll(store, await zipEntries(zip), observer, APPS);
  return {
    ...imported,
    problems: observer.problems,
    message: importSummary([imported], { added: [], waiting: [] })?.en,
  };
}

test.each([
  ['older', 'newer'],
  ['newer', 'older'],
])('a run that the newer archive has in the bin ends there, restoring the %s and then the %s', async (...order) => {
  const [store, other] = [newStore(), newStore()];
  await addRun(store, 'run');
  const older = await exported(store);
  await deleteRuns(store, ['run']);
  const archives = { older, newer: await exported(store) };
  for (const name of order) await restored(other, archives[name].zip);
  expect(await listBin(other)).toMatchObject([{ id: 'run' }]);
});

async function contents(store) {
  const bin = (await listBin(store)).map(({ id, deletedAt }) => [id, deletedAt]).sort();
  const listed = (await listRunIds(store)).sort();
  const load = (id) => loadRecording(store, id);
  const runs = await Promise.all([...listed, ...bin.map(([id]) => id)].map(load));
  const [regroupings, roleNames] = [await allRegroupings(store), await readSetting(store, 'roleNames')];
  return { listed, bin, runs, regroupings, roleNames, ...(await storedBenches(store, APPS)) };
}

/** A run that is dated by its zip entry gains a ledger, which holds that date. */
const undated = ({ runs, ...rest }) => ({ ...rest, runs: runs.map((run) => ({ ...run, ledger: null })) });

async function filled() {
  const store = newStore();
  for (const id of ['kept', 'binned']) await addRun(store, id);
  await deleteRuns(store, ['binned']);
  await putBench(store, BENCH);
  await writeSetting(store, 'roleNames', { [SITE]: { 'role-1': '規劃' } });
  await writeSetting(store, 'sites', [SITE]);
  return store;
}

async function altered(zip, change) {
  const files = {};
  for (const { name, read } of await zipEntries(zip)) files[name] = Buffer.from(await read()).toString();
  return zipToBlob(Object.entries(change(files)));
}

test('export, delete everything, restore: all that the user made is back, and restoring again changes nothing', async () => {
  const store = await filled();
  const before = await contents(store);
  const { zip, problems } = await exported(store);
  await deleteEverything(store);
  expect([problems, await contents(store)]).toEqual([[], await contents(newStore())]);

  expect(await restored(store, zip)).toMatchObject({
    problems: [],
    sites: [],
    message: 'Imported 3 files. 1 run is in the bin. Restored 1 role name.',
  });
  expect(await contents(store)).toEqual(before);
  expect((await restored(store, zip)).message).toBe('Imported 0 files. 3 already here, with nothing newer.');
  expect(await contents(store)).toEqual(before);
});

test("a site's checks come back from an archive, and never replace those that are here", async () => {
  const [store, checks] = [newStore(), { budget: { calls: 3 } }];
  await saveChecks(store, { [SITE]: checks });
  const { zip } = await exported(store);
  await deleteEverything(store);
  expect(await checksOfSite(store, SITE)).toEqual({});
  expect((await restored(store, zip)).message).toContain('Restored the checks of 1 site.');
  expect(await checksOfSite(store, SITE)).toEqual(checks);

  await saveChecks(store, { [SITE]: { off: ['call-failed'] } });
  expect((await restored(store, zip)).problems).toEqual([expect.stringContaining('differ from those here')]);
  expect(await checksOfSite(store, SITE)).toEqual({ off: ['call-failed'] });
});

test('prices come back from an archive, and never replace those that are here', async () => {
  const store = newStore();
  await savePrices(store, { a: { call: 1 }, b: { input: 1, output: 2 } });
  const { zip } = await exported(store);
  await deleteEverything(store);
  expect(await readSetting(store, 'prices')).toEqual({});
  await savePrices(store, { A: { call: 3 } });
  expect(await restored(store, zip)).toMatchObject({
    message: expect.stringContaining('Restored the prices of 1 model.'),
    problems: [expect.stringContaining('differs from the one here')],
  });
  expect(await readSetting(store, 'prices')).toEqual({ A: { call: 3 }, b: { input: 1, output: 2 } });
});

test('the real recordings come back the same from an archive', needs(hasReal), async () => {
  const [store, other] = [newStore(), newStore()];
  await importAll(
    store,
    REAL_RUNS.map((name) => ({ name, read: async () => readFileSync(real('recordings', name)) })),
    watch(),
    APPS,
  );
  expect((await restored(other, (await exported(store)).zip)).message).toBe('Imported 9 files.');
  expect(await contents(other)).toEqual(await contents(store));
});

test('a merge can still be reversed after a restore', async () => {
  const [store, other] = [newStore(), newStore()];
  for (const id of ['first', 'second']) await addRun(store, id);
  const merge = await mergeRuns(store, 'first', 'second');
  await restored(other, (await exported(store)).zip);
  expect(await regroupingsOf(other, 'first')).toEqual([merge]);
  await reverseRegrouping(other, merge.id);
  const { runs } = await contents(other);
  const { exchanges } = recordingFromJson(fullRun());
  expect(runs.map((run) => [run.name, run.exchanges.map(({ res }) => res)])).toEqual(
    ['first', 'second'].map((name) => [name, exchanges.map(({ res }) => res)]),
  );
});

test('on another computer, the added sites are handed to the caller, who can ask for permission', async () => {
  const [{ zip }, other] = [await exported(await filled()), newStore()];
  expect([(await restored(other, zip)).sites, await readSetting(other, 'sites')]).toEqual([[SITE], []]);
});

test.each([
  [
    'the older, then the newer',
    [0, 1],
    'Imported 2 files. 2 replaced an older copy that was here. Restored 1 role name.',
  ],
  ['the newer, then the older', [1, 0], 'Imported 0 files. 2 already here, with nothing newer.'],
])('restoring %s gives the newer run, bench and role name', async (_, order, message) => {
  const store = newStore();
  await addRun(store, 'run', { page: `${SITE}/app` });
  const zips = [];
  for (const [name, trials] of [
    ['old', BENCH.trials.slice(1)],
    ['new', BENCH.trials],
  ]) {
    await changeRun(store, 'run', { name, roleNames: { role: name } });
    await writeSetting(store, 'roleNames', { [SITE]: { role: name } });
    await putBench(store, { ...BENCH, trials });
    zips.push((await exported(store)).zip);
  }
  const other = newStore();
  await restored(other, zips[order[0]]);
  expect((await restored(other, zips[order[1]])).message).toBe(message);
  expect(await contents(other)).toEqual(await contents(store));
});

test('an archive that the first release wrote opens whole', async () => {
  const store = newStore();
  expect(await restored(store, new Blob([fixture('archive-1.zip')]))).toMatchObject({
    problems: [],
    message: 'Imported 2 files.',
  });
  const { runs, benches } = undated(await contents(store));
  const files = runs.map((run) => JSON.parse(JSON.stringify(recordingToJson(run))));
  expect([files, benches]).toEqual([[JSON.parse(fixture('format-1.json'))], [BENCH]]);
});

test.each([[['old', 'new']], [['new', 'old']]])(
  'of two archives of the first release, %j, the later one names the run',
  async (order) => {
    const store = newStore();
    for (const name of order) {
      const zip = new ZipWriter(new BlobWriter(), {
        useWebWorkers: false,
        lastModDate: new Date(name === 'old' ? 1.7e12 : 1.71e12),
      });
      await zip.add('runs/run.json', new TextReader(JSON.stringify(fullRun({ id: 'run', name }))));
      await restored(store, await zip.close());
    }
    expect((await contents(store)).runs.map(({ name }) => name)).toEqual(['new']);
  },
);

test('an archive that was unzipped and zipped again, inside a folder, gives the same', async () => {
  const [store, other] = [await filled(), newStore()];
  const inFolder = (files) =>
    Object.fromEntries(
      Object.entries(files)
        .reverse()
        .map(([name, text]) => [`backup/${name}`, text]),
    );
  await restored(other, await altered((await exported(store)).zip, inFolder));
  expect(undated(await contents(other))).toEqual(await contents(store));
});

test('an invalid bench and a run that cannot be written are named, and stop no other', async () => {
  const store = await filled();
  const before = await contents(store);
  await putBench(store, { ...BENCH, id: 'broken', cases: 5 });
  await addRun(store, 'unwritable', { foreign: { size: 1n } });
  expect(await storedBenches(store, APPS)).toMatchObject({ benches: [BENCH], invalid: [{ record: { id: 'broken' } }] });

  const [{ zip, problems }, other] = [await exported(store), newStore()];
  expect(problems).toEqual([
    expect.stringMatching(/^unwritable: Left out of the archive\. /),
    'bench-broken: Left out of the archive. "cases" is wrong: expected Array.',
  ]);
  await restored(other, zip);
  expect(await contents(other)).toEqual(before);
});

test('an archive mends a stored bench that cannot be read', async () => {
  const store = await filled();
  const { zip } = await exported(store);
  await putBench(store, { id: BENCH.id });
  await restored(store, zip);
  expect(await storedBenches(store, APPS)).toEqual({ benches: [BENCH], invalid: [] });
});

test('a running bench that was deleted is not brought back by its next reply', async () => {
  const store = await filled();
  await deleteBench(store, BENCH.id);
  await expect(updateBench(store, BENCH)).rejects.toThrow('The bench was deleted.');
  expect((await storedBenches(store, APPS)).benches).toEqual([]);
});

test('an entry whose bytes are damaged is named, and stops no other', async () => {
  const bytes = Buffer.from(await (await exported(await filled())).zip.arrayBuffer());
  bytes[bytes.indexOf('runs/run-kept') + 300] ^= 0xff;
  const { problems, items } = await restored(newStore(), new Blob([bytes]));
  expect(problems).toEqual(['runs/run-kept-kept.json: This entry of the archive is damaged.']);
  expect(items.map(({ id }) => id)).toEqual(['binned', BENCH.id]);
});

const withManifest = async (change) =>
  altered((await exported(await filled())).zip, (files) => ({
    ...files,
    [MANIFEST_FILE]: change(files[MANIFEST_FILE]),
  }));

test.each([
  ['is cut short', (text) => text.slice(0, 30), /cut short/, 0],
  [
    'names no real site',
    (text) => JSON.stringify({ ...JSON.parse(text), sites: ['https://*'] }),
    /"sites.0" is wrong/,
    1,
  ],
])('a manifest that %s is named, and the rest is restored', async (_, change, cause, roleNames) => {
  const store = newStore();
  expect(await restored(store, await withManifest(change))).toMatchObject({
    problems: [expect.stringMatching(cause)],
    sites: [],
    roleNames,
  });
  expect(await contents(store)).toMatchObject({
    listed: ['kept'],
    bin: [['binned', expect.any(Number)]],
    benches: [BENCH],
  });
});

test('nothing is restored from an archive of a newer version', async () => {
  const store = newStore();
  const { problems } = await restored(store, await withManifest(() => '{"crewRecorderArchive": 3}'));
  expect(problems).toEqual([expect.stringMatching(/version 3, newer .* Update Crew Recorder/)]);
  expect(await contents(store)).toEqual(await contents(newStore()));
});

test('a run that repeats a long history goes out as a journal, and comes back whole', async () => {
  const [store, other] = [newStore(), newStore()];
  await importRecording(store, { ...agentRecording('anthropic', 60), topic: 'The archive' });
  await addRun(store, 'short');
  const { zip } = await exported(store);
  const entries = await zipEntries(zip);
  expect(entries.map(({ name }) => name).sort()).toEqual([
    MANIFEST_FILE,
    'runs/run-anthropic-60-anthropic-60.jsonl',
    'runs/run-short-short.json',
  ]);
  expect((await entries.find(({ name }) => name.endsWith('.jsonl')).read()).length).toBeLessThan(500_000);
  expect((await restored(other, zip)).problems).toEqual([]);
  const [sent, back] = await Promise.all([store, other].map((one) => loadRecording(one, 'anthropic-60')));
  expect(recordingToJson(back)).toEqual(recordingToJson(sent));
});

test('an archive of version 2 opens', async () => {
  const store = newStore();
  expect((await restored(store, new Blob([fixture('archive-2.zip')]))).problems).toEqual([]);
  const { topic, exchanges } = await loadRecording(store, 'anthropic-60');
  expect([topic, exchanges.length]).toEqual(['The archive', 60]);
  expect(JSON.parse(textOf(exchanges[59].req)).messages).toHaveLength(119);
  expect(await listRunIds(store)).toContain('short');
});
