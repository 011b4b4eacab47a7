import { once } from 'node:events';
import { Agent } from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { textOf } from '../../../src/util/bytes.ts';
import { MAX_BODY_BYTES, MEGABYTE } from '../../../src/util/limits.ts';
import { CHAT_BODY, listen, openProxy, proxyTo } from '../../support/proxy.js';

const echo = async (asked, response) =>
  response.end(JSON.stringify({ url: asked.url, headers: asked.rawHeaders, body: await text(asked) }));
const echoed = async (sending) => JSON.parse(await text(await sending));
const firstEnd = ({ ends }) => vi.waitUntil(() => ends[0], { timeout: 20_000 });

test('the provider gets the request as it was sent, less what was meant for the proxy', async () => {
  const { chat, provider, starts, send } = await proxyTo(echo);
  const headers = { 'X-Twice': ['a', 'b'], 'Proxy-Connection': 'keep-alive' };
  expect(await echoed(send(`${chat}?a=%2F`, { headers }))).toEqual({
    url: '/v1/chat/completions?a=%2F',
    headers: [
      ...['Host', new URL(provider.url).host, 'X-Twice', 'a', 'X-Twice', 'b'],
      ...['Connection', 'close', 'Content-Length', `${Buffer.byteLength(CHAT_BODY)}`],
    ],
    body: CHAT_BODY,
  });
  expect([starts[0].url, textOf(starts[0].body)]).toEqual([`${chat}?a=%2F`, CHAT_BODY]);
});

test('a request is passed on as it comes, and stored whole', async () => {
  const { chat, ask, starts } = await proxyTo((asked, response) => asked.pipe(response));
  const sent = ask(chat);
  sent.write('one');
  const [reply] = await once(sent, 'response');
  expect(String(await once(reply, 'data'))).toBe('one');
  sent.end('two');
  await once(reply, 'end');
  expect(textOf(starts[0].body)).toBe('onetwo');
});

test('the program gets the status and headers as they were sent', async () => {
  const headers = ['Set-Cookie', 'a=1', 'Set-Cookie', 'b=2', 'X-Note', 'café', 'content-length', '2'];
  const { call } = await proxyTo((asked) => {
    const lines = headers.map((part, at) => part + (at % 2 ? '\r\n' : ': ')).join('');
    asked.socket.end(`HTTP/1.1 429 Slow Down\r\n${lines}Keep-Alive: timeout=1\r\n\r\nno`, 'latin1');
  });
  const reply = await call();
  expect([reply.statusCode, reply.statusMessage, await text(reply)]).toEqual([429, 'Slow Down', 'no']);
  expect(reply.rawHeaders).toEqual([...headers, 'Keep-Alive', 'timeout=1']);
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
  expect(await buffer(await proxy.call())).toEqual(pack('hello'));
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
  const reply = await proxy.call();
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
  const { call, starts } = await proxyTo(async (asked, response) => response.end(`${(await buffer(asked)).length}`));
  expect(await echoed(call({ body: Buffer.alloc(MAX_BODY_BYTES + MEGABYTE) }))).toBe(MAX_BODY_BYTES + MEGABYTE);
  expect(starts[0].gap).toBe('limit');
});

test('a provider that is off is a broken connection, and the recording says why', async () => {
  const { call, provider, starts, ends } = await proxyTo(echo);
  provider.close();
  await expect(call()).rejects.toMatchObject({ code: 'ECONNRESET' });
  expect(textOf(starts[0].body)).toBe(CHAT_BODY);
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
  const { call } = await proxyTo((asked, response) => response.end(`${ports.add(asked.socket.remotePort).size}`));
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  onTestFinished(() => agent.destroy());
  for (let turn = 0; turn < 20; turn++) expect(await echoed(call({ agent }))).toBe(1);
});

test('only what the policy names is stored', async () => {
  const { provider, send, starts, notices } = await proxyTo(echo);
  await echoed(send(`${provider.url}/page`, { method: 'GET', body: '' }));
  await echoed(send(`${provider.url}/login`, { body: '{"password":"p"}' }));
  await echoed(send(`${provider.url}/v1/traces`));
  await echoed(send(`${provider.url}/gateway`));
  await echoed(send(`${provider.url}/v1/batches/batch_1`, { method: 'GET', body: '' }));
  expect(starts.map(({ url }) => new URL(url).pathname)).toEqual(['/gateway', '/v1/batches/batch_1']);
  expect(notices.map(({ what }) => what)).toEqual(['other', 'other', 'other']);
});

