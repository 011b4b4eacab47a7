import path from 'node:path';
import { expect, test } from 'vitest';
import { TO_BRIDGE, TO_PAGE } from '../../src/extension/protocol/channel.ts';
import {
  closedAfterTest,
  everythingStored,
  launchChromium,
  openPage,
  settledCalls,
  startChromium,
  storedCalls,
  storedRecordings,
  storedRuns,
  tabsAreStored,
  until,
} from '../support/browser.js';
import { readJson, scratch } from '../support/files.js';
import { HEX } from '../support/masking-samples.js';
import { appPage, html, serve } from '../support/server.js';
import { SLOW } from '../support/tags.js';
import { downloadRun } from '../support/viewer.js';

async function start(startBrowser = startChromium) {
  const server = closedAfterTest(
    await serve({
      '/api/': () => 'owner-token-of-the-wall',
      '/v1': (response, { url, headers }) => {
        const key = headers.authorization ?? headers['x-goog-api-key'] ?? url;
        response
          .writeHead(403, { 'x-request-id': key, 'x-echo': key })
          .end(JSON.stringify({ error: { message: `Bad key: ${key.replace('Bearer ', '')}` } }));
      },
      '/stream': (response) => {
        const events = `Key: ${HEX}`.match(/.{1,4}/g).map((content) => ({ choices: [{ delta: { content } }] }));
        response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
      },
      '/other': html('<title>Another app</title>'),
      '/': html(appPage()),
    }),
  );
  const session = closedAfterTest(await startBrowser());
  return { server, session, viewer: session.viewer, page: await openPage(session, server.url) };
}

test('no key reaches the database or an export, wherever it recurs', async () => {
  const { page, viewer } = await start();
  const tail = 'Zx9aB3dE5fG7hI1jK2lM4nO6';
  const sent = ['no known shape/+1', `AQ.${tail}`, `AIza${tail}`, `gsk_${tail}`, `sk-${tail}`];
  await page.evaluate(async (keys) => {
    localStorage.setItem('lcm-ai', JSON.stringify({ imgKey: 'only-in-settings' }));
    byId('ai-prompt').value = 'pasted by mistake: only-in-settings';
    await act('開始製作:', async () => {
      for (const key of keys) {
        const replies = [
          await post('/v1/chat/completions', '{}', {
            headers: { authorization: `Bearer ${key}`, 'x-private': 'unlisted-header' },
          }),
          await post('/v1/models/m:generateContent', '{}', { headers: { 'x-goog-api-key': key } }),
          await post(`/v1/models/m:generateContent?key=${encodeURIComponent(`${key}-in-address`)}`),
        ];
        for (const reply of replies) log((await reply.json()).error.message, 'err');
        show(key);
      }
      await (await fetch('/api/wall/submissions')).text();
      await (await post('/api/short-url')).text();
    });
  }, sent);
  // Straight away, so that the last events take the way of a closing page.
  await page.reload();
  expect(await settledCalls(viewer, 15)).toHaveLength(15);
  await until(async () => (await storedRecordings(viewer)).some(({ pageState }) => pageState));
  const everything =
    (await everythingStored(viewer)) + JSON.stringify(await downloadRun(viewer, (await storedRuns(viewer))[0].id));
  expect(everything).toContain('Bad key: [key]');
  for (const secret of [
    tail,
    'known shape',
    'known%20shape',
    'only-in-settings',
    'unlisted-header',
    'owner-token',
    '/api/',
  ])
    expect(everything).not.toContain(secret);
});

/** Every web address that a page, a content script or a worker asked for. The browser's own requests have no initiator. */
const requestsIn = (netLog) =>
  readJson(netLog)
    .events.map(({ params }) => params ?? {})
    .filter(({ url, initiator }) => /^(http|ws)/.test(url) && /^(http|chrome-extension)/.test(initiator))
    .map(({ url }) => url)
    .filter((url) => !url.endsWith('/favicon.ico'));

