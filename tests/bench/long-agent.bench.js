// Reading must cost what is new: an agent with 30 KB of prompt and tools that adds 3 KB a step, at 50 and 500 steps.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readRunFile } from '../../src/apps/read-file.ts';
import { journalFile } from '../../src/formats/journal/file.ts';
import { sameBody } from '../../src/model/request-pieces/table.ts';
import { median } from '../../src/util/statistics.ts';
import { deleteEverything } from '../support/archive.js';
import { closedAfterTest, launchChromium, storedRuns, until } from '../support/browser.js';
import { cli, scratch } from '../support/files.js';
import { AGENT_APIS, agentRecording, markOfStep } from '../support/long-agent.js';
import { press, visit } from '../support/viewer.js';
import { interleave, measureCommand, report, reportGrowth } from './measure.js';

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const STEPS = { small: 50, large: 500 };
const [MOST_GROWTH, MOST_BYTES] = [12, 400e6];

const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
const bySize = (sampler) => ({ small: () => sampler('small'), large: () => sampler('large') });

function reportPeak(what, samples) {
  const peak = median(samples.map(({ bytes }) => bytes));
  report(`${what}, peak memory at 500`, megabytes(peak), '< 400 MB', peak < MOST_BYTES);
}

/**
 * The most that any tab's process has held, its workers included. `bytes` leaves out the browser's own program, which
 * all processes share, as its task manager does. Only Linux tells.
 */
async function peakOfTabs(browser) {
  if (process.platform !== 'linux') return { bytes: Number.NaN, resident: Number.NaN };
  const { processInfo } = await (await browser.target().createCDPSession()).send('SystemInfo.getProcessInfo');
  const peaks = processInfo
    .filter(({ type }) => type === 'renderer')
    .map(({ id }) => {
      const status = readFileSync(`/proc/${id}/status`, 'utf8');
      const field = (name) => 1024 * Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)[1]);
      return { bytes: field('VmHWM') - field('RssFile'), resident: field('VmHWM') };
    });
  return peaks.sort((a, b) => b.bytes - a.bytes)[0];
}

async function timeUntilDrawn(page, act, selector) {
  const began = performance.now();
  await act();
  await page.waitForSelector(selector, { timeout: 120_000 });
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  return performance.now() - began;
}

/** One visit, in a new browser. The Overview is timed from a reload, so that nothing of the run is in memory. */
async function useViewer(file, id, steps) {
  const { browser, viewer, close } = await launchChromium();
  const time = (act, selector) => timeUntilDrawn(viewer, act, selector);
  const go = (route) => () => viewer.evaluate((hash) => (location.hash = hash), route);
  const input = await viewer.waitForSelector('input[aria-label=Import]');
  const times = { import: await time(() => input.uploadFile(file), '.lane') };
  await until(async () => (await storedRuns(viewer))[0].summary, 120_000);
  times.Overview = await time(() => viewer.reload(), '.lane');
  times.Calls = await time(go(`#/run/${id}/calls`), '.call-rows .gist');
  times['the last call'] = await time(go(`#/run/${id}/calls/${steps - 1}`), '.pane .message');
  times.search = await time(go(`#/runs?q=${markOfStep(steps - 2)}`), '.run-list mark');
  const peak = await peakOfTabs(browser);
  await close();
  return { times, ...peak };
}

describe.each(AGENT_APIS)('%s', (api) => {
  let made;
  function runs() {
    made ??= Object.entries(STEPS).flatMap(([size, steps]) => [
      [`${size}.jsonl`, agentRecording(api, steps)],
      [`${size}-b.jsonl`, agentRecording(api, steps, { opening: 'You are a cartographer.' })],
    ]);
    return Object.fromEntries(made);
  }
  const saveRuns = () =>
    scratch(Object.fromEntries(Object.entries(runs()).map(([name, recording]) => [name, journalFile(recording)])));

  test.each([
    ['inspect', (size) => ['inspect', `${size}.jsonl`, '--json']],
    ['diff', (size) => ['diff', `${size}.jsonl`, `${size}-b.jsonl`]],
    ['page', (size) => ['page', `${size}.jsonl`, '--out', `${size}.html`]],
  ])('command %s', async (name, argsFor) => {
    const folder = saveRuns();
    const samplers = bySize((size) => measureCommand(argsFor(size), folder));
    const samples = await interleave(samplers, ROUNDS, false);
    reportGrowth(`${api}, ${name}`, samples, MOST_GROWTH, ['ms']);
    reportPeak(`${api}, ${name}`, samples.large);
  });

  test('the viewer', async () => {
    const folder = saveRuns();
    const use = (size) => useViewer(path.join(folder, `${size}.jsonl`), runs()[`${size}.jsonl`].id, STEPS[size]);
    const { small, large } = await interleave(bySize(use), ROUNDS, false);
    for (const step of Object.keys(small[0].times)) {
      const timesOf = (samples) => samples.map(({ times }) => ({ ms: times[step] }));
      reportGrowth(`${api}, viewer, ${step}`, { small: timesOf(small), large: timesOf(large) }, MOST_GROWTH, ['ms']);
    }
    reportPeak(`${api}, viewer`, large);
    const resident = megabytes(median(large.map((sample) => sample.resident)));
    console.log(`| ${api}, viewer, the same with the browser's own program | ${resident} | | |`);
  });

  test('the standalone page', async () => {
    const folder = saveRuns();
    const { browser } = closedAfterTest(await launchChromium());
    for (const [size, steps] of Object.entries(STEPS)) {
      const file = path.join(folder, `${size}.html`);
      expect((await cli(['page', `${size}.jsonl`, '--out', file], { cwd: folder })).code).toBe(0);
      const page = await browser.newPage();
      const ms = await timeUntilDrawn(page, () => page.goto(`file://${file}`), '.lane');
      const html = readFileSync(file);
      const sizes = `${(html.length / 1000).toFixed(0)} KB, ${(gzipSync(html).length / 1000).toFixed(0)} KB gzipped`;
      report(`${api}, standalone page of ${steps} steps`, `${sizes}, opens in ${ms.toFixed(0)} ms`, 'opens', true);
    }
  });

  test('an archive', async () => {
    const [folder, saved] = [saveRuns(), scratch()];
    const { browser, viewer } = closedAfterTest(await launchChromium());
    const devtools = await browser.target().createCDPSession();
    await devtools.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: saved });
    async function download(button, name) {
      await press(viewer, button);
      return path.join(saved, await until(() => readdirSync(saved).find((file) => name.test(file)), 120_000));
    }
    const input = await viewer.waitForSelector('input[aria-label=Import]');
    await timeUntilDrawn(viewer, () => input.uploadFile(path.join(folder, 'large.jsonl')), '.lane');
    await visit(viewer, '#/storage');
    const began = performance.now();
    const archive = await download('Export everything', /\.zip$/);
    await deleteEverything(viewer);
    await timeUntilDrawn(viewer, () => input.uploadFile(archive), '.lane');
    const seconds = ((performance.now() - began) / 1000).toFixed(1);

    const { exchanges } = readRunFile(readFileSync(await download('Download recording', /\.jsonl$/))).recording;
    const sent = runs()['large.jsonl'].exchanges;
    expect(exchanges.map(({ req, res }, at) => sameBody(req, sent[at].req) && res === sent[at].res)).toEqual(
      sent.map(() => true),
    );
    const measured = `${megabytes(statSync(archive).size)}, out and back in ${seconds} s`;
    report(`${api}, archive of 500 steps`, measured, 'comes back whole', true);
  });
});
