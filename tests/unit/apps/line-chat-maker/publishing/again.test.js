import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { APPS } from '../../../../../src/apps/index.ts';
import { mainBatch } from '../../../../../src/apps/line-chat-maker/analysis/pictures/orders.ts';
import { encodeGrid, openDiskSite } from '../../../../../src/apps/line-chat-maker/cli/disk-site.ts';
import { NO_EDITS, placementKey, planEdits } from '../../../../../src/apps/line-chat-maker/publishing/arrange.ts';
import { planPublish } from '../../../../../src/apps/line-chat-maker/publishing/publish.ts';
import { planRebuild } from '../../../../../src/apps/line-chat-maker/publishing/rebuild.ts';
import { applyPlan, applyShownPlan } from '../../../../../src/apps/line-chat-maker/publishing/site.ts';
import { recordingOnSite } from '../../../../../src/apps/line-chat-maker/publishing/site-files.ts';
import { wholeRecording } from '../../../../../src/apps/line-chat-maker/publishing/whole-recording.ts';
import { DATA_ELEMENT_ID, unpackShowcase } from '../../../../../src/export/showcase/pack.ts';
import { showcasePage } from '../../../../../src/export/showcase/page.ts';
import { recordingFromJson } from '../../../../../src/formats/recording/read.ts';
import { readRun } from '../../../../../src/index.ts';
import {
  copyOfSite,
  filesIn,
  hasCheckouts,
  readJson,
  real,
  SITE_DATA,
  SITE_FILES,
  scratch,
} from '../../../../support/files.js';
import { art, executor, fileOf, fullRun, GRID, runOf, texts, writer } from '../../../../support/runs.js';
import { needs } from '../../../../support/tags.js';

const dated = (calls, from) => calls.map((call, position) => ({ ...call, at: from + position }));
const fineTune = dated(executor([['append_messages', { messages: texts(1) }]]), 2000);
const ours = ({ before = [], after = [], ...added } = {}) => {
  const file = fullRun(added);
  return readRun(recordingFromJson({ ...file, rec: [...before, ...dated(file.rec, 1000), ...after] }));
};

const entries = (folder) => readJson(path.join(folder, 'data/runs.json')).runs;
const listed = (folder) => entries(folder).map(({ file, label, why }) => `${file} ${label} ${why}`.trim());
const MINE = { name: 'mine', label: 'Mine', why: 'Look' };

/** Gives the warnings. */
async function publish(folder, run, publication = {}) {
  const plan = await planPublish(await openDiskSite(folder), run, publication, encodeGrid);
  await applyPlan(plan);
  return plan.warnings.map(({ en }) => en).join('\n');
}

async function taken(folder, name) {
  const site = await openDiskSite(folder);
  return wholeRecording(site, name, await recordingOnSite(site, name));
}

async function siteWithOurs() {
  const folder = scratch(SITE_FILES);
  await publish(folder, ours(), MINE);
  return folder;
}

describe('a run that is published', () => {
  test.each([
    ['as it was', {}],
    ['renamed and edited', { name: 'renamed', embed: '<div>edited</div>' }],
    ['with more calls', { after: fineTune }],
    ['with more calls and another id', { after: fineTune, id: 'other' }],
    ['merged into an earlier run', { before: dated([writer('earlier')], 1), id: 'earlier' }],
  ])('is updated %s, and keeps its name and why', async (_, change) => {
    const folder = await siteWithOurs();
    const run = ours(change);
    expect(await publish(folder, run, { label: 'Mended' })).not.toMatch(/another run|twice/);
    expect(listed(folder).slice(2)).toEqual(['run-mine.json Mended Look']);
    expect(readJson(path.join(folder, 'record/run-mine.json')).rec).toHaveLength(run.calls.length);
  });

  test('is known from runs.json alone', async () => {
    const folder = scratch({ 'data/runs.json': readFileSync(path.join(await siteWithOurs(), 'data/runs.json')) });
    await publish(folder, ours({ after: fineTune }));
    expect(listed(folder).slice(2)).toEqual(['run-mine.json Mine Look']);
  });

  test('is known after the site’s build script dropped it', async () => {
    const folder = await siteWithOurs();
    writeFileSync(path.join(folder, 'data/runs.json'), SITE_FILES['data/runs.json']);
    await publish(folder, ours());
    expect(listed(folder).slice(2)).toEqual(['run-mine.json Mine Look']);
  });

  test('is not mistaken for a later run with the same words', async () => {
    const folder = await siteWithOurs();
    await publish(folder, readRun(recordingFromJson({ ...fullRun({ id: 'later' }), rec: dated(fullRun().rec, 9000) })));
    expect(listed(folder).slice(2)).toEqual(['run-mine.json Mine Look', 'run-full.json topic']);
  });

  test('warns of a second name, and of calls that the site would lose', async () => {
    const folder = scratch(SITE_FILES);
    await publish(folder, ours({ after: fineTune }), MINE);
    expect(await publish(folder, ours())).toContain('holds 2 calls more');
    expect(await publish(folder, ours(), { name: 'copy' })).toContain('also published as "mine"');
  });
});

