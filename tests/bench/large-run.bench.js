import { test } from 'vitest';
import { closedAfterTest, launchChromium, storedRuns, until } from '../support/browser.js';
import { SITE_FILES, scratch } from '../support/files.js';
import { importFiles, visit } from '../support/viewer.js';
import { interleave, measureCommand, reportGrowth, timeToShow } from './measure.js';
import { sizedRun } from './sized-run.js';

const FILES = { 'small.json': sizedRun({ id: 'small' }), 'large.json': sizedRun({ id: 'large', times: 10 }) };

test.each([
  ['inspect', (file) => ['inspect', file, '--json']],
  ['publish', (file) => ['publish', file, '--site', '.']],
  ['HAR export', (file) => ['convert', file, '--to', 'har', '--out', 'out.har']],
])('%s on a run ten times the usual size', async (name, argsFor) => {
  const sampler = (args) => () => measureCommand(args, scratch({ ...FILES, ...SITE_FILES }));
  const { idle, small, large } = await interleave(
    {
      idle: sampler([argsFor('')[0], '--help']),
      small: sampler(argsFor('small.json')),
      large: sampler(argsFor('large.json')),
    },
    7,
  );
  // What loading the command takes would flatter the ratio, so it is taken off.
  const net = (samples) =>
    samples.map(({ ms, bytes }, round) => ({ ms: ms - idle[round].ms, bytes: bytes - idle[round].bytes }));
  reportGrowth(`${name}, a run ten times the size`, { small: net(small), large: net(large) }, 12);
});

test('opening a run ten times the usual size', async () => {
  const session = closedAfterTest(await launchChromium());
  await importFiles(session.viewer, FILES);
  await until(async () => (await storedRuns(session.viewer)).every(({ summary }) => summary));
  await visit(session.viewer, '#/storage');
  const open = (id) => () => timeToShow(session, `#/run/${id}`, '.lane');
  reportGrowth(
    'Opening, a run ten times the size',
    await interleave({ small: open('small'), large: open('large') }, 7),
    12,
  );
});
