import { onTestFinished, test } from 'vitest';
import { journalFile } from '../../src/formats/journal/file.ts';
import { median } from '../../src/util/statistics.ts';
import { closedAfterTest, launchChromium, openPage, sleep, storedRuns, until } from '../support/browser.js';
import { scratch } from '../support/files.js';
import { conversation } from '../support/pipelines.js';
import { fullRun, recordingOf } from '../support/runs.js';
import { LAST_EVENTS, opened, recordingDevServer, streamRequest, textEvent } from '../support/served.js';
import { html, serve } from '../support/server.js';
import { addSite } from '../support/sites.js';
import { interleave, ratio, report, reportGrowth, showRatio, timeToShow } from './measure.js';
import { sentence } from './reading-shapes.js';

const ROUNDS = 9;
const REPLY = textEvent('A short reply.') + LAST_EVENTS;
/** Long enough for the viewer to have finished with the call before. */
const IDLE_MS = 400;

/** Runs in the page, and adds up the calls of the timeline's roles. */
const callsShown = () =>
  [...document.querySelectorAll('.lane .muted')]
    .map(({ textContent }) => Number(/([\d,]+) calls?/.exec(textContent)?.[1].replace(',', '') ?? 0))
    .reduce((total, calls) => total + calls, 0);

/** The time from the provider's receipt of a call until the overview counts this many calls. `start` gives the function that ends the call. */
async function timeToCount(page, calls, start) {
  await page.bringToFront();
  await sleep(IDLE_MS);
  await page.evaluate(`window.callsShown = ${callsShown}`);
  await page.evaluate((wanted) => {
    window.counted = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (window.callsShown() !== wanted) return;
        observer.disconnect();
        resolve(Date.now());
      });
      observer.observe(document.body, { childList: true, characterData: true, subtree: true });
    });
  }, calls);
  const end = await start();
  const began = Date.now();
  const ms = (await page.evaluate('counted')) - began;
  await end();
  return ms;
}

const CLOCKS = { ThreadTime: "the page's main thread", ProcessTime: 'the whole tab, with its worker' };

/** Gives the function that reads the processor time used so far, in ms on each of the clocks. */
async function processorClocks(page) {
  const devtools = await page.createCDPSession();
  await devtools.send('Performance.enable');
  return async () => {
    const { metrics } = await devtools.send('Performance.getMetrics');
    return Object.fromEntries(metrics.map(({ name, value }) => [name, value * 1000]));
  };
}

/** A writer's draft goes to an editor, who looks two things up, and then to a judge. */
function crewRound(round) {
  const text = (seed, sentences) => Array.from({ length: sentences }, (_, at) => sentence(seed * 100 + at)).join(' ');
  const ask = (job, user, steps, tools) =>
    conversation('openai-chat', { system: `You ${job}. ${text(job.length, 8)}`, user, tools }, steps);
  const [topic, draft, edited, ...facts] = [1, 4, 4, 2, 2].map((length, at) => text(100 + round * 5 + at, length));
  const lookUps = facts.map((result, at) => ({
    tools: [{ id: `call_${round}_${at}`, name: 'look_up', args: { page: round * 2 + at }, result }],
  }));
  return [
    ...ask('write a draft', topic, [{ text: draft }]),
    ...ask('edit it', `The draft:\n${draft}`, [...lookUps, { text: edited }], [{ name: 'look_up' }]),
    ...ask('judge the result', edited, [{ text: '{"score":4,"verdict":"accept"}' }]),
  ];
}

/** One conversation, which sends its whole history in every request. */
const agentCalls = conversation(
  'openai-chat',
  { system: 'You read a book.', user: 'Begin.', tools: [{ name: 'look_up' }] },
  Array.from({ length: 1010 }, (_, page) => ({ tools: [{ name: 'look_up', args: { page }, result: sentence(page) }] })),
);

/** Each gives the call at a position, as its request, its reply and the reply's type. */
const SHAPES = {
  'short questions': (at) => ({ req: streamRequest(`Question ${at + 1}`), res: REPLY, type: 'text/event-stream' }),
  'a crew with tools': (at) => ({ ...crewRound(Math.floor(at / 5))[at % 5], type: 'application/json' }),
  'one long agent': (at) => ({ ...agentCalls[at], type: 'application/json' }),
};

