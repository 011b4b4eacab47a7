import { readFileSync } from 'node:fs';
import { test } from 'vitest';
import { closedAfterTest, launchChromium, storedRuns, until } from '../support/browser.js';
import { hasReal, real } from '../support/files.js';
import { bytesOf, FIRST_LOAD_BYTES, scriptsLoaded } from '../support/scripts-loaded.js';
import { importFiles } from '../support/viewer.js';
import { report } from './measure.js';
import { sizedRun } from './sized-run.js';

const size = (files) => `${Math.round(bytesOf(files) / 1000)} KB`;

function reportScripts(screen, { first, later, workers }) {
  const prices = first.filter((file) => file.includes('/pricing-'));
  report(
    `Script loaded until ${screen}`,
    `${size(first)}${prices.length > 0 ? `, of which the price list is ${size(prices)}` : ''}; ${size(later)} later; ${size(workers)} in workers`,
    `≤ ${FIRST_LOAD_BYTES / 1000} KB`,
    bytesOf(first) <= FIRST_LOAD_BYTES,
  );
}

test('the script that each first screen waits for', async () => {
  const session = closedAfterTest(await launchChromium());
  const { viewer } = session;
  reportScripts('an empty viewer', await scriptsLoaded(session, '', '.welcome'));
  await importFiles(viewer, { 'run.json': hasReal ? readFileSync(real('recordings/run-buy.json')) : sizedRun({}) });
  const { id } = await until(async () => (await storedRuns(viewer)).find(({ summary }) => summary));
  reportScripts('the list', await scriptsLoaded(session, '#/runs', 'main a[href^="#/run/"]'));
  const run = `${hasReal ? 'a real' : 'a scripted'} run's Overview`;
  reportScripts(run, await scriptsLoaded(session, `#/run/${id}`, '.lane'));
});
