import { statSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import path from 'node:path';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { median } from '../../src/util/statistics.ts';
import { closedAfterTest, idleViewer, launchChromium, openPage, settledCalls, sleep } from '../support/browser.js';
import { hasCheckouts, ROOT } from '../support/files.js';
import { practiceIsStored, servePractice } from '../support/practice.js';
import { generate, startRealApp } from '../support/real-app.js';
import { completion } from '../support/runs.js';
import { appPage, html, serve } from '../support/server.js';
import { interleave, ratio, report, showRatio } from './measure.js';
import { PICTURE } from './sized-run.js';

const ROUNDS = 24;
const CALLS = 3;
/** Real calls are seconds apart. This lets every recorder finish with one before the next is timed. */
const PAUSE_MS = 100;
const RIVALS = ['awaited clone', '@mswjs/interceptors', 'Polly.js'];

const json = (bytes) => Buffer.from(completion({ content: '晚安 good night. '.repeat(bytes / 19) }));
const REPLIES = {
  '20 KB of JSON': { path: '/small/chat/completions', body: json(20_000), most: 1.05 },
  '400 KB of JSON': { path: '/large/chat/completions', body: json(400_000), most: 1.05 },
  '2 MB picture': { path: '/images/file', body: Buffer.concat([PICTURE, PICTURE], 2_000_000), most: 1.3 },
};

/** Runs in the page: from calling fetch until the page has the parsed reply. */
async function timeCalls(url, calls, pauseMs) {
  const isPicture = url.includes('images');
  const times = [];
  for (let call = 0; call < calls; call++) {
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
    const began = performance.now();
    const response = await fetch(url, isPicture ? {} : { method: 'POST', body: '{"messages":[]}'.padEnd(10_000) });
    await (isPicture ? response.blob() : response.json());
    times.push(performance.now() - began);
  }
  await new Promise((resolve) => setTimeout(resolve, pauseMs));
  return times;
}

test('the time until the page has read a reply', async () => {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'silent',
    define: { 'process.env': {} },
    build: {
      write: false,
      lib: { entry: path.join(import.meta.dirname, 'rivals.js'), formats: ['iife'], name: 'bundle' },
    },
  });
  const replies = Object.values(REPLIES).map(({ path: url, body }) => [
    url,
    (response) =>
      void response
        .writeHead(200, {
          'content-type': url.includes('images') ? 'image/png' : 'application/json',
          'content-length': body.length,
          'cache-control': 'no-store',
        })
        .end(body),
  ]);
  const server = closedAfterTest(await serve({ ...Object.fromEntries(replies), '/': html(appPage()) }));
  const session = closedAfterTest(await launchChromium());
  console.log(
    `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${await session.browser.version()}, Node ${process.version}`,
  );
  // An open viewer would read each call back, which is its cost and not the page's.
  await idleViewer(session);

  // The extension does not run on the .test names, so those pages have no script of ours at all.
  const pages = { ours: await openPage(session, `http://localhost:${server.port}`) };
  for (const [number, name] of ['none', 'a bare clone', ...RIVALS].entries()) {
    pages[name] = await openPage(session, `http://rival${number}.test:${server.port}`);
    await pages[name].evaluate(`${output[0].code}; void rivals[${JSON.stringify(name)}]()`);
  }

  for (const [size, { path: url, most }] of Object.entries(REPLIES)) {
    const sampler = (page) => async () => {
      await page.bringToFront();
      server.received.length = 0;
      return median(await page.evaluate(timeCalls, url, CALLS, PAUSE_MS));
    };
    const samples = await interleave(
      Object.fromEntries(Object.entries(pages).map(([name, page]) => [name, sampler(page)])),
      ROUNDS,
    );
    const overhead = ratio(samples.ours, samples.none);
    report(
      `${size}, against no recorder`,
      `${showRatio(overhead)}, ${median(samples.none).toFixed(1)} → ${median(samples.ours).toFixed(1)} ms`,
      `≤ ×${most}`,
      overhead.value <= most,
    );
    console.log(
      `| ${size}, a bare clone against no recorder | ${showRatio(ratio(samples['a bare clone'], samples.none))} | | |`,
    );
    for (const rival of RIVALS) {
      const against = ratio(samples.ours, samples[rival]);
      report(`${size}, against ${rival}`, showRatio(against), 'ahead or level', against.low <= 1);
    }
  }
  const calls = 3 * (ROUNDS + 1) * CALLS;
  expect(await settledCalls(session.viewer, calls, true)).toHaveLength(calls);
  for (const rival of RIVALS) expect(await pages[rival].evaluate('kept')).toBe(calls);
});

