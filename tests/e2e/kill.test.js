// @module-tag slow
// A loss here can be as rare as one in a thousand kills. To look for one, repeat the test on a busy machine:
//   KILL_RUNS=200 npx vitest run tests/e2e/kill.test.js --reporter=verbose
import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  closedAfterTest,
  inStore,
  openPage,
  sleep,
  startChromium,
  storedCalls,
  workerKiller,
} from '../support/browser.js';
import { appPage, html, serve } from '../support/server.js';

const RUNS = Array.from({ length: Number(process.env.KILL_RUNS ?? 1) }, (_, position) => position + 1);

/** Long enough to be stored in pieces, some new and some shared. */
const messages = [{ role: 'system', content: 'The same long prompt. '.repeat(100) }];
const bodiesOf = (run) => Array.from({ length: 120 }, (_, call) => JSON.stringify({ run, call, messages }));
const replyTo = (body) => `reply to ${body.slice(0, 25)}`.padEnd(20_000, '.');

let server, session, kill;
beforeAll(async () => {
  server = await serve({
    '/chat/completions': (_, { body }) => sleep(25).then(() => replyTo(String(body))),
    '/': html(appPage()),
  });
  session = await startChromium();
  kill = await workerKiller(session.viewer);
});
afterAll(() => Promise.all([server.close(), session.close()]));

test.each(RUNS)('the worker is killed 30 times during 120 calls (run %i)', async (run) => {
  const { viewer } = session;
  await inStore(viewer, 'deleteEverything');
  const page = closedAfterTest(await openPage(session, server.url));
  const call = (body) =>
    page.evaluate(async (text) => void (await (await post('/v1/chat/completions', text)).text()), body);
  const bodies = bodiesOf(run);
  for (const [position, body] of bodies.entries())
    await Promise.all([call(body), position % 4 === 0 && sleep(position % 40).then(kill)]);

  // The browser can deliver a second copy of a message very late, so the run before may show up in the emptied store.
  const isEarlier = ({ req }) => req !== null && JSON.parse(req).run < run;
  const stored = async () => (await storedCalls(viewer)).filter((one) => !isEarlier(one));
  const outline = ({ state, req, res, reqGap, resGap }) =>
    `${state} ${bodies.indexOf(req)} ${res === replyTo(req ?? '')} ${reqGap} ${resGap}`;
  await expect
    .poll(async () => (await stored()).map(outline), { timeout: 120_000, interval: 500 })
    .toEqual(bodies.map((_, position) => `done ${position} true null null`));
  expect(new Set((await stored()).map(({ runId }) => runId)).size).toBe(1);
});
