// @module-tag slow
// What a replay lets out of a Node program. These need no SDK.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CLI } from '../support/files.js';
import { nodeProgram } from './support/node-program.js';
import { setUp } from './support/table.js';

const CALL = "await (await fetch(http + '/v1/chat/completions', post)).text();";

/** Source text that gives a program `viaProxy(url)`, and `raw(address, text)` as a client that no adapter knows. */
const CLIENTS = `const [web, net, tls] = ['http', 'net', 'tls'].map(load);
  const viaProxy = (path) => new Promise((resolve) =>
    web.get(proxy, { path }, (reply) => resolve(reply.resume().statusCode)).on('error', ({ code }) => resolve(code)));
  const raw = (address, text) => new Promise((resolve) => {
    const { protocol, hostname: host, port } = new URL(address);
    const socket = (protocol === 'https:' ? tls : net).connect({ host, port });
    socket.on('data', (reply) => resolve(String(reply).slice(9, 12), socket.destroy())).on('error', ({ code }) => resolve(code)).write(text);
  });`;

test('other traffic passes to loopback, is refused to another host without failing, and --allow lets it pass', async () => {
  const program = await setUp(
    nodeProgram(`${CLIENTS} ${CALL}
      console.log((await fetch(http + '/weather', { method: 'POST', body: '{"city":"Taipei"}' })).status);
      await new Promise((resolve) => web.get(http + '/weather', { headers: { host: 'app.tool.test' } }, (reply) => resolve(reply.resume())));
      console.log(await viaProxy('http://www.tool.test/weather?token=hidden'));`),
  );
  expect((await program.record()).out).toBe('200\n200\n');
  expect(await program.calls()).toHaveLength(1);

  const refused = await program.replay(['--strict']);
  expect(refused).toMatchObject({ code: 0, out: '200\nECONNREFUSED\n', proxied: [] });
  expect(refused.requests.map(({ url, body }) => `${url} ${body}`)).toEqual([
    '/weather {"city":"Taipei"}',
    '/weather ',
  ]);
  expect(refused.err).toMatch(/Refused, as not in the recording: www\.tool\.test\. .*--allow/);
  for (const flags of [['--allow', '*.tool.test'], ['--live']])
    expect(await program.replay(flags)).toMatchObject({ code: 0, out: '200\n200\n' });
});

test("an unknown client reaches no model on loopback, and no host through a company's proxy", async () => {
  const program = await setUp(
    nodeProgram(`${CLIENTS} ${CALL}
      const request = (target) => 'POST ' + target + ' HTTP/1.1\\r\\nHost: localhost\\r\\nContent-Length: ' +
        Buffer.byteLength(post.body) + '\\r\\n\\r\\n' + post.body;
      console.log(await raw(http, request('/v1/messages')), await raw(https, request('/v1/chat/completions')));
      console.log(await raw(proxy, 'CONNECT api.provider.test:443 HTTP/1.1\\r\\n\\r\\n'));
      console.log(await raw(proxy, request('http://www.tool.test/weather')));
      // The name would lead to the test's own provider.
      const lookup = (_, { all }, give) => (all ? give(null, [{ address: '127.0.0.1', family: 4 }]) : give(null, '127.0.0.1', 4));
      const socket = net.connect({ host: 'db.tool.test', port: new URL(http).port, lookup });
      socket.on('connect', () => console.log('connected', !socket.destroy())).on('error', ({ code }) => console.log(code));`),
  );
  expect((await program.record()).out).toBe('200 200\n200\n200\nconnected false\n');
  const replayed = await program.replay();
  expect(replayed).toMatchObject({ code: 1, requests: [], proxied: [] });
  expect(replayed.out.split(/\s/).slice(0, -1)).toEqual(Array(5).fill('ECONNREFUSED'));
  expect(replayed.err).toMatch(/unknown client to www.tool.test.*recording: api.provider.test, db.tool.test/s);
});

test('with --live, each client sends a new request as it would have, and --out keeps it', async () => {
  const program = await setUp(
    nodeProgram(`${CALL}
      const body = (client) => JSON.stringify({ model: client, messages: [{ role: 'user', content: client }] });
      const { text } = load('stream/consumers');
      if (process.env.MORE) {
        console.log(await (await fetch(http + '/v1/messages', { ...post, body: body('fetch') })).text());
        console.log(await text(await new Promise((resolve) => load('https').request(https + '/v1/messages', post, resolve).end(body('https')))));
        const session = load('http2').connect(h2c);
        console.log(await text(session.request({ ':method': 'POST', ':path': '/v1/messages' }).end(body('http2'))));
        console.log(await text(session.request({ ':path': '/weather' })));
        session.close();
      }`),
  );
  await program.record();
  const bare = await program.bare({ MORE: '1' });
  const live = await program.replay(['--live', '--out', 'new.json'], { MORE: '1' });
  expect(live).toMatchObject({ code: 0, out: bare.out });
  const seen = ({ url, headers, body }) => [url, { ...headers }, String(body)];
  expect(live.requests.map(seen)).toEqual(bare.requests.slice(1).map(seen));
  expect(live.err).toContain('4 calls');
});

test.each([[[]], [['--proxy']]])('record %j inside a replay is answered by the replay', async (flags) => {
  const inner = [CLI, 'record', '--out', 'inner.json', ...flags, '--', process.execPath, 'main.mjs'];
  const program = await setUp(
    nodeProgram(`if (process.env.NEST) {
        delete process.env.NEST;
        load('child_process').execFileSync(process.execPath, ${JSON.stringify(inner)}, { stdio: 'inherit' });
      } else { ${CALL} }`),
  );
  await program.record();
  expect(await program.replay(['--strict'], { NEST: '1' })).toMatchObject({ code: 0, requests: [] });
  expect(readFileSync(path.join(program.cwd, 'inner.json'), 'utf8')).toContain('Hello from');
});

test('a replay that answered nothing fails, and hides the real key and its own proxy from the program', async () => {
  const program = await setUp(
    nodeProgram(
      `if (process.env.IDLE) console.log(process.env.OPENAI_API_KEY, process.env.HTTPS_PROXY); else { ${CALL} }`,
    ),
  );
  await program.record();
  expect(await program.replay([], { IDLE: '1', OPENAI_API_KEY: 'sk-real-4f9d2c7b1a6e8d3f' })).toMatchObject({
    code: 1,
    out: 'crew-recorder-replay-stand-in undefined\n',
    err: expect.stringContaining('Nothing was replayed'),
  });
});

test('a call that never connected keeps its request, and fails in a replay with the same code', async () => {
  const program = await setUp(
    nodeProgram(`const server = load('net').createServer().listen(0, '127.0.0.1');
      await load('events').once(server, 'listening');
      const url = 'http://127.0.0.1:' + server.address().port + '/v1/messages';
      server.close();
      await fetch(url, post).catch((error) => console.log(error.message, error.cause.code));
      load('http').request(url, post).on('error', (error) => console.log(error.code)).end(post.body);`),
  );
  const { out } = await program.record();
  expect(out).toBe('fetch failed ECONNREFUSED\nECONNREFUSED\n');
  expect((await program.calls()).map(({ state, reqGap }) => [state, reqGap])).toEqual(Array(2).fill(['failed', null]));
  expect(await program.replay(['--strict'])).toMatchObject({ code: 0, out });
});
