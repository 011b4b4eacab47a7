import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { diskFolder, encodeGrid, openDiskSite } from '../../../../../src/apps/line-chat-maker/cli/disk-site.ts';
import { planPublish } from '../../../../../src/apps/line-chat-maker/publishing/publish.ts';
import { applyShownPlan, openSite } from '../../../../../src/apps/line-chat-maker/publishing/site.ts';
import { readJson, SITE_DATA, SITE_FILES, scratch } from '../../../../support/files.js';
import { runOf, writer } from '../../../../support/runs.js';

const NAMES = ['a', 'b', 'c', 'd'];
const added = (folder) =>
  readJson(path.join(folder, 'data/runs.json'))
    .runs.slice(2)
    .map((entry) => entry.writer.text)
    .sort();
const planOf = (site, text, name = text) => planPublish(site, runOf([writer(text)]), { name }, encodeGrid);

test('plans made from the same runs.json are all carried out', async () => {
  const folder = scratch(SITE_FILES);
  const site = await openDiskSite(folder);
  const plans = await Promise.all(NAMES.map((name) => planOf(site, name)));
  await Promise.all(plans.map((plan) => applyShownPlan(plan)));
  expect(added(folder)).toEqual(NAMES);
});

test('of two runs that want one name, one is refused and the other is whole', async () => {
  const folder = scratch(SITE_FILES);
  const site = await openDiskSite(folder);
  const plans = [await planOf(site, 'a', 'same'), await planOf(site, 'b', 'same')];
  const outcomes = await Promise.allSettled(plans.map((plan) => applyShownPlan(plan)));
  const winners = NAMES.filter((_, position) => outcomes[position]?.status === 'fulfilled');
  expect(added(folder)).toEqual(winners);
  expect(outcomes.find(({ reason }) => reason).reason.message).toContain('changed meanwhile');
  expect(readJson(path.join(folder, 'record/run-same.json')).rec[0].res).toContain(`"content":"${winners[0]}"`);
});

test('an edit by a writer that takes no lock, in mid-publish, is kept', async () => {
  const folder = scratch(SITE_FILES);
  const disk = diskFolder(folder);
  async function write(file, content) {
    await disk.write(file, content);
    if (file.startsWith('record/'))
      writeFileSync(path.join(folder, 'data/runs.json'), JSON.stringify({ ...SITE_DATA, note: 'theirs' }));
  }
  await applyShownPlan(await planOf(await openSite({ ...disk, write }), 'a'));
  expect([added(folder), readJson(path.join(folder, 'data/runs.json')).note]).toEqual([['a'], 'theirs']);
});
