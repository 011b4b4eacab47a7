// @module-tag slow
// When storing goes wrong the user is told the truth, and all that can be kept is kept.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  closedAfterTest,
  expectDoneOnce,
  noticeOn,
  openPage,
  settledCalls,
  startChromium,
  storedCalls,
  storedRuns,
} from '../support/browser.js';
import { ROOT, scratch } from '../support/files.js';
import { appPage, html, serve } from '../support/server.js';
import { saved, seeText, visit } from '../support/viewer.js';

const replyTo = (body) => `reply to ${body}`;

let server;
beforeAll(async () => {
  server = await serve({ '/chat/completions': (_, { body }) => replyTo(body), '/': html(appPage()) });
});
afterAll(() => server.close());

/** The bridge waits ten seconds before it calls the background silent. */
const FAST_CLOCK = { clockSpeed: 10 };

/** Starts a copy of the extension whose bridge sends through `tamper`, which gets a message and the way to send it. */
async function startWith(tamper, { clockSpeed = 1 } = {}) {
  const extension = scratch();
  cpSync(path.join(ROOT, 'dist/chrome'), extension, { recursive: true });
  const [bridge] = JSON.parse(readFileSync(path.join(extension, 'manifest.json'))).content_scripts[0].js;
  const prelude = `{
    const schedule = setTimeout.bind(window);
    globalThis.setTimeout = (work, ms = 0, ...args) => schedule(work, ms / ${clockSpeed}, ...args);
    const send = chrome.runtime.sendMessage.bind(chrome.runtime);
    chrome.runtime.sendMessage = (message, done) => {
      const answer = (${tamper})(message, () => send(message));
      return done ? void answer.then(done) : answer;
    };
  }`;
  writeFileSync(path.join(extension, bridge), `${prelude}\n${readFileSync(path.join(extension, bridge))}`);
  const session = closedAfterTest(await startChromium({ extension }));
  return { viewer: session.viewer, page: await openPage(session, server.url) };
}

const call = (page, body) => page.evaluate(async (text) => (await post('/v1/chat/completions', text)).text(), body);

test.each([
  ['never answers', (_, send) => (sessionStorage.isBack ? send() : new Promise(() => {}))],
  ['is not there', (_, send) => (sessionStorage.isBack ? send() : Promise.resolve())],
])('the background %s: the page says so before any call, and loses none', async (_, tamper) => {
  const { page, viewer } = await startWith(tamper, FAST_CLOCK);
  await expect.poll(() => noticeOn(page)).toContain('the extension is not answering');
  expect(await call(page, 'held')).toBe(replyTo('held'));
  expect(await storedCalls(viewer)).toEqual([]);
  await page.evaluate('sessionStorage.isBack = true');
  await expectDoneOnce(viewer, ['held'], replyTo);
  await expect.poll(() => noticeOn(page)).toBe('');
});

test('the background falls silent in mid-run, and answers late', async () => {
  const { page, viewer } = await startWith(async (message, send) => {
    while (message.type === 'events' && !sessionStorage.isBack) await new Promise((go) => setTimeout(go, 100));
    return send();
  }, FAST_CLOCK);
  await call(page, 'first');
  await expect.poll(() => noticeOn(page)).toContain('the extension is not answering');
  await call(page, 'second');
  await page.evaluate('sessionStorage.isBack = true');
  await expectDoneOnce(viewer, ['first', 'second'], replyTo);
  await expect.poll(() => noticeOn(page)).toBe('');
});

test('a request that cannot be sent is named, and the rest of its call and all others are stored', async () => {
  const { page, viewer } = await startWith((message, send) => {
    if (message.events?.some(({ body }) => body === 'unsendable')) throw new Error('Message too long');
    return send();
  });
  await page.evaluate(() =>
    Promise.all(['before', 'unsendable', 'after'].map((body) => post('/v1/chat/completions', body))),
  );
  expect(await settledCalls(viewer, 3)).toMatchObject([
    { state: 'done', req: 'before', reqGap: null },
    { state: 'done', reqGap: 'limit', res: replyTo('unsendable') },
    { state: 'done', req: 'after', reqGap: null },
  ]);
  expect(await noticeOn(page)).toMatch(/could not be saved completely: a call \(\d+:\d\d/);
});

test('what the background gives up stays named through later calls, until the user closes the bar', async () => {
  const { page, viewer } = await startWith(async (message, send) => {
    const reply = await send();
    return message.events?.some(({ body }) => body === 'bad') ? { ...reply, refused: [...'ABCDE'] } : reply;
  });
  await call(page, 'bad');
  await settledCalls(viewer, 1);
  await call(page, 'good');
  await settledCalls(viewer, 2);
  expect(await noticeOn(page)).toContain('could not be saved completely: A, B, C and 2 more.');
  await page.click('crew-recorder-notice >>> button');
  await call(page, 'later');
  await settledCalls(viewer, 3);
  expect(await noticeOn(page)).toBe('');
});

test('a viewer opened while the tab is behind says so, and its download waits for the last call', async () => {
  const { page, viewer } = await startWith(async (_, send) => {
    while (sessionStorage.isSlow) await new Promise((go) => setTimeout(go, 100));
    return send();
  });
  await call(page, 'first');
  await settledCalls(viewer, 1);
  const [{ id }] = await storedRuns(viewer);
  await page.evaluate('sessionStorage.isSlow = true');
  await call(page, 'last');
  await visit(viewer, `#/run/${id}`);
  const download = saved(viewer, 'Download recording');
  await seeText(viewer, 'Some calls are still being saved');
  await page.evaluate('delete sessionStorage.isSlow');
  expect(JSON.parse((await download).content).rec.map(({ res }) => res)).toEqual(['first', 'last'].map(replyTo));
});
