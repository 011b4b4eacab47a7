import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cli, scratch } from '../support/files.js';
import { needs } from '../support/tags.js';
import { hasTrip, TRIP_DIR, TRIP_SDKS } from '../support/trip.js';

// Without RECORD its provider is closed before the first call. The six pipelines then run at once.
const SCRIPT = `
import { serve } from './server.js';
const { run } = await import(process.env.PIPELINE ?? './pipeline.js');
const server = await serve();
const one = (sdk) => run(sdk, server.base, '3 days in Lisbon', { dynamic: Boolean(process.env.DATED) });
const [sdks, results] = [${JSON.stringify(TRIP_SDKS)}, []];
if (process.env.RECORD) for (const sdk of sdks) results.push(await one(sdk));
server.close();
console.log(process.env.RECORD ? results : await Promise.all(sdks.map(one)));`;

test.each(['', 'dated'])('the trip replays on the real SDKs with no provider %s', needs(hasTrip), async (DATED) => {
  const source = (name) => readFileSync(path.join(TRIP_DIR, name), 'utf8');
  const cwd = scratch({
    'package.json': '{"type":"module"}',
    'all.js': SCRIPT,
    'server.js': source('server.js'),
    'pipeline.js': source('pipeline.js'),
    'changed.js': source('pipeline.js').replace('a short numbered', 'a detailed numbered'),
  });
  symlinkSync(path.join(TRIP_DIR, 'node_modules'), path.join(cwd, 'node_modules'), 'junction');
  const start = (words, env) => cli([...words, '--', process.execPath, 'all.js'], { cwd, env: { DATED, ...env } });
  const { out } = await start(['record', '--out', 'run.json'], { RECORD: '1' });
  const replay = ['replay', 'run.json', '--strict'];
  expect(await start(replay)).toMatchObject({ code: 0, out, err: expect.stringContaining('Replayed 78 of 78') });

  const changed = await start(replay, { PIPELINE: './changed.js' });
  expect(changed).toMatchObject({ code: 1, out, err: expect.stringContaining('12 requests differed') });
  expect(changed.err.match(/\[[-+]\w+[-+]\]/g)).toEqual(['[-short-]', '[+detailed+]']);
});
