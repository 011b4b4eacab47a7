import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { openDiskSite } from '../../src/apps/line-chat-maker/cli/disk-site.ts';
import { placementsOf, planArrangement } from '../../src/apps/line-chat-maker/publishing/arrange.ts';
import { applyPlan } from '../../src/apps/line-chat-maker/publishing/site.ts';
import {
  cli,
  copyOfSite,
  filesIn,
  hasCheckouts,
  hasReal,
  readJson,
  real,
  run,
  SITE_FILES,
  scratch,
} from '../support/files.js';
import { fullRun } from '../support/runs.js';
import { needs } from '../support/tags.js';

const rebuild = (site) => cli(['rebuild', '--site', site]);
const labels = (site) => readJson(path.join(site, 'data/runs.json')).runs.map(({ label }) => label);

async function withOurRun(site = scratch(SITE_FILES)) {
  const file = path.join(scratch({ 'run-ours.json': JSON.stringify(fullRun()) }), 'run-ours.json');
  await cli(['publish', file, '--site', site, '--label', 'Ours', '--why', 'Because']);
  return site;
}

async function arrange(folder, change) {
  const site = await openDiskSite(folder);
  await applyPlan(await planArrangement(site, change(placementsOf(site))));
}

test('a dropped run comes back with its embed and grid, and entries with no recording stay', async () => {
  const site = await withOurRun();
  const before = filesIn(site);
  writeFileSync(path.join(site, 'data/runs.json'), SITE_FILES['data/runs.json']);
  writeFileSync(path.join(site, 'data/embeds/ours.html'), 'overwritten');
  rmSync(path.join(site, 'assets/grid-ours.jpg'));
  expect(await rebuild(site)).toMatchObject({
    code: 0,
    err: expect.stringContaining('run-first.json: The file is missing'),
  });
  expect(filesIn(site)).toEqual(before);
});

test('a new order and label outlast a rebuild, and an unpublished run does not come back', async () => {
  const site = await withOurRun();
  await arrange(site, ([first, second, ours]) => [{ ...ours, label: 'Renamed' }, second, first]);
  expect((await rebuild(site)).out).toContain('nothing changed');
  expect(labels(site)).toEqual(['Renamed', 'Second', 'First']);
  expect(readJson(path.join(site, 'record/run-ours.json')).crewRecorder.published).toEqual({
    label: 'Renamed',
    why: 'Because',
  });
  await arrange(site, (placements) => placements.slice(1));
  await rebuild(site);
  expect(labels(site)).toEqual(['Second', 'First']);
  expect(Object.keys(filesIn(site))).toEqual(['data/embeds/shared.css', 'data/runs.json', 'record/run-ours.json']);
  await expect(arrange(site, () => [])).rejects.toThrow('at least one run');
});

test('an entry cannot make a rebuild write outside the folder', async () => {
  const outer = scratch({
    'site/data/runs.json': JSON.stringify({ runs: [{ file: 'run-/../../../x.json' }], bench: { cases: [] } }),
    'x.json': JSON.stringify(fullRun()),
  });
  const before = filesIn(outer);
  await rebuild(path.join(outer, 'site'));
  expect(filesIn(outer)).toEqual(before);
});

test('the published runs.json is made again byte for byte from the real recordings', needs(hasReal), async () => {
  const names = ['n-plain', 'a85f', 'buy'];
  const emptied = readJson(real('site-runs.json'));
  for (const entry of emptied.runs) entry.agent = [];
  const site = scratch({
    'data/runs.json': JSON.stringify(emptied, null, 1),
    ...Object.fromEntries(
      names.flatMap((name) => [
        [`record/run-${name}.json`, readFileSync(real('recordings', `run-${name}.json`))],
        [`data/embeds/${name}.html`, ''],
      ]),
    ),
  });
  await rebuild(site);
  expect(readFileSync(path.join(site, 'data/runs.json'), 'utf8')).toBe(readFileSync(real('site-runs.json'), 'utf8'));
});

describe('the real site (set LINE_CHAT_MAKER_DIR and AI_CREW_LAB_DIR)', needs(hasCheckouts), () => {
  test('an untouched checkout changes by no byte, and a run that its build script drops comes back', async () => {
    const site = copyOfSite();
    const untouched = filesIn(site);
    expect(await rebuild(site)).toMatchObject({ code: 0, err: '' });
    expect(filesIn(site)).toEqual(untouched);
    const published = filesIn(await withOurRun(site));
    await run(process.execPath, ['record/build-data.mjs'], { cwd: site });
    expect(labels(site)).not.toContain('Ours');
    await rebuild(site);
    expect(filesIn(site)).toEqual(published);
  });
});
