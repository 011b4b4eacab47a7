// @module-tag slow
// Firefox ends a tab and its background page in ways of its own.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  closedAfterTest,
  expectDoneOnce,
  hasFirefox,
  openPage,
  settledCalls,
  startFirefox,
  storedCalls,
  until,
} from '../support/browser.js';
import { appPage, html, serve } from '../support/server.js';
import { needs } from '../support/tags.js';

const SIZE = 400_000;
const replyTo = (body) => `reply to ${body}`.padEnd(SIZE, '.');

/** A user's close runs `beforeunload`, which automation skips unless asked. */
const closeAsUser = (page) => page.close({ runBeforeUnload: true });

describe('in Firefox', needs(hasFirefox), () => {
  let server;
  beforeAll(async () => {
    server = await serve({
      '?hang': () => {},
      '/chat/completions': (_, { body }) => replyTo(body),
      '/': html(appPage('addEventListener("pageshow", (event) => { window.wasKept = event.persisted; })')),
    });
  });
  afterAll(() => server.close());

  const call = (page, body) =>
    page.evaluate(async (...args) => (await (await post(...args)).text()).length, '/v1/chat/completions', body);

  async function callThen(page, body, statement) {
    const script = `void post('/v1/chat/completions', '${body}').then((reply) => reply.text()).then(() => ${statement})`;
    await Promise.all([page.waitForNavigation(), page.evaluate(script)]);
    await closeAsUser(page);
  }

  test.each([
    ['closed', (page, body) => call(page, body).then(() => closeAsUser(page))],
    ['reloaded', (page, body) => callThen(page, body, 'location.reload()')],
    ['sent elsewhere', (page, body) => callThen(page, body, 'byId("away").click()')],
  ])('the tab is %s straight after a reply, 20 times', async (_, callAndLeave) => {
    const session = closedAfterTest(await startFirefox());
    const bodies = Array.from({ length: 20 }, (_, position) => `call ${position}`);
    for (const body of bodies) await callAndLeave(await openPage(session, server.url), body);
    await expectDoneOnce(session.viewer, bodies, replyTo);
  });

  test('a call cut off by a closed tab does not stay under way', async () => {
    const session = closedAfterTest(await startFirefox());
    const page = await openPage(session, server.url);
    await page.evaluate(() => void post('/v1/chat/completions?hang', 'hanging').catch(() => {}));
    await until(async () => (await storedCalls(session.viewer)).length);
    await closeAsUser(page);
    expect(await settledCalls(session.viewer, 1)).toMatchObject([{ state: 'interrupted', req: 'hanging' }]);
  });

  test('Back still restores the page from memory, and its calls are recorded', async () => {
    const session = closedAfterTest(await startFirefox());
    const page = await openPage(session, server.url);
    await call(page, 'before');
    await Promise.all([page.waitForNavigation(), page.click('#away')]);
    await page.evaluate('history.back()');
    await until(() => page.evaluate('location.pathname === "/" && "wasKept" in window').catch(() => false));
    expect(await page.evaluate('wasKept')).toBe(true);
    await call(page, 'back');
    await expectDoneOnce(session.viewer, ['before', 'back'], replyTo);
  });
});
