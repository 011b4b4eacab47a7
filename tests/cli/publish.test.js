import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { cli, filesIn, hasReal, REAL_RUNS, readJson, real, SITE_FILES, scratch } from '../support/files.js';
import { art, fileOf, fullRun, GRID } from '../support/runs.js';
import { needs } from '../support/tags.js';

const dataOf = (folder) => readJson(path.join(folder, 'data/runs.json'));

describe('real recordings', needs(hasReal), () => {
  test.each(REAL_RUNS)('publishing %s gives exactly the entry of the site’s own script', async (name) => {
    const folder = scratch({ 'data/runs.json': readFileSync(real('site-runs.json')) });
    expect(await cli(['publish', real('recordings', name), '--site', folder])).toMatchObject({ code: 0 });
    const {
      file: _file,
      label: _label,
      why: _why,
      embed: _embed,
      ...entry
    } = dataOf(folder).runs.find(({ file }) => file === name);
    expect(JSON.stringify(entry)).toBe(JSON.stringify(readJson(real('showcase-entries', name))));
  });
});

describe('the command', () => {
  const withRun = (files) =>
    scratch({ ...files, 'in/run-My Run (1).JSON': JSON.stringify(fileOf([art(['(照片):x'])])), 'in/grid.png': GRID });
  const publish = (folder, ...args) =>
    cli(['publish', 'in/run-My Run (1).JSON', '--site', '.', ...args], { cwd: folder });

  test('names the run after its file, and takes a supplied picture', async () => {
    const folder = withRun(SITE_FILES);
    expect(await publish(folder, '--grid', 'in/grid.png')).toMatchObject({ code: 0 });
    expect(dataOf(folder).runs[2]).toMatchObject({
      file: 'run-My-Run-1.json',
      grid: 'assets/grid-My-Run-1.jpg',
      label: 'topic',
    });
  });

  test('updates a published run from a file of any name', async () => {
    const cwd = scratch({
      ...SITE_FILES,
      'a.json': JSON.stringify(fullRun()),
      'b (1).json': JSON.stringify(fullRun()),
    });
    await cli(['publish', 'a.json', '--site', '.', '--name', 'mine', '--why', 'Look'], { cwd });
    await cli(['publish', 'b (1).json', '--site', '.', '--label', 'Mended'], { cwd });
    expect(dataOf(cwd).runs.slice(2)).toMatchObject([{ file: 'run-mine.json', label: 'Mended', why: 'Look' }]);
  });

  test.each([
    ['a dry run', SITE_FILES, ['--dry-run'], 0, /would drop/],
    ['a folder that is not the site', {}, [], 1, /not the ai-crew-lab site/],
    ['a broken runs.json', { 'data/runs.json': '{"runs": [' }, [], 1, /runs.json is broken/],
    ['a runs.json with no bench', { 'data/runs.json': '{"runs": []}' }, [], 1, /"bench" is missing/],
    ['a grid that is no picture', SITE_FILES, ['--grid', 'data/runs.json'], 1, /not a PNG/],
    ['a grid that is cut short', { ...SITE_FILES, 'cut.png': GRID.slice(0, 900) }, ['--grid', 'cut.png'], 1, /damaged/],
    ['a name that leaves the folder', SITE_FILES, ['--name', '../x'], 2, /cannot be used/],
    ['an unknown flag', SITE_FILES, ['--nope'], 2, /unknown option/],
  ])('writes nothing for %s', async (_, files, args, code, message) => {
    const folder = withRun(files);
    const before = filesIn(folder);
    const result = await publish(folder, ...args);
    expect(result).toMatchObject({ code, err: expect.stringMatching(message) });
    expect(result.err).not.toMatch(/^\s+at /m);
    expect(filesIn(folder)).toEqual(before);
  });
});
