// @module-tag slow
// Leaving a page cuts off its calls with the same error as a broken network. The two are told apart.
import { describe, expect, test } from 'vitest';
import { findingsOf } from '../../src/analysis/findings/index.ts';
import { recordingFromJson } from '../../src/formats/recording/read.ts';
import { readRun } from '../../src/index.ts';
import {
  BROWSERS,
  closedAfterTest,
  openPage,
  settledCalls,
  sleep,
  storedCalls,
  storedRuns,
  until,
} from '../support/browser.js';
import { hasCheckouts } from '../support/files.js';
import { appIsReady, newDraft, startRealApp } from '../support/real-app.js';
import { appPage, html, serve } from '../support/server.js';
import { needs } from '../support/tags.js';
import { downloadRun } from '../support/viewer.js';

const states = (calls) => calls.map(({ state }) => state);

describe.each(BROWSERS)('in %s', (_, start) => {
  test('a reload or a link interrupts calls, however slow the next page; a dropped connection fails them', async () => {
    let [pageMs, open, dropping] = [0, [], false];
    // A browser sends a request again when a connection that it had ready is dropped.
    const server = closedAfterTest(
      await serve({
        '?hang': (response) => void (dropping ? response.destroy() : open.push(response)),
        '?half': (response) => {
          response.write('half a reply '.repeat(200));
          open.push(response);
        },
        '/nothing': (response) => void response.writeHead(204, { connection: 'close' }).end(),
        '/': (response) => sleep(pageMs).then(() => html(appPage())(response.setHeader('connection', 'close'))),
      }),
    );
    const session = closedAfterTest(await start());
    const page = await openPage(session, server.url);
    let calls = 0;
    async function endingsAfter(cut) {
      [open, dropping] = [[], false];
      await page.evaluate(() => {
        for (const query of ['hang', 'half'])
          post(`/v1/chat/completions?${query}`)
            .then((reply) => reply.text())
            .catch(() => {});
      });
      await until(() => open.length === 2);
      await cut();
      calls += 2;
      return states((await settledCalls(session.viewer, calls)).slice(-2));
    }
    const leave = (statement) => () => Promise.all([page.waitForNavigation(), page.evaluate(`void ${statement}`)]);
    const drop = () => {
      dropping = true;
      for (const response of open) response.destroy();
    };

    for (pageMs of [0, 2500])
      expect(await endingsAfter(leave('location.reload()'))).toEqual(['interrupted', 'interrupted']);
    pageMs = 0;
    expect(await endingsAfter(leave('location.replace("/away")'))).toEqual(['interrupted', 'interrupted']);
    expect(await endingsAfter(drop)).toEqual(['failed', 'failed']);

    // A navigation that comes to nothing, as a download does, excuses no later failure.
    // The recorder blames a navigation for one second, by the page's own timers, and this one fires after those.
    await page.evaluate('location.assign("/nothing"); new Promise((resolve) => setTimeout(resolve, 3000))');
    expect(await endingsAfter(drop)).toEqual(['failed', 'failed']);
  });

  test('the real app, reloaded while each role is awaited, has no failure to report', needs(hasCheckouts), async () => {
    const { world, app, viewer } = await startRealApp({ start });
    for (const [position, [button, answered]] of [
      ['#ai-enhance', 0],
      ['#ai-enhance', 1],
      ['#ai-run', 1],
    ].entries()) {
      let asked = 0;
      world.hook = ({ url }) => (url.includes('/chat/completions') && asked++ >= answered ? { hang: true } : undefined);
      await newDraft(app, `${world.topic} ${position}`);
      await app.click(button);
      await until(() => asked > answered);
      await app.reload();
      await appIsReady(app);
    }
    const chats = async () => (await storedCalls(viewer)).filter(({ method }) => method === 'POST');
    await expect
      .poll(async () => states(await chats()).sort())
      .toEqual(['done', 'done', 'interrupted', 'interrupted', 'interrupted']);
    const runs = await storedRuns(viewer);
    expect(runs).toHaveLength(3);
    for (const { id } of runs)
      expect(findingsOf(readRun(recordingFromJson(await downloadRun(viewer, id))))).toEqual([]);
  });
});