test('without the secret nothing is served', async () => {
  const reached = vi.fn(echo);
  const { chat, call, ask } = await proxyTo(reached);
  for (const given of ['', `Basic ${btoa(`crew-recorder:${'0'.repeat(32)}`)}`]) {
    const headers = { 'Proxy-Authorization': given };
    expect((await call({ headers })).statusCode).toBe(407);
    const [refusal] = await once(ask(chat, { method: 'CONNECT', path: new URL(chat).host, headers }).end(), 'connect');
    expect(refusal.statusCode).toBe(407);
  }
  expect((await call({ path: '/v1/chat/completions' })).statusCode).toBe(400);
  expect(reached).not.toHaveBeenCalled();
});

const offer = (upgrade) => ({ headers: { connection: 'Upgrade', upgrade } });

test('a WebSocket passes and is named, and an offer of HTTP/2 is an ordinary call', async () => {
  const { call, ask, provider, starts, notices } = await proxyTo(echo);
  provider.server.on('upgrade', (_, socket) => {
    socket.write('HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n');
    socket.pipe(socket);
  });
  const url = `${provider.url}/v1/realtime`;
  const [, socket] = await once(ask(url, { method: 'GET', ...offer('websocket') }).end(), 'upgrade');
  socket.write('ping');
  expect(String(await once(socket, 'data'))).toBe('ping');
  socket.destroy();
  expect(notices).toEqual([{ what: 'unrecorded', url, transport: 'WebSocket' }]);
  expect((await echoed(call(offer('h2c')))).body).toBe(CHAT_BODY);
  expect(starts).toHaveLength(1);
});

const served = (more) => ({
  action: 'serve',
  served: { kind: 'reply', status: 201, headers: {}, body: 'recorded', ...more },
});

test('a replay serves, forwards, or forwards an edited request', async () => {
  const stale = { 'content-length': '1', 'content-encoding': 'gzip' };
  const decisions = [
    () => served({ headers: stale }),
    () => ({ action: 'forward' }),
    (request) => ({ action: 'forward', edited: { ...request, url: `${request.url}?new`, body: '改' } }),
  ];
  const { call, starts } = await proxyTo(echo, { decide: async (request) => decisions.shift()(request) });
  const reply = await call();
  expect([reply.statusCode, reply.headers['content-encoding'], await text(reply)]).toEqual([
    201,
    undefined,
    'recorded',
  ]);
  expect((await echoed(call())).body).toBe(CHAT_BODY);
  expect(await echoed(call())).toMatchObject({ url: '/v1/chat/completions?new', body: '改' });
  expect(starts.map(({ body }) => textOf(body))).toEqual([CHAT_BODY, CHAT_BODY, '改']);
});

test('a replayed time-out sends nothing until the program gives up, or the wait is over', async () => {
  const timeout = { kind: 'timeout', error: 'timed out', waitMs: 60_000 };
  const { call, ends } = await proxyTo(echo, { decide: async () => served({ breaksOff: { ...timeout } }) });
  const reply = await call();
  expect(String(await once(reply, 'data'))).toBe('recorded');
  reply.destroy();
  expect((await firstEnd({ ends })).state).toBe('stopped');
  timeout.waitMs = 1;
  await expect(call().then(text)).rejects.toMatchObject({ code: 'ECONNRESET' });
});

test('a replay lets out only what the policy allows', async () => {
  const [company, local] = await Promise.all([listen(echo), listen(echo)]);
  const reached = vi.fn();
  company.server.on('connection', reached);
  const { send, tunnel, notices } = await openProxy({
    env: { ALL_PROXY: company.url, NO_PROXY: '127.0.0.1' },
    policy: { allow: ['allowed.test'] },
    decide: async () => served(),
  });
  const status = async (url, options) => (await send(url, { body: '', ...options })).statusCode;
  expect(await status('http://tool.test/weather')).toBe(403);
  expect(await status('http://tool.test/weather', { method: 'GET' })).toBe(403);
  expect(await status('http://allowed.test/v1/chat/completions')).toBe(201);
  expect(await status('http://allowed.test/v1/realtime', { method: 'GET', ...offer('websocket') })).toBe(403);
  const socket = await tunnel('http://tool.test:22');
  socket.write('SSH-2.0-test\r\n');
  await once(socket.resume(), 'close');
  expect(notices.map(({ what }) => what)).toEqual(Array(4).fill('refused'));
  expect(reached).not.toHaveBeenCalled();

  expect((await echoed(send(`${local.url}/weather`, { body: '' }))).url).toBe('/weather');
  expect((await echoed(send('http://allowed.test/weather', { body: '' }))).url).toBe('http://allowed.test/weather');
});
