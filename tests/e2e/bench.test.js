import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { BROWSERS, closedAfterTest, openPage, rowsOf, sleep, startChromium, storedCalls } from '../support/browser.js';
import { hasCheckouts, SITE_FILES, scratch } from '../support/files.js';
import { CASES, PROMPTS, scriptedJudge } from '../support/judge.js';
import { scrollsSideways, seriousAxeFindings, setLook } from '../support/looks.js';
import { PRACTICE_CALLS, recordPractice } from '../support/practice.js';
import { startRealApp } from '../support/real-app.js';
import { completion, verdict } from '../support/runs.js';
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

test('a bench begins on the user’s word, survives a stop and a reload, and its results go everywhere', async () => {
  const judge = await scriptedJudge(() => sleep(60));
  const session = closedAfterTest(await startChromium());
  const { viewer } = session;
  await setUp(viewer);
  await nameEndpoint(viewer, judge);
  await seeText(viewer, 'This makes 36 calls');
  expect([judge.received, await seriousAxeFindings(viewer)]).toEqual([[], []]);
  await press(viewer, 'Begin');
  await expect.poll(() => judge.received.length, { interval: 10 }).toBeGreaterThan(5);
  await press(viewer, 'Stop');
  await seeText(viewer, 'Resume');
  await viewer.reload();
  await press(viewer, 'Resume');
  await nameEndpoint(viewer, judge);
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
  await seeText(viewer, 'Verdicts on bad scripts (6)');

  const exported = await saved(viewer, 'Export JSON');
  expect(exported.content + JSON.stringify(await rowsOf(viewer, 'benches'))).not.toContain('the-bench-key');
  await offerFolder(viewer, SITE_FILES);
  for (const button of ['Publish', 'Choose folder', 'Publish']) await press(viewer, button);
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
  for (const button of ["Add its critic's prompt", 'Make a variant', 'Add draft 1', 'Add draft 2'])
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
  expect(await storedCalls(viewer)).toHaveLength(PRACTICE_CALLS);
});

test.skipIf(!hasCheckouts).each(BROWSERS)(
  'in %s, through the real app’s tab, it tells the allowance and calls with the app’s own origin',
  async (_, start) => {
    const { world, viewer } = await startRealApp({ start });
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
  },
);
