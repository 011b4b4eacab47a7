// @module-tag slow
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { recordingFile } from '../../src/formats/recording/write.ts';
import {
  BROWSERS,
  closedAfterTest,
  everythingStored,
  inStore,
  openPage,
  sleep,
  startChromium,
  storedCalls,
} from '../support/browser.js';
import { hasCheckouts, SITE_DIR, SITE_FILES, scratch } from '../support/files.js';
import { CASES, PROMPTS, scriptedJudge } from '../support/judge.js';
import { scrollsSideways, seriousAxeFindings, setLook } from '../support/looks.js';
import { dinnerPipeline, pipelineRecording } from '../support/pipelines.js';
import { PRACTICE_REQUESTS, recordPractice } from '../support/practice.js';
import { startRealApp } from '../support/real-app.js';
import { completion, verdict } from '../support/runs.js';
import { serve } from '../support/server.js';
import { needs } from '../support/tags.js';
import { hasTrip, tripRun } from '../support/trip.js';
import {
  fill,
  giveFiles,
  importFiles,
  offeredFolder,
  offerFolder,
  press,
  saved,
  seeText,
  textOf,
  visit,
} from '../support/viewer.js';

async function setUp(viewer) {
  await visit(viewer, '#/bench');
  await giveFiles(viewer, 'Add text files', PROMPTS);
  await giveFiles(viewer, 'Add a cases file', { 'cases.json': JSON.stringify(CASES) });
  await seeText(viewer, 'Prompts (3)');
  await press(viewer, 'Run the bench');
}

async function nameEndpoint(viewer, { url }) {
  await fill(viewer, 'Base address', `${url}/v1`);
  await fill(viewer, 'Model', 'm');
  await fill(viewer, 'Key', 'the-bench-key');
}

const canBegin = (viewer) => viewer.$eval('dialog [type=submit]', ({ disabled }) => !disabled);
const valuesOf = (viewer) => viewer.$$eval('main textarea', (all) => all.map(({ value }) => value));

test('a bench begins on the user’s word, survives a stop and a reload, and its results go everywhere', async () => {
  const judge = await scriptedJudge(() => sleep(60));
  const session = closedAfterTest(await startChromium());
  const { viewer } = session;
  await setUp(viewer);
  await nameEndpoint(viewer, judge);
  await fill(viewer, 'Repeats', '7');
  await viewer.reload();
  await press(viewer, 'Run the bench');
  await seeText(viewer, 'This makes 42 calls');
  expect(await viewer.$$eval('dialog input', (all) => all.map(({ value }) => value))).toEqual(['', '', 'm', '7']);
  await fill(viewer, 'Repeats', '6');
  await nameEndpoint(viewer, judge);
  await seeText(viewer, 'This makes 36 calls');
  expect([judge.received, await seriousAxeFindings(viewer)]).toEqual([[], []]);
  await press(viewer, 'Begin');
  await expect.poll(() => judge.received.length, { interval: 10 }).toBeGreaterThan(5);
  await press(viewer, 'Stop');
  await seeText(viewer, 'Resume');
  await viewer.reload();
  await press(viewer, 'Resume');
  await fill(viewer, 'Key', 'the-bench-key');
  await seeText(viewer, 'Confirm where the key goes.');
  expect(await canBegin(viewer)).toBe(false);
  await fill(viewer, `Send my key to ${judge.url}`, true);
  await seeText(viewer, `This makes ${36 - judge.received.length} calls`);
  await press(viewer, 'Begin');
  await seeText(viewer, '36 of 36 replies');
  expect(judge.received).toHaveLength(36);
  expect(await textOf(viewer, 'main')).toMatch(
    /old3\/6 \(19%–81%\)new5\/6 \(44%–97%\)newer6\/6 \(61%–100%\)old ↔ new p = 0.545, inconclusive: about 36 repeats/,
  );
  await setLook(viewer, 390, 'dark');
  expect([await scrollsSideways(viewer), await seriousAxeFindings(viewer)]).toEqual([false, []]);
  await press(viewer, '3/6 (19%–81%)');
  await seeText(viewer, 'Verdicts on cases that should fail (6)');

  const exported = await saved(viewer, 'Export JSON');
  expect(exported.content + (await everythingStored(viewer))).not.toContain('the-bench-key');
  await offerFolder(viewer, SITE_FILES);
  for (const button of ['Publish', 'Choose folder']) await press(viewer, button);
  await seeText(viewer, 'removes these cases: one.');
  await seeText(viewer, 'and these have none: bad one, good one');
  await press(viewer, 'Publish');
  await seeText(viewer, 'Published.');
  expect(
    JSON.parse((await offeredFolder(viewer))['data/runs.json']).bench.cases.map(({ verdict: { pass } }) => pass),
  ).toEqual([false, false]);
  await press(viewer, 'Standalone page');
  const file = path.join(scratch({ 'page.html': (await saved(viewer, 'Download page')).content }), 'page.html');
  await seeText(await openPage(session, pathToFileURL(file).href), 'p = 0.545', 'main');
  await viewer.bringToFront();
  await press(viewer, 'Delete');
  await importFiles(viewer, { [exported.name]: exported.content });
  await seeText(viewer, '36 of 36 replies');
});

