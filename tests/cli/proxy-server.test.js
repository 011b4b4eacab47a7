import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { textOf } from '../../src/core/bytes.ts';
import { MAX_BODY_BYTES, MEGABYTE } from '../../src/core/limits.ts';
import { CHAT_BODY, listen, proxyTo, send } from '../support/proxy.js';

const echo = async (asked, response) =>
  response.end(JSON.stringify({ url: asked.url, headers: asked.rawHeaders, body: await text(asked) }));
const echoed = async (...args) => JSON.parse(await text(await send(...args)));
const firstEnd = ({ ends }) => vi.waitUntil(() => ends[0], { timeout: 20_000 });

test('the provider gets the request as it was sent, and the recording names its real address', async () => {
  const { chat, provider, starts } = await proxyTo(echo);
  const headers = { 'X-Twice': ['a', 'b'], Connection: 'close, x-hop', 'X-Hop': '1', 'Proxy-Authorization': 'p' };
  expect(await echoed(`${chat}?a=%2F`, { headers })).toEqual({
    url: '/v1/chat/completions?a=%2F',
    headers: [
      ...['Host', new URL(provider.url).host, 'X-Twice', 'a', 'X-Twice', 'b'],
      ...['Content-Length', `${Buffer.byteLength(CHAT_BODY)}`, 'Connection', 'keep-alive'],
    ],
    body: CHAT_BODY,
  });
  expect([starts[0].url, textOf(starts[0].body)]).toEqual([`${provider.url}/v1/chat/completions?a=%2F`, CHAT_BODY]);
});

test('the program gets the status and headers as they were sent', async () => {
  const headers = ['Set-Cookie', 'a=1', 'Set-Cookie', 'b=2', 'X-Note', 'café', 'content-length', '2'];
  const { chat } = await proxyTo((asked) => {
    const lines = headers.map((part, at) => part + (at % 2 ? '\r\n' : ': ')).join('');
    asked.socket.end(`HTTP/1.1 429 Slow Down\r\n${lines}Keep-Alive: timeout=1\r\n\r\nno`, 'latin1');
  });
  const reply = await send(chat);
  expect([reply.statusCode, reply.statusMessage, await text(reply)]).toEqual([429, 'Slow Down', 'no']);
  expect(reply.rawHeaders).toEqual([...headers, 'Connection', 'close']);
});

const zstdFrame = (plain) => Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, 5, 0x29, 0, 0, ...Buffer.from(plain)]);

test.each([
  ['gzip', gzipSync, 'hello'],
  ['br', brotliCompressSync, 'hello'],
  ['deflate', deflateSync, 'hello'],
  ['deflate', deflateRawSync, 'hello'],
  ['zstd', zstdFrame, 'hello'],
  ['gzip, br', (plain) => brotliCompressSync(gzipSync(plain)), 'hello'],
  ['gzip', Buffer.from, ''],
])('a reply in %s is passed as it is, and stored decoded or not at all', async (coding, pack, stored) => {
  const proxy = await proxyTo((_, response) => response.setHeader('content-encoding', coding).end(pack('hello')));
  expect(await buffer(await send(proxy.chat))).toEqual(pack('hello'));
  const { body, gap } = await firstEnd(proxy);
  expect([textOf(body), gap]).toEqual([stored, stored ? null : 'undecodable']);
});

/** A call whose reply the test writes, piece by piece. */
async function openStream() {
  let source;
  const proxy = await proxyTo((_, response) => {
    source = response;
    response.flushHeaders();
  });
  const reply = await send(proxy.chat);
  const pass = (piece) => source.write(piece) && once(reply, 'data').then(String);
  return { proxy, reply, source, pass };
}

test('headers and each event arrive before the next is written', async () => {
  const { proxy, source, pass } = await openStream();
  for (const event of ['data: 1\n\n', 'data: 2\n\n']) expect(await pass(event)).toBe(event);
  source.end();
  expect(textOf((await firstEnd(proxy)).body)).toBe('data: 1\n\ndata: 2\n\n');
});

