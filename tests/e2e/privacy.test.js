import { expect, test } from 'vitest';
import {
  closedAfterTest,
  openPage,
  rowsOf,
  settledCalls,
  sleep,
  startChromium,
  storedCalls,
  storedRuns,
  until,
} from '../support/browser.js';
import { HEX } from '../support/masking-samples.js';
import { appPage, html, serve } from '../support/server.js';
import { downloadRun } from '../support/viewer.js';

const STORES = ['runs', 'details', 'actions', 'calls', 'bodies', 'logs', 'snapshots', 'searchTexts', 'settings'];
const everythingStored = async (viewer) =>
  JSON.stringify(await Promise.all(STORES.map((store) => rowsOf(viewer, store))));

async function start() {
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
  const session = closedAfterTest(await startChromium());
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
  await until(async () => (await rowsOf(viewer, 'snapshots')).length);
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

test('another app on loopback is not recorded, and the extension makes no request of its own', async () => {
  const { server, session, viewer } = await start();
  const other = await openPage(session, `${server.url}/other`);
  await other.evaluate(async () => (await fetch('/v1/chat/completions', { method: 'POST', body: 'private' })).text());
  await sleep(1000);
  expect(await storedRuns(viewer)).toEqual([]);
  expect(server.received.map(({ url }) => url)).toEqual(['/', '/other', '/v1/chat/completions']);
});

test('a page that takes hold of the channel can only add to its own run, and hears nothing back', async () => {
  const { server, session, page, viewer } = await start();
  await page.evaluate(() => act('劇本強化:', async () => (await post('/v1/chat/completions', 'first tab')).text()));
  const [before] = await settledCalls(viewer, 1);

  const second = await openPage(session, server.url);
  const heard = await second.evaluate(async (victim) => {
    const { dispatchEvent } = EventTarget.prototype;
    const line = await new Promise((resolve) => {
      EventTarget.prototype.dispatchEvent = function (event) {
        resolve(this);
        return dispatchEvent.call(this, event);
      };
      post('/v1/chat/completions', 'second tab');
    });
    const replies = [];
    line.addEventListener('down', ({ detail }) => replies.push(detail));
    const action = { id: 1, kind: 'fine-tune', at: 1, draftId: 'draft-1', topic: '', hasScreenplay: false };
    const forged = [
      null,
      'text',
      { type: 'hello' },
      { type: 'log', action, id: victim.key, at: 1, text: 'wrong id' },
      { type: 'log', action, id: 900, at: Number.POSITIVE_INFINITY, text: 'wrong time' },
      { type: 'log', action: { ...action, id: 800 }, runId: victim.runId, id: 901, at: 1, text: 'x'.repeat(3_000_000) },
      { type: 'call-request', key: victim.key, id: Number(victim.key.split(':')[1]), body: 'overwritten', gap: null },
    ];
    for (const detail of forged) dispatchEvent.call(line, new CustomEvent('up', { detail }));
    await new Promise((resolve) => setTimeout(resolve, 1000));
    return replies;
  }, before);

  expect(heard.join()).not.toContain('first tab');
  await expect
    .poll(async () =>
      (await rowsOf(viewer, 'logs')).map(({ runId, text }) => [runId === before.runId, text.length]).sort(),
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
