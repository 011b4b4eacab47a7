import { lstatSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { ROOT, run, scratch } from '../support/files.js';
import { report } from './measure.js';

// Removing an install takes long on a slow disk.
vi.setConfig({ hookTimeout: 120_000 });

const MOST_BYTES = 45e6;
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

// It installs from npm's cache, so that no registry is reached.
test('the packed package, installed in an empty project', async ({ skip }) => {
  const cwd = scratch({ 'package.json': '{}' });
  const packed = await run('npm', ['pack', '--ignore-scripts', '--silent', '--offline', '--pack-destination', cwd], {
    cwd: ROOT,
  });
  const tarball = path.join(cwd, packed.out.trim().split('\n').at(-1));
  const installed = await run('npm', ['install', '--offline', '--no-audit', '--no-fund', tarball], { cwd });
  skip(installed.err.includes('ENOTCACHED'), "npm's cache lacks a dependency: install the tarball once by hand.");
  expect(await run('npx', ['--offline', 'crew-recorder', '--help'], { cwd })).toMatchObject({ code: 0 });

  const folder = path.join(cwd, 'node_modules');
  const entries = readdirSync(folder, { recursive: true }).map((name) => lstatSync(path.join(folder, name)));
  const onDisk = entries.reduce((bytes, { size, blocks }) => bytes + Math.max(size, blocks * 512), 0);
  const measured = `${megabytes(onDisk)} on disk, from a tarball of ${megabytes(statSync(tarball).size)}`;
  report('An install', measured, `≤ ${megabytes(MOST_BYTES)}`, onDisk <= MOST_BYTES);
});
