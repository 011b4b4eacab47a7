import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { findingsOf } from '../../src/analysis/findings/index.ts';
import { inspect } from '../../src/analysis/inspect.ts';
import { passagesOf } from '../../src/analysis/overview/searchable-text.ts';
import { firstWordsOf } from '../../src/analysis/overview/titles.ts';
import { readRun } from '../../src/apps/index.ts';
import { MAX_CALLS } from '../../src/util/limits.ts';
import { median } from '../../src/util/statistics.ts';
import { interleave, ratio, report, showRatio } from './measure.js';
import { SHAPES } from './reading-shapes.js';

const SIZES = [MAX_CALLS / 100, MAX_CALLS / 10, MAX_CALLS];
const ROUNDS = Number(process.env.ROUNDS ?? 5);
const MOST = 12;

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

/** All that `inspect` and the library's summary work out. */
function read(recording) {
  const run = readRun(recording);
  return [run, findingsOf(run), inspect(run), firstWordsOf(recording), passagesOf(recording, run.calls)];
}

/** CPU time, the collector's threads included, which other work on the machine moves less than the clock. */
function cpuMs(recording, repeats) {
  collectGarbage();
  const start = process.cpuUsage();
  for (let turn = 0; turn < repeats; turn++) read(recording);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000 / repeats;
}

test.each(Object.keys(SHAPES))('reading: %s', async (name) => {
  const recordings = SIZES.map(SHAPES[name]);
  expect(recordings.map(({ exchanges }) => exchanges.length)).toEqual(SIZES);
  // The smallest run is over too soon to be timed once.
  const samplers = recordings.map((recording, size) => () => cpuMs(recording, size === 0 ? 10 : 1));
  const [small, medium, large] = Object.values(await interleave(samplers, ROUNDS));
  const growths = [ratio(medium, small), ratio(large, medium)];
  report(
    name,
    `${[small, medium, large].map((ms) => median(ms).toFixed(0)).join(' → ')} ms, ${growths.map(showRatio).join(', ')}`,
    `≤ ×${MOST}`,
    growths.every(({ value }) => value <= MOST),
  );
});