test('hanging up hangs up on the provider, and the call is stopped', async () => {
  const events = 'data: 1\n\n';
  const { proxy, reply, source, pass } = await openStream();
  await pass(events);
  reply.destroy();
  await once(source, 'close');
  expect(proxy.ends.map((end) => [end.state, textOf(end.body)])).toEqual([['stopped', events]]);
});

test('a drop in mid-stream reaches a slow reader after every byte, and as a drop', async () => {
  const { proxy, reply, source } = await openStream();
  source.write(Buffer.alloc(8 * MEGABYTE), () => source.socket.destroySoon());
  let size = 0;
  reply.on('data', (chunk) => {
    size += chunk.length;
  });
  const [error] = await once(reply, 'error');
  expect([error.code, size]).toEqual(['ECONNRESET', 8 * MEGABYTE]);
  expect(proxy.ends.map((end) => [end.state, end.body.length])).toEqual([['failed', 8 * MEGABYTE]]);
});

test('a reader that waits holds the provider back, and a reply past the limit is passed whole', async () => {
  const { proxy, reply, source } = await openStream();
  const size = MAX_BODY_BYTES + MEGABYTE;
  source.end(Buffer.alloc(size));
  for (let turn = 0; turn < 3000; turn++) await new Promise(setImmediate);
  expect(source.writableFinished).toBe(false);
  expect((await buffer(reply)).length).toBe(size);
  const { body, gap } = await firstEnd(proxy);
  expect([body.length, gap]).toEqual([MAX_BODY_BYTES, 'limit']);
});

test('a request past the limit is passed whole', async () => {
  const { chat, starts } = await proxyTo(async (asked, response) => response.end(`${(await buffer(asked)).length}`));
  expect(await echoed(chat, { body: Buffer.alloc(MAX_BODY_BYTES + MEGABYTE) })).toBe(MAX_BODY_BYTES + MEGABYTE);
  expect(starts[0].gap).toBe('limit');
});

test('a provider that is off is a broken connection, and the recording says why', async () => {
  const { chat, provider, ends } = await proxyTo(echo);
  provider.close();
  await expect(send(chat)).rejects.toMatchObject({ code: 'ECONNRESET' });
  expect(ends).toMatchObject([{ state: 'failed', status: null, error: expect.stringContaining('ECONNREFUSED') }]);
});

test('closing keeps what had come of a call under way', async () => {
  const { proxy, pass } = await openStream();
  await pass('data: 1\n\n');
  await proxy.close();
  expect(proxy.ends.map((end) => [end.state, textOf(end.body)])).toEqual([['interrupted', 'data: 1\n\n']]);
});

test('one connection of the program is one connection to the provider', async () => {
  const ports = new Set();
  const { chat } = await proxyTo((asked, response) => response.end(`${ports.add(asked.socket.remotePort).size}`));
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  onTestFinished(() => agent.destroy());
  for (let call = 0; call < 20; call++) expect(await echoed(chat, { agent })).toBe(1);
});

test('other traffic is forwarded, and neither reported nor replayed', async () => {
  const answer = vi.fn();
  const { env, starts } = await proxyTo(echo, { answer });
  const form = { headers: { 'content-type': 'multipart/form-data', 'transfer-encoding': 'chunked' } };
  expect((await echoed(`${env.OLLAMA_HOST}/api/tags`, { method: 'GET', body: '' })).url).toBe('/api/tags');
  expect((await echoed(`${env.OPENAI_BASE_URL}/files`, form)).body).toBe(CHAT_BODY);
  expect((await echoed(`${env.ANTHROPIC_BASE_URL}/v1/messages/count_tokens`)).body).toBe(CHAT_BODY);
  expect([starts, answer.mock.calls]).toEqual([[], []]);
});

