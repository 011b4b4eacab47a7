// @module-tag slow
import { describe, expect, onTestFinished, test } from 'vitest';
import { serve } from '../support/server.js';
import { hasPython, program } from './support/python.js';
import { checkClient, setUp } from './support/table.js';

const CLIENTS = ['urllib', 'requests', 'httpx', 'httpx2_async', 'aiohttp'];
const lines = ({ out }) => out.trim().split('\n');
const asSent = ({ requests }) => requests.map(({ url, rawHeaders, body }) => [url, rawHeaders, String(body)]);

describe.skipIf(!hasPython)('urllib, requests, httpx, httpx2 and aiohttp', () => {
  test('keep plain, streamed and compressed replies and streamed uploads, over http and https', () =>
    checkClient({ command: ({ http, https }) => program('every_client', http, https) }));

  test('keep a form with a file', () => checkClient({ command: ({ http }) => program('uploads', http) }));

  test("go through a company's proxy, and in a live replay send what changed as they would have", async () => {
    const { bare, replay } = await checkClient({
      command: program('every_client', 'http://api.provider.test', 'https://api.provider.test'),
      env: ({ proxy }) => ({ HTTP_PROXY: proxy, HTTPS_PROXY: proxy }),
    });
    const [alone, live] = [await bare({ CHANGE: ' again' }), await replay(['--live'], { CHANGE: ' again' })];
    expect(live.out, live.err).toBe(alone.out);
    expect(asSent(live)).toEqual(asSent(alone));
  });

  test('raise in a replay the errors that they raised when recorded', async () => {
    const begin = (response, then) =>
      void response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: {}\n\n', then);
    const server = await serve({
      '/slow/': () => {},
      '/slow-body/': (response) => begin(response),
      '/dropped/': (response) => void response.destroy(),
      '/cut/': (response) => begin(response, () => response.socket.end()),
    });
    onTestFinished(server.close);
    const closed = await serve({});
    const bases = ['slow', 'slow-body', 'dropped', 'cut'].map((way) => `${server.url}/${way}`);
    bases.push('https://api.provider.test/slow');
    const { record, replay, calls } = await setUp({
      command: program('failures', ...bases, closed.url, closed.url.replace('http', 'https')),
      env: ({ proxy }) => ({ HTTPS_PROXY: proxy, NO_PROXY: '127.0.0.1' }),
    });
    closed.close();

    const recorded = await record();
    expect(lines(recorded), recorded.err).toEqual(
      expect.arrayContaining([
        'urllib URLError ConnectionRefusedError',
        'requests ReadTimeout NoneType',
        'requests ChunkedEncodingError NoneType',
        'httpx ReadTimeout NoneType',
        'aiohttp TimeoutError NoneType',
        'aiohttp ClientPayloadError NoneType',
        'gave up',
      ]),
    );
    expect((await calls()).map(({ state }) => state)).toEqual([...Array(35).fill('failed'), 'stopped']);
    server.received.length = 0;
    const replayed = await replay(['--strict']);
    expect(lines(replayed)).toEqual(lines(recorded));
    expect(replayed.code, replayed.err).toBe(0);
    expect(server.received).toEqual([]);
  });
});

describe.skipIf(!hasPython)('what a Python program sends besides', () => {
  async function recorded(env) {
    const running = await setUp({
      command: ({ http }) => program('other_traffic', http),
      env: ({ proxy }) => ({ HTTPS_PROXY: proxy, https_proxy: proxy, NO_PROXY: '127.0.0.1' }),
    });
    return { ...running, recording: await running.record([], env) };
  }

  test("a replay refuses a tool's host unless it is allowed, and lets loopback pass", async () => {
    const { replay } = await recorded();
    const errors = ['URLError', 'ProxyError', 'ConnectError', 'ConnectError', 'ClientConnectorError'];
    const refused = await replay([], { TRY: 'tools' });
    expect(lines(refused)).toEqual(
      CLIENTS.flatMap((name, at) => [`${name} ${errors[at]}`, `${name} on loopback passed`]),
    );
    expect(refused).toMatchObject({ code: 0, proxied: [], err: expect.stringContaining('api.tool.test') });

    const allowed = await replay(['--allow', 'api.tool.test'], { TRY: 'tools' });
    expect(lines(allowed)).toEqual(CLIENTS.flatMap((name) => [`${name} passed`, `${name} on loopback passed`]));
    expect(allowed.proxied).toEqual(CLIENTS.map(() => 'CONNECT api.tool.test:443'));
  });

  test("a replay stops an unknown client, also behind a company's proxy and for a model on loopback", async () => {
    const replayed = await (await recorded()).replay([], { TRY: 'unknown_clients' });
    expect(lines(replayed)).toEqual([
      ...['direct', 'tunnel', 'known path', 'telling body'].map((way) => `${way} RefusedError`),
      'no model passed',
    ]);
    expect(replayed.proxied).toEqual([]);
    expect(replayed.requests.filter(({ body }) => body.length > 0).map(({ url }) => url)).toEqual(['/weather']);
    expect(replayed.code).toBe(1);
  });

  test('a WebSocket to a model is named when recording, and it and gRPC are refused in a replay', async () => {
    const { recording, replay } = await recorded({ TRY: 'websocket' });
    expect(recording).toMatchObject({ out: 'websocket passed\n', err: expect.stringContaining('WebSocket') });
    const replayed = await replay([], { TRY: 'websocket grpc' });
    expect(lines(replayed)).toEqual(['websocket RefusedError', 'grpc _InactiveRpcError']);
    expect(replayed).toMatchObject({ code: 1, requests: [], proxied: [] });
    expect(replayed.err).toContain('grpc.provider.test');
  });
});