async function servedRun(session, callAt = SHAPES['short questions']) {
  const { url, send } = await recordingDevServer();
  const page = await openPage(session, url);
  let calls = 0;
  async function start() {
    const { req, res, type } = callAt(calls++);
    const reply = await send(req);
    return () => reply.setHeader('content-type', type).end(res);
  }
  async function growTo(total) {
    while (calls < total) (await start())();
    await page.bringToFront();
    await until(async () => (await page.evaluate(callsShown)) === total);
  }
  return { processorMs: await processorClocks(page), growTo, nextCall: () => timeToCount(page, calls + 1, start) };
}

async function extensionRun(session) {
  let onCall;
  const site = await serve({
    '/chat/completions': (response) => onCall(response.setHeader('content-type', 'text/event-stream')),
    '/': html('<title>A pipeline</title>'),
  });
  onTestFinished(site.close);
  await addSite(session, site.url);
  await sleep(IDLE_MS);
  const tab = await openPage(session, site.url);
  let calls = 0;
  const start = () =>
    new Promise((resolve) => {
      onCall = (reply) => resolve(() => reply.end(REPLY));
      void tab.evaluate(
        (sent) => void fetch('/v1/chat/completions', { method: 'POST', body: sent }).then((reply) => reply.text()),
        streamRequest(`Question ${++calls}`),
      );
    });
  (await start())();
  await until(async () => (await storedRuns(session.viewer)).length > 0);
  (await start())();
  return { nextCall: () => timeToCount(session.viewer, calls + 1, start) };
}

test('a call reaches the screen', async () => {
  const session = closedAfterTest(await launchChromium());
  const [served, extension] = [await servedRun(session), await extensionRun(session)];
  await served.growTo(2);
  const samples = await interleave({ served: served.nextCall, extension: extension.nextCall }, ROUNDS);
  const against = ratio(samples.served, samples.extension);
  const measured = `${showRatio(against)}, ${median(samples.served)} ms against ${median(samples.extension)} ms`;
  report("From a call's start to the screen, against the extension's viewer", measured, '≤ ×1', against.value <= 1);
});

test.each(Object.entries(SHAPES))('the thousandth live call of %s', async (shape, callAt) => {
  const session = closedAfterTest(await launchChromium());
  const runs = { small: await servedRun(session, callAt), large: await servedRun(session, callAt) };
  await runs.small.growTo(5);
  await runs.large.growTo(995);
  /** Reads the clocks before one call starts, and again once the viewer has dealt with its end. */
  const costOf =
    ({ processorMs, nextCall }) =>
    async () => {
      const before = await processorMs();
      await nextCall();
      await sleep(2 * IDLE_MS);
      return { before, after: await processorMs() };
    };
  const samples = await interleave({ small: costOf(runs.small), large: costOf(runs.large) }, ROUNDS);
  for (const [clock, where] of Object.entries(CLOCKS)) {
    const spent = ({ before, after }) => ({ ms: after[clock] - before[clock] });
    const pairs = { small: samples.small.map(spent), large: samples.large.map(spent) };
    reportGrowth(`The thousandth live call of ${shape} against the tenth, on ${where}`, pairs, 2, ['ms']);
  }
});

test('a folder of 1,000 runs', async () => {
  const session = closedAfterTest(await launchChromium());
  const journal = Buffer.from(journalFile({ ...recordingOf(fullRun().rec), id: 'RUN-ID' })).toString();
  const folderOf = (runs) =>
    scratch(
      Object.fromEntries(
        Array.from({ length: runs }, (_, nth) => [`${nth}.jsonl`, journal.replace('RUN-ID', `run-${nth}`)]),
      ),
    );
  /** From the start of the command until the list is drawn. */
  const timeToList = (folder) => async () => {
    const began = performance.now();
    const { url, stop } = await opened(folder, '.');
    const startMs = performance.now() - began;
    const { ms } = await timeToShow({ browser: session.browser, viewerUrl: url }, '#/runs', '.run-list a');
    await stop();
    return { ms: startMs + ms };
  };
  const samples = await interleave({ small: timeToList(folderOf(10)), large: timeToList(folderOf(1000)) }, ROUNDS);
  reportGrowth('Listing 1,000 files against 10, from the start of the command', samples, 1.5, ['ms']);
});
