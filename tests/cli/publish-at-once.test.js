// @module-tag slow
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { CLI, cli, readJson, run, SITE_FILES, scratch } from '../support/files.js';
import { fileOf, writer } from '../support/runs.js';

const NAMES = ['a', 'b', 'c', 'd'];
const INPUTS = Object.fromEntries(NAMES.map((name) => [`in/${name}.json`, JSON.stringify(fileOf([writer(name)]))]));
const added = (folder) =>
  readJson(path.join(folder, 'data/runs.json'))
    .runs.slice(2)
    .map((entry) => entry.writer.text)
    .sort();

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