test('a newcomer tries it offline with the practice run’s own prompt and drafts, and no bench call joins a run', async () => {
  const session = closedAfterTest(await startChromium());
  const { viewer } = session;
  await recordPractice(session);
  await visit(viewer, '#/bench');
  for (const button of ['Use as the judge', 'Make a variant', 'Add draft 1', 'Add draft 2'])
    await press(viewer, button);
  await fill(viewer, 'Text of prompt 2', (await viewer.$eval('textarea', ({ value }) => value)).replace('56', '66'));
  await seeText(viewer, '6', 'ins');
  await fill(viewer, 'Case 1 expects', 'fail');
  await fill(viewer, 'Caps of case 1', 'form at most 4');
  await fill(viewer, 'Case 2 expects', 'pass');
  await press(viewer, 'Run the bench');
  await seeText(viewer, 'scripted-critic at 127.0.0.1');
  await press(viewer, 'Begin');
  await seeText(viewer, '24 of 24 replies');
  expect(await textOf(viewer, 'main')).toMatch(/Good scripts rejected.*form ≤ 4/s);
  expect(await storedCalls(viewer)).toHaveLength(PRACTICE_REQUESTS);
});

test.each(BROWSERS)(
  'in %s, through the real app’s tab, it tells the allowance and calls with the app’s own origin',
  needs(hasCheckouts),
  async (_, start) => {
    const { world, viewer, app } = await startRealApp({ start });
    world.hook = ({ path: to }) =>
      to === '/chat/completions' ? { body: completion({ content: verdict(9, 9) }) } : undefined;
    await setUp(viewer);
    await seeText(viewer, "This makes 36 calls. 150 are left of today's allowance");
    await press(viewer, 'Begin');
    await seeText(viewer, '36 of 36 replies');
    const calls = world.served.filter(({ path: to }) => to === '/chat/completions');
    expect(calls.map(({ headers, req }) => `${headers.origin} ${JSON.parse(req).model}`)).toEqual(
      Array(36).fill('https://yazelin.github.io openai/gpt-oss-120b'),
    );
    expect(await storedCalls(viewer)).toEqual([]);

    world.hook = ({ path: to }) => (to === '/chat/completions' ? { hang: true } : undefined);
    await press(viewer, 'More repeats');
    await fill(viewer, 'Repeats', '7');
    await press(viewer, 'Begin');
    await seeText(viewer, '36 of 42 replies');
    await app.close();
    await seeText(viewer, 'The app’s tab was closed or reloaded.');
    await press(viewer, 'Resume');
    await seeText(viewer, 'This host accepts calls only from the app.');
  },
);