test('it serves nothing but the addresses that it gave out', async () => {
  const reached = vi.fn(echo);
  const [{ chat }, other] = await Promise.all([proxyTo(reached), listen(reached)]);
  const { host } = new URL(other.url);
  const { pathname } = new URL(chat);
  for (const options of [
    { path: '/v1/chat/completions' },
    { path: other.url + pathname },
    { path: `//${host}${pathname}` },
    { path: `${pathname}/../../../x` },
    { headers: { host } },
    { headers: { 'sec-fetch-site': 'cross-site' } },
  ])
    expect((await send(chat, options)).statusCode).toBe(403);
  const [refusal] = await once(request(chat, { method: 'CONNECT', path: host }).end(), 'connect');
  expect(refusal.statusCode).toBe(403);
  expect(reached).not.toHaveBeenCalled();
});

test('a redirect is the program’s to follow, and leads where it would have', async () => {
  const { chat, env, provider, starts } = await proxyTo((asked, response) =>
    response.writeHead(307, { location: asked.headers.to }).end(),
  );
  const locationFor = async (to) => (await send(chat, { headers: { to } })).headers.location;
  expect(await locationFor('/v1/moved?a')).toBe(`${env.OPENAI_BASE_URL}/moved?a`);
  expect(starts).toEqual([]);
  expect(await locationFor('/login')).toBe(`${provider.url}/login`);
});

test('a Gemini upload reaches the path that the provider named', async () => {
  const { env, provider } = await proxyTo((asked, response) =>
    echo(asked, response.setHeader('x-goog-upload-url', `${provider.url}/upload?id=7`)),
  );
  const upload = new URL('/upload?id=7', env.GOOGLE_GEMINI_BASE_URL);
  expect((await send(upload)).statusCode).toBe(403);
  await echoed(`${env.GOOGLE_GEMINI_BASE_URL}/upload/v1beta/files`);
  expect((await echoed(upload)).url).toBe('/upload?id=7');
});

test('a WebSocket is joined, and an offer of HTTP/2 is an ordinary call', async () => {
  const { chat, env, provider, starts } = await proxyTo(echo);
  provider.server.on('upgrade', (_, socket) => {
    socket.write('HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n');
    socket.pipe(socket);
  });
  const offer = (upgrade) => ({ headers: { connection: 'Upgrade', upgrade } });
  const [, socket] = await once(request(`${env.OPENAI_BASE_URL}/realtime`, offer('websocket')).end(), 'upgrade');
  socket.write('ping');
  expect(String(await once(socket, 'data'))).toBe('ping');
  socket.destroy();
  expect((await echoed(chat, offer('h2c'))).body).toBe(CHAT_BODY);
  expect(starts).toHaveLength(1);
});

// Only Linux answers on a second loopback address.
test.runIf(process.platform === 'linux')('the user’s own HTTP proxy is still the way out', async () => {
  const gateway = await listen(echo);
  for (const name of ['http_proxy', 'npm_config_http_proxy']) vi.stubEnv(name, gateway.url);
  onTestFinished(() => vi.unstubAllEnvs());
  const [far, near] = await Promise.all([proxyTo(echo, { host: '127.0.0.2' }), proxyTo(echo)]);
  expect((await echoed(far.chat)).url).toBe(`${far.provider.url}/v1/chat/completions`);
  expect((await echoed(near.chat)).url).toBe('/v1/chat/completions');
});

test('an answer takes the provider’s place, and null goes live', async () => {
  const stale = { 'content-length': '1', 'content-encoding': 'gzip' };
  const answers = [new Response('recorded', { status: 201, headers: stale }), null];
  const { chat, ends } = await proxyTo((_, response) => response.end('live'), { answer: async () => answers.shift() });
  const reply = await fetch(chat, { method: 'POST', body: CHAT_BODY });
  expect([reply.status, await reply.text(), await text(await send(chat))]).toEqual([201, 'recorded', 'live']);
  expect(ends.map(({ body }) => textOf(body))).toEqual(['recorded', 'live']);
});