test('the time in which a crash of the browser would lose a finished call', async () => {
  const server = closedAfterTest(await serve({ '/chat/completions': () => json(20_000), '/': html(appPage()) }));
  const session = closedAfterTest(await launchChromium());
  await idleViewer(session);
  await session.viewer.evaluate(() => {
    window.changes = Object.assign(new BroadcastChannel('crew-recorder'), {
      onmessage: () => (window.storedAt = Date.now()),
    });
  });
  const page = await openPage(session, server.url);
  let stored = 0;
  const afterBurst = (calls) => async () => {
    const repliedAt = await page.evaluate(async (left) => {
      while (left--) await (await post('/v1/chat/completions', '{"messages":[]}'.padEnd(10_000))).text();
      return Date.now();
    }, calls);
    await sleep(1000);
    stored += calls;
    expect(await settledCalls(session.viewer, stored, true)).toHaveLength(stored);
    return (await session.viewer.evaluate('storedAt')) - repliedAt;
  };
  const samples = await interleave({ 'one call': afterBurst(1), 'five calls with no pause': afterBurst(5) }, 11);
  for (const [name, times] of Object.entries(samples)) {
    const longest = Math.max(...times);
    report(`Until stored, ${name}`, `${median(times)} ms, at most ${longest} ms`, '≤ 500 ms', longest <= 500);
  }
});

/** The longest stretch of our work: a whole task that a timer of ours began, or our own calls within one of the page's. */
async function longestTaskOfOurs(page, work) {
  await page.bringToFront();
  await page.tracing.start({ categories: ['devtools.timeline', 'disabled-by-default-devtools.timeline'] });
  await work();
  const { traceEvents } = JSON.parse(Buffer.from(await page.tracing.stop()));
  const named = (wanted) => traceEvents.filter(({ name }) => name === wanted);
  const within =
    (outer) =>
    ({ pid, tid, ts }) =>
      pid === outer.pid && tid === outer.tid && ts >= outer.ts && ts <= outer.ts + outer.dur;
  const isOurs = (call) => call?.args.data?.url?.endsWith('.iife.js');
  const calls = named('FunctionCall').sort((a, b) => a.ts - b.ts);
  const timers = named('TimerFire').filter((timer) => isOurs(calls.find(within(timer))));
  expect(timers.length).toBeGreaterThan(0);
  return Math.max(...[...timers, ...calls.filter(isOurs)].map(({ dur }) => dur / 1000));
}

test('work on the page’s thread, on the practice page', async () => {
  const session = closedAfterTest(await launchChromium());
  const page = await openPage(session, (await servePractice(100)).url);
  const longest = await longestTaskOfOurs(page, () =>
    page.click('#generate').then(() => practiceIsStored(session.viewer)),
  );
  report('Longest task of ours, practice run', `${longest.toFixed(0)} ms`, '≤ 50 ms', longest <= 50);
  for (const [file, where] of Object.entries({ 'page.iife.js': 'an app', 'site.iife.js': 'an added site' })) {
    const { size } = statSync(path.join(ROOT, 'dist/chrome/src/extension/page', file));
    report(`The page script of ${where}`, `${(size / 1000).toFixed(1)} KB`, '≤ 15 KB', size <= 15_000);
  }
});

test.skipIf(!hasCheckouts)('work on the page’s thread, on the real app', async () => {
  const { world, app } = await startRealApp();
  const longest = await longestTaskOfOurs(app, () => generate(app, world.topic).then(() => sleep(1500)));
  report(
    'Longest task of ours, the real app with run-buy and its picture',
    `${longest.toFixed(0)} ms`,
    '≤ 50 ms',
    longest <= 50,
  );
});
