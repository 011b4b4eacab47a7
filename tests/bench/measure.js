import { expect } from 'vitest';
import { median } from '../../src/util/statistics.ts';
import { CLI, run } from '../support/files.js';

/** Takes one sample of each in every round, a different one first each time. A round that warms up is dropped. */
export async function interleave(samplers, rounds, warmsUp = true) {
  const names = Object.keys(samplers);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = warmsUp ? 0 : 1; round <= rounds; round++) {
    for (const turn of names.keys()) {
      const name = names[(turn + round) % names.length];
      const sample = await samplers[name]();
      if (round > 0) samples[name].push(sample);
    }
  }
  return samples;
}

/** The median of each round's ratio, with the quartiles. */
export function ratio(samples, baselines) {
  const ratios = samples.map((sample, round) => sample / baselines[round]).sort((a, b) => a - b);
  const quartile = (share) => ratios[Math.round((ratios.length - 1) * share)];
  return { value: median(ratios), low: quartile(0.25), high: quartile(0.75) };
}

export const showRatio = ({ value, low, high }) => `×${value.toFixed(2)} (${low.toFixed(2)}–${high.toFixed(2)})`;

export function report(what, measured, target, holds) {
  console.log(`| ${what} | ${measured} | ${target} | ${holds ? 'holds' : 'MISSES'} |`);
}

/** `pairs` is `{small, large}`, each a list of `{ms, bytes}`. */
export function reportGrowth(what, { small, large }, most, fields = ['ms', 'bytes']) {
  for (const field of fields) {
    const [few, many] = [small, large].map((samples) => samples.map((sample) => sample[field]));
    const amount = (values) =>
      field === 'ms' ? `${median(values).toFixed(0)} ms` : `${(median(values) / 1e6).toFixed(1)} MB`;
    const growth = ratio(many, few);
    report(
      `${what}, ${field === 'ms' ? 'time' : 'memory'}`,
      `${showRatio(growth)}, ${amount(few)} → ${amount(many)}`,
      `≤ ×${most}`,
      growth.value <= most,
    );
  }
}

const STOPWATCH = new URL('stopwatch.js', import.meta.url).href;

/** A command's time and peak memory, as `{ms, bytes}`. */
export async function measureCommand(args, cwd) {
  const { code, err } = await run(process.execPath, ['--import', STOPWATCH, CLI, ...args], { cwd });
  expect(code).toBe(0);
  return JSON.parse(err.trim().split('\n').at(-1));
}

/** What the page holds after a collection: its heap and its buffers. */
export async function memoryOf(page) {
  const devtools = await page.createCDPSession();
  await devtools.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize = 0 } = await devtools.send('Runtime.getHeapUsage');
  await devtools.detach();
  return usedSize + backingStorageSize;
}

/** Loads a route in a new tab, and gives the time until `selector` is drawn and the memory then held. */
export async function timeToShow({ browser, viewerUrl }, route, selector) {
  const page = await browser.newPage();
  await page.evaluateOnNewDocument((wanted) => {
    window.shown = new Promise((resolve) => {
      new MutationObserver(() => document.querySelector(wanted) && resolve(performance.now())).observe(document, {
        childList: true,
        subtree: true,
      });
    });
  }, selector);
  await page.goto(viewerUrl + route);
  const sample = { ms: await page.evaluate('shown'), bytes: await memoryOf(page) };
  await page.close();
  return sample;
}