test('a run with no picture never gains the grid or the why of the run that it replaces', async () => {
  const folder = await siteWithOurs();
  const bare = runOf([art(['(照片):x'])]);
  expect(await publish(folder, bare, { name: 'mine' })).toMatch(/another run.*no picture/s);
  expect(filesIn(folder)).not.toHaveProperty(['assets/grid-mine.jpg']);
  // Earlier versions left the file behind.
  writeFileSync(path.join(folder, 'assets/grid-mine.jpg'), GRID);
  expect(await publish(folder, bare, { name: 'mine' })).toContain('no picture');
  await applyPlan(await planRebuild(await openDiskSite(folder), encodeGrid));
  expect(entries(folder)[2]).not.toHaveProperty('grid');
  expect(entries(folder)[2]).toMatchObject({ label: 'topic', why: '' });
});

test('a supplied grid stays while the run grows, until pictures are ordered again', async () => {
  const folder = scratch(SITE_FILES);
  const calls = dated([art(['(照片):x'])], 1);
  await publish(folder, readRun({ ...runOf(calls).recording, picture: GRID }), MINE);
  await publish(folder, runOf([...calls, ...fineTune]));
  expect(entries(folder)[2].grid).toBe('assets/grid-mine.jpg');
  await publish(folder, runOf([...calls, ...fineTune, art(['(貼圖):y', '(貼圖):z'])]));
  expect(entries(folder)[2]).not.toHaveProperty('grid');
});

test.each([' ', '\u3000\t', '\u200b', '\u3164'])(
  'the label %j is refused, in publishing and in arranging',
  async (label) => {
    const folder = scratch(SITE_FILES);
    await expect(publish(folder, ours(), { label })).rejects.toThrow('cannot be blank');
    const site = await openDiskSite(folder);
    const listings = { [placementKey(site, site.data.runs[0])]: { label } };
    await expect(planEdits(site, { ...NO_EDITS, listings })).rejects.toThrow('cannot be blank');
    expect(filesIn(folder)).toEqual(filesIn(scratch(SITE_FILES)));
  },
);

test('edits apply to the site as it has since become, and keep what another writer did', async () => {
  const folder = scratch(SITE_FILES);
  const site = await openDiskSite(folder);
  const [first, second] = site.data.runs.map((entry) => placementKey(site, entry));
  const plan = await planEdits(site, {
    ...NO_EDITS,
    order: [second, first],
    listings: { [first]: { label: 'Typed' } },
  });
  const runs = [
    { ...SITE_DATA.runs[0], why: 'theirs' },
    { file: 'run-new.json', label: 'New', why: '' },
    SITE_DATA.runs[1],
  ];
  writeFileSync(path.join(folder, 'data/runs.json'), JSON.stringify({ ...SITE_DATA, runs }));
  await applyShownPlan(plan);
  expect(listed(folder)).toEqual([
    'run-second.json Second a <b> & c',
    'run-first.json Typed theirs',
    'run-new.json New',
  ]);
});

test('the ledger is in nothing that is made public', async () => {
  const results = [{ key: 'r', action: null, at: 1, byHand: true, pageState: { messages: [{ text: 'taken back' }] } }];
  const ledger = { of: 'full', changedAt: 1, actions: [], calls: [], logs: [], results };
  const run = readRun({ ...ours().recording, ledger });
  const folder = scratch(SITE_FILES);
  await publish(folder, run, MINE);
  expect(Object.values(filesIn(folder)).join()).not.toContain('taken back');
  const page = await showcasePage({ runs: [{ run }], benches: [] }, { script: '', style: '' }, APPS);
  const { runs } = await unpackShowcase(new RegExp(`id="${DATA_ELEMENT_ID}">(.*?)<`).exec(page)[1]);
  expect(runs[0].recording.ledger).toBeNull();
});

describe('a recording taken from the site', () => {
  const files = (entry) => ({
    'data/runs.json': JSON.stringify({
      ...SITE_DATA,
      runs: [{ file: 'run-old.json', label: 'Old', why: 'See', ...entry }],
    }),
    'data/embeds/shared.css': '.phone{}',
    'data/embeds/old.html': '<div>晚安</div>',
    'assets/shared-grid.jpg': GRID,
    'record/run-old.json': JSON.stringify(fileOf([art(['(照片):x'])])),
  });
  const take = (entry) => taken(scratch(files(entry)), 'old');

  test('has its label, its embed and its grid', async () => {
    const recording = await take({ embed: 'data/embeds/old.html', grid: 'assets/shared-grid.jpg' });
    expect(recording).toMatchObject({
      published: { label: 'Old', why: 'See' },
      pageHtml: '<div>晚安</div>\n<style>.phone{}</style>',
    });
    expect(recording.picture).toHaveLength(GRID.length);
  });

  test('has no file that its entry does not name, or names by a path that climbs', async () => {
    expect(await take({ embed: null })).toMatchObject({ pageHtml: null, picture: null });
    expect(await take({ embed: 'data/../record/run-old.json' })).toMatchObject({ pageHtml: null });
  });
});

test('the real site knows its own runs, and gives them whole', needs(hasCheckouts), async () => {
  const folder = copyOfSite();
  const before = readFileSync(path.join(folder, 'data/runs.json'), 'utf8');
  const buy = await taken(folder, 'buy');
  expect(buy.published.label).toBe('有補圖的完整一輪');
  expect(buy.pageHtml).toContain('line-chat');
  expect(mainBatch(readRun(buy).pictures).picture).not.toBeNull();
  await publish(folder, readRun(recordingFromJson(readJson(real('recordings', 'run-buy.json')), 'another-name')));
  await publish(folder, readRun({ ...buy, name: 'renamed' }));
  expect(readFileSync(path.join(folder, 'data/runs.json'), 'utf8') === before).toBe(true);
});