test.for([
  ['a scripted pipeline', async () => pipelineRecording(dinnerPipeline('anthropic'))],
  ['trip', () => tripRun('anthropic')],
])('the judge of %s is benched in its own API, by pointing at its pass field', async ([name, record], { skip }) => {
  skip(name === 'trip' && !hasTrip);
  const recording = await record();
  const content = [{ type: 'text', text: '{"score":5,"verdict":"accept"}' }];
  const judge = closedAfterTest(
    await serve({
      '/v1/messages': () => JSON.stringify({ type: 'message', role: 'assistant', model: 'swapped', content }),
    }),
  );
  const { viewer } = closedAfterTest(await startChromium());
  await importFiles(viewer, { 'run.json': recordingFile(recording) });
  for (const button of [
    'Test a judge’s prompt',
    'Use as the judge',
    'Add its inputs as cases (2)',
    'verdict: "revise"',
  ])
    await press(viewer, button);
  await seeText(viewer, '0 passed, 1 rejected, 1 unreadable');
  await fill(viewer, 'Name of prompt 1', ' ');
  await viewer.reload();
  await seeText(viewer, 'No case says whether it should pass or fail');
  const [prompt, ...cases] = await valuesOf(viewer);
  expect([prompt, cases.length, await seriousAxeFindings(viewer)]).toEqual([expect.stringContaining('JUDGE'), 2, []]);

  await press(viewer, 'Run the bench');
  await fill(viewer, 'Base address', `127.0.0.1:${judge.port}`);
  await seeText(viewer, `such as ${judge.url}`);
  await fill(viewer, 'Base address', judge.url);
  await fill(viewer, 'Model', 'claude-sonnet-4-5');
  await fill(viewer, 'Repeats', '2');
  await expect.poll(() => textOf(viewer, 'dialog')).toMatch(/This makes 4 calls\. Likely cost: /);
  await press(viewer, 'Begin');
  await seeText(viewer, '4 of 4 replies');
  await seeText(viewer, `Prompt 1swapped · 127.0.0.1:${judge.port}`);
  const recorded = JSON.parse(recording.exchanges.at(-1).req);
  expect(judge.received.map(({ body }) => JSON.parse(body))).toContainEqual({
    ...recorded,
    model: 'claude-sonnet-4-5',
  });

  await press(viewer, 'Set expectations');
  await fill(viewer, 'Case 1 expects', 'fail');
  await fill(viewer, 'Trap of case 1', 'over budget');
  await fill(viewer, 'Text of prompt 1', 'another');
  await seeText(viewer, 'The saved replies belong to this model');
  await fill(viewer, 'Text of prompt 1', prompt);
  await press(viewer, 'Save');
  await seeText(viewer, 'Bad scripts caught');
  expect([judge.received.length, (await inStore(viewer, 'benches'))[0].cases[0].trap]).toEqual([4, 'over budget']);
  for (const step of [() => visit(viewer, '#/bench'), () => press(viewer, 'Clear'), () => press(viewer, 'Prompt 1')])
    await step();
  await press(viewer, 'Duplicate');
  await expect.poll(() => valuesOf(viewer)).toEqual([prompt, ...cases]);
});

test.each(BROWSERS)(
  'in %s, a pasted judge at an http address says why it stopped, and can be put right',
  async (name, start) => {
    const prompt = SITE_DIR
      ? readFileSync(path.join(SITE_DIR, 'record/draft-check.txt'), 'utf8')
      : 'Answer {"ok":true|false}';
    let answer = (response) => void response.writeHead(403).end();
    const judge = closedAfterTest(await serve({ '/api/chat': (response) => answer(response) }));
    const session = closedAfterTest(await start());
    const { viewer } = session;
    await visit(viewer, '#/bench');
    await press(viewer, 'Paste a prompt');
    await fill(viewer, 'Text of prompt 1', prompt);
    await giveFiles(viewer, 'Add a cases file', { 'cases.json': JSON.stringify([{ ...CASES[0], max: undefined }]) });
    await fill(viewer, 'API', 'ollama');
    await press(viewer, 'Run the bench');
    // Firefox would leave a loopback name alone. It is set up to resolve every name to loopback.
    await fill(viewer, 'Base address', name === 'Firefox' ? `http://judge.test:${judge.port}` : judge.url);
    await fill(viewer, 'Model', 'mistyped');
    await fill(viewer, 'Repeats', '60');
    await press(viewer, 'Begin');
    await seeText(viewer, 'The provider refused the call (403');
    await seeText(viewer, 'OLLAMA_ORIGINS=');

    answer = () => undefined;
    await press(viewer, 'Resume');
    await fill(viewer, 'Model', 'right');
    await fill(viewer, 'Repeats', '6');
    await press(viewer, 'Begin');
    await expect.poll(() => JSON.parse(judge.received.at(-1).body).model).toBe('right');
    if (name === 'Chromium') {
      const second = await openPage(session, viewer.url());
      await press(second, 'Delete');
      await seeText(second, 'This bench is running.');
      await viewer.bringToFront();
    }
    await press(viewer, 'Stop');
    answer = () =>
      JSON.stringify({ message: { role: 'assistant', content: '{"speaker":"other","ok":false}' }, done: true });
    for (const button of ['Resume', 'Begin']) await press(viewer, button);
    await seeText(viewer, '6 of 6 replies');
    await seeText(viewer, 'More repeats');
    for (const button of ['Choose the field that says whether it passed', 'ok: false', 'Save'])
      await press(viewer, button);
    await seeText(viewer, '6/6 (61%–100%)');
  },
);
