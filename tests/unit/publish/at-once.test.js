import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { diskFolder, encodeGrid, openDiskSite } from '../../../src/profiles/line-chat-maker/cli/disk-site.ts';
import { planPublish } from '../../../src/profiles/line-chat-maker/publishing/publish.ts';
import { applyShownPlan, openSite } from '../../../src/profiles/line-chat-maker/publishing/site.ts';
import { CLI, cli, readJson, run, SITE_DATA, SITE_FILES, scratch } from '../../support/files.js';
import { fileOf, runOf, writer } from '../../support/runs.js';

const NAMES = ['a', 'b', 'c', 'd'];
const INPUTS = Object.fromEntries(NAMES.map((name) => [`in/${name}.json`, JSON.stringify(fileOf([writer(name)]))]));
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

test('four commands at once all publish', async () => {
  const cwd = scratch({ ...SITE_FILES, ...INPUTS });
  const results = await Promise.all(NAMES.map((name) => cli(['publish', `in/${name}.json`, '--site', '.'], { cwd })));
  expect([results.map(({ code }) => code), added(cwd)]).toEqual([[0, 0, 0, 0], NAMES]);
});

test.each(['SIGKILL', 'SIGINT'])(
  'what a command ended by %s in mid-write left is gone after the next',
  async (signal) => {
    const dieAtRename = `import fs from 'node:fs'; fs.rename = () => { process.kill(process.pid, '${signal}'); setInterval(() => {}, 1000); };`;
    const backups = { 'data/runs.json.20260101': 'the user’s', 'record/run-a.json.bak': 'the user’s' };
    const cwd = scratch({
      ...SITE_FILES,
      ...INPUTS,
      ...backups,
      'die.mjs': dieAtRename,
      'record/run-x.json.crswap': '',
    });
    const inFolder = (name) => readdirSync(path.join(cwd, name)).sort();
    const preload = pathToFileURL(path.join(cwd, 'die.mjs')).href;
    const killed = await run(process.execPath, ['--import', preload, CLI, 'publish', 'in/a.json', '--site', '.'], {
      cwd,
    });
    expect([killed.code === 0, added(cwd)]).toEqual([false, []]);
    expect(inFolder('record')).toHaveLength(signal === 'SIGKILL' ? 2 : 1);
    expect(await cli(['publish', 'in/b.json', '--site', '.'], { cwd })).toMatchObject({ code: 0 });
    expect(inFolder('record')).toEqual(['run-a.json.bak', 'run-b.json']);
    expect(inFolder('data')).toEqual(['embeds', 'runs.json', 'runs.json.20260101']);
  },
);
