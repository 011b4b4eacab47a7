import { expect, onTestFinished, test } from 'vitest';
import { senderTo } from '../../../src/experiments/send.ts';
import { freshRequest } from '../../../src/providers/writing/request.ts';
import { serve } from '../../support/server.js';

const KEY = 'the-key-to-send-4711';
const fresh = (api = 'openai-chat') => freshRequest(api, { model: 'm', system: 'Judge.', input: 'Draft' });
const PATIENT = { timeoutMs: 20_000 };

async function provider(routes) {
  const server = await serve(routes);
  onTestFinished(server.close);
  return { ...server, send: senderTo({ baseUrl: server.url, key: KEY }) };
}

test.each([
  ['openai-chat', '/v1/chat/completions', { authorization: `Bearer ${KEY}` }],
  ['openai-responses', '/v1/responses', { authorization: `Bearer ${KEY}` }],
  ['anthropic', '/v1/messages', { 'x-api-key': KEY, 'anthropic-version': '2023-06-01' }],
  ['gemini', '/v1beta/models/m:generateContent', { 'x-goog-api-key': KEY }],
  ['ollama', '/api/chat', { authorization: `Bearer ${KEY}` }],
])('%s goes to %s with its own header, and an echoed key is masked', async (api, url, headers) => {
  const { send, received } = await provider({ '/': () => `You sent ${KEY}` });
  expect(await send(fresh(api), PATIENT)).toMatchObject({ status: 200, body: 'You sent [key]' });
  expect(received).toMatchObject([{ url, headers }]);
});

test('a redirect is reported and not followed', async () => {
  const other = await provider({ '/': () => '{}' });
  const { send } = await provider({ '/': (response) => response.writeHead(307, { location: other.url }).end() });
  expect(await send(fresh(), PATIENT)).toMatchObject({ status: 307, body: expect.stringContaining(other.url) });
  expect(other.received).toEqual([]);
});

test('a server with no /v1 is found once, and an unknown model is not taken for one', async () => {
  const bare = await provider({ '/v1/': (response) => response.writeHead(404).end(), '/chat/': () => '{}' });
  await bare.send(fresh(), PATIENT);
  await bare.send(fresh(), PATIENT);
  expect(bare.received.map(({ url }) => url)).toEqual([
    '/v1/chat/completions',
    '/chat/completions',
    '/chat/completions',
  ]);
  const strict = await provider({ '/': (response) => response.writeHead(404).end('{"error":"no such model"}') });
  expect([(await strict.send(fresh(), PATIENT)).status, strict.received.length]).toEqual([404, 1]);
});

test('a stop, a time-out and a dropped connection each say what happened', async () => {
  const stopper = new AbortController();
  const hanging = await provider({ '/': () => stopper.abort() });
  await expect(hanging.send(fresh(), { ...PATIENT, signal: stopper.signal })).rejects.toThrow('Stopped.');
  await expect(hanging.send(fresh(), { timeoutMs: 50 })).rejects.toThrow('Timed out after 0.05 s.');
  const dropping = await provider({ '/': (response) => response.destroy() });
  await expect(dropping.send(fresh(), PATIENT)).rejects.toThrow(/127\.0\.0\.1:\d+ failed: other side closed/);
});
