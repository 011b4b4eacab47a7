import path from 'node:path';
import { expect, test } from 'vitest';
import { median } from '../../src/util/statistics.ts';
import { closedAfterTest, launchChromium, storedRuns, until } from '../support/browser.js';
import { scratch } from '../support/files.js';
import { visit } from '../support/viewer.js';
import { interleave, reportGrowth } from './measure.js';
import { OPENING_SHAPES } from './opening-shapes.js';

const ROUNDS = Number(process.env.ROUNDS ?? 7);

/** Runs in the page, from its start. A screen counts once the frame that holds it has been drawn. */
function watchOpening() {
  const drawn = (isThere) =>
    new Promise(function look(resolve) {
      requestAnimationFrame(() => (isThere() ? setTimeout(() => resolve(performance.now())) : look(resolve)));
    });
  const has = (selector) => document.querySelector(selector);
  let pause = 0;
  new PerformanceObserver((tasks) => {
    pause = Math.max(pause, ...tasks.getEntries().map(({ duration }) => duration));
  }).observe({ type: 'longtask' });
  window.opening = Promise.all([
    drawn(() => has('.glance, .lane')),
    drawn(() => has('.lane') && !has('main progress')),
  ]).then(([first, whole]) => new Promise((resolve) => setTimeout(() => resolve({ first, whole, pause }), 50)));
}

async function open({ browser, viewerUrl }, id) {
  const page = await browser.newPage();
  await page.evaluateOnNewDocument(watchOpening);
  await page.goto(`${viewerUrl}#/run/${id}`);
  const times = await page.evaluate('opening');
  await page.close();
  return times;
}

test.each(Object.entries(OPENING_SHAPES))('opening 2,000 calls of %s against 20', async (shape, fileOf) => {
  const session = closedAfterTest(await launchChromium());
  const { viewer } = session;
  const files = { 'small.json': fileOf('small', 20), 'large.json': fileOf('large', 2000) };
  const folder = scratch(files);
  const input = await viewer.waitForSelector('input[aria-label=Import]');
  await input.uploadFile(...Object.keys(files).map((name) => path.join(folder, name)));
  await until(async () => (await storedRuns(viewer)).filter(({ summary }) => summary).length === 2, 180_000);
  expect((await storedRuns(viewer)).map(({ calls }) => calls).sort((a, b) => a - b)).toEqual([20, 2000]);
  await visit(viewer, '#/storage');

  const { small, large } = await interleave(
    { small: () => open(session, 'small'), large: () => open(session, 'large') },
    ROUNDS,
  );
  const what = `2,000 calls of ${shape} against 20`;
  for (const [field, screen] of Object.entries({ first: 'the first screen', whole: 'the whole Overview' })) {
    const times = (samples) => samples.map((sample) => ({ ms: sample[field] }));
    reportGrowth(`${what}, ${screen}`, { small: times(small), large: times(large) }, 3, ['ms']);
  }
  const pause = median(large.map((sample) => sample.pause));
  console.log(`| ${what}, the longest pause | ${pause.toFixed(0)} ms | | |`);
});
