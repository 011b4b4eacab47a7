import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readRun } from '../../src/apps/index.ts';
import { recordingFromJson } from '../../src/formats/recording/read.ts';
import {
  closedAfterTest,
  everythingStored,
  openPage,
  startChromium,
  storedCalls,
  storedRuns,
} from '../support/browser.js';
import { APIS, BODY_FORMS, post, runPipeline, servePipeline } from '../support/pipeline.js';
import { openPopup } from '../support/popup.js';
import { html, serve } from '../support/server.js';
import { needs } from '../support/tags.js';
import { downloadRun, press, seeText } from '../support/viewer.js';

const { TRIP_DIR } = process.env;
let session;

beforeAll(async () => {
  session = await startChromium();
});
afterAll(() => session.close());

async function inPopup(page, button, outcome) {
  const popup = await openPopup(session, page);
  await press(popup, button);
  await seeText(popup, outcome);
  await popup.close();
}

async function openAddedSite(url) {
  const page = closedAfterTest(await openPage(session, url));
  await inPopup(page, 'Record this site too', 'Recording this tab.');
  await page.reload();
  return page;
}

/** Presses "New run", does the work, and gives the one run that came of it. */
async function asNewRun(page, calls, work) {
  const before = await storedRuns(session.viewer);
  await inPopup(page, 'Start a new run', 'The next call starts a new run.');
  await work();
  const counts = (runs) => runs.map((run) => run.calls);
  await expect.poll(async () => counts(await storedRuns(session.viewer))).toEqual([...counts(before), calls]);
  await expect
    .poll(async () => (await storedCalls(session.viewer, true)).every(({ state }) => state === 'done'))
    .toBe(true);
  await session.viewer.bringToFront();
  const { id } = (await storedRuns(session.viewer)).at(-1);
  return readRun(recordingFromJson(await downloadRun(session.viewer, id)));
}

test('each API is recorded in every form of body, as a run of its own with three roles', async () => {
  const page = await openAddedSite(closedAfterTest(await servePipeline()).url);
  for (const api of Object.keys(APIS)) {
    let sent;
    const { recording, calls, roles } = await asNewRun(page, 12, async () => {
      if (api === 'anthropic') await page.reload();
      sent = await runPipeline(page, api);
    });
    expect(recording.appId).toBe('general');
    expect(recording.exchanges.map(({ req }) => req)).toEqual(sent);
    expect(recording.exchanges.map(({ reqHeaders }) => reqHeaders['anthropic-version'])).not.toContain(undefined);
    expect(calls.map(({ reply }) => reply.text)).toEqual(Array(12).fill('Scripted.'));
    expect(
      roles.map((role) => role.calls.length),
      api,
    ).toEqual([4, 4, 4]);
  }
});

test('a call keeps the line of the page’s own source that made it, through its source map', async () => {
  const map = { version: 3, sources: ['../src/crew.ts'], names: [], mappings: ';AASA' };
  const script = `async function write() {
    await fetch('/v1/chat/completions', { method: 'POST', body: '{"model":"m","messages":[]}' });
  }\n//# sourceMappingURL=app.js.map`;
  const site = await serve({
    '/chat/': () => '{}',
    '/app.js.map': () => JSON.stringify(map),
    '/app.js': () => script,
    '/': html('<script src="/assets/app.js"></script>'),
  });
  const page = await openAddedSite(closedAfterTest(site).url);
  const stack = [{ file: 'src/crew.ts', line: 10, function: 'write' }];
  const { recording } = await asNewRun(page, 1, async () => {
    await page.evaluate(() => window.write());
    await expect.poll(async () => (await storedCalls(session.viewer, true)).at(-1)?.stack).toEqual(stack);
  });
  expect(recording.exchanges[0].stack).toEqual(stack);
});

test('a model call in an unknown API is kept, and other traffic is neither stored nor changed', async () => {
  const page = await openAddedSite(closedAfterTest(await servePipeline()).url);
  const { calls } = await asNewRun(page, BODY_FORMS.length, async () => {
    for (const form of BODY_FORMS) {
      expect(await post(page, '/other/messages', { to: 'support', messages: ['private'] }, form)).toBe('{"ok":true}');
      await post(page, '/other/infer', { model: 'm', prompt: 'Dinner' }, form);
    }
  });
  expect(calls.map(({ notRead }) => notRead)).toEqual(BODY_FORMS.map(() => true));
  expect(await everythingStored(session.viewer)).not.toContain('private');
});

test(
  'the trip planner gives 13 calls and three roles on each SDK, with dated prompts too',
  needs(TRIP_DIR),
  async () => {
    const { serve } = await import(path.join(TRIP_DIR, 'server.js'));
    const { base, served } = closedAfterTest(await serve());
    const page = await openAddedSite(base);
    for (const dynamic of [false, true])
      for (const sdk of ['chat', 'responses', 'anthropic', 'gemini', 'vercel', 'mixed']) {
        const { recording, roles } = await asNewRun(page, 13, () =>
          page.evaluate((...given) => window.run(...given), sdk, base, '3 days in Lisbon', { dynamic }),
        );
        // Its key, two plain words, is also part of a model's name, which must stay whole.
        const sent = served.splice(0).map(({ raw }) => raw);
        expect(recording.exchanges.map(({ req }) => req)).toEqual(sent);
        expect(
          roles.map(({ calls }) => calls.length),
          `${sdk}, dated: ${dynamic}`,
        ).toEqual([2, 9, 2]);
      }
  },
);