test('another app on loopback is not recorded, and the extension makes no request of its own', SLOW, async () => {
  const netLog = path.join(scratch(), 'net-log.json');
  const { server, session, viewer, page } = await start(() => launchChromium({ args: [`--log-net-log=${netLog}`] }));
  const other = await openPage(session, `${server.url}/other`);
  await other.evaluate(async () =>
    (await fetch('/v1/chat/completions?other', { method: 'POST', body: 'private' })).text(),
  );
  // The app's own call shows that recording works here, and gives the extension something to send.
  await page.evaluate(() => act('劇本強化:', async () => (await post('/v1/chat/completions?app', 'recorded')).text()));
  await settledCalls(viewer, 1);
  await tabsAreStored(viewer);
  expect((await storedCalls(viewer)).map(({ req }) => req)).toEqual(['recorded']);
  await downloadRun(viewer, (await storedRuns(viewer))[0].id);

  // The log is whole only once the browser has closed.
  await session.browser.close();
  expect(requestsIn(netLog)).toEqual(['other', 'app'].map((name) => `${server.url}/v1/chat/completions?${name}`));
});

test('a page that takes hold of the channel can only add to its own run, and hears nothing back', async () => {
  const { server, session, page, viewer } = await start();
  await page.evaluate(() => act('劇本強化:', async () => (await post('/v1/chat/completions', 'first tab')).text()));
  const [before] = await settledCalls(viewer, 1);

  const second = await openPage(session, server.url);
  await second.evaluate(
    async (victim, up, down) => {
      const { dispatchEvent } = EventTarget.prototype;
      const line = await new Promise((resolve) => {
        EventTarget.prototype.dispatchEvent = function (event) {
          resolve(this);
          return dispatchEvent.call(this, event);
        };
        post('/v1/chat/completions', 'second tab');
      });
      window.heard = [];
      line.addEventListener(down, ({ detail }) => heard.push(detail));
      const action = { id: 1, kind: 'fine-tune', at: 1, draftId: 'draft-1', topic: '', screenplayLines: [] };
      const forged = [
        null,
        'text',
        { type: 'hello' },
        { type: 'log', action, id: victim.key, at: 1, text: 'wrong id' },
        { type: 'log', action, id: 900, at: Number.POSITIVE_INFINITY, text: 'wrong time' },
        {
          type: 'log',
          action: { ...action, id: 800 },
          runId: victim.runId,
          id: 901,
          at: 1,
          text: 'x'.repeat(3_000_000),
        },
        { type: 'call-request', key: victim.key, id: Number(victim.key.split(':')[1]), body: 'overwritten', gap: null },
      ];
      for (const detail of forged) dispatchEvent.call(line, new CustomEvent(up, { detail }));
    },
    before,
    TO_BRIDGE,
    TO_PAGE,
  );
  await tabsAreStored(viewer);

  // The bridge tells the page its mode when asked to, which shows that the page is listening in the right place.
  await viewer.evaluate(async () => {
    for (const { id } of await chrome.tabs.query({}))
      await chrome.tabs.sendMessage(id, { type: 'refresh' }).catch(() => {});
  });
  expect([...new Set(await second.evaluate('heard'))].map((message) => JSON.parse(message))).toEqual([
    { type: 'mode', mode: 'record' },
  ]);
  await expect
    .poll(async () =>
      (await storedRecordings(viewer))
        .flatMap(({ id, logs }) => logs.map((text) => [id === before.runId, text.length]))
        .sort(),
    )
    .toEqual([
      [false, 1_000_000],
      [true, 12],
    ]);
  expect((await storedCalls(viewer)).filter(({ runId }) => runId === before.runId)).toEqual([before]);
});

test('a key in the body of a Request, streamed back in pieces, is not stored, and the page still reads it', async () => {
  const { page, viewer } = await start();
  const read = await page.evaluate(
    (key) =>
      new Promise((resolve) => {
        act('開始製作:', async () => {
          const body = JSON.stringify({ authentication: { key } });
          resolve(await (await fetch(new Request('/stream/chat/completions', { method: 'POST', body }))).text());
        });
      }),
    HEX,
  );
  const joined = (stream) => [...stream.matchAll(/"content":"(.*?)"/g)].map(([, piece]) => piece).join('');
  const [{ req, res }] = await settledCalls(viewer, 1);
  expect([joined(read), req, joined(res)]).toEqual([`Key: ${HEX}`, '{"authentication":{"key":"[key]"}}', 'Key: [key]']);
});
