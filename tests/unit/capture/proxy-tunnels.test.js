import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import https from 'node:https';
import net from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { CertificateAuthority } from '../../../src/capture/proxy/authority.ts';
import { textOf } from '../../../src/util/bytes.ts';
import { filesIn, scratch } from '../../support/files.js';
import { CHAT_BODY, listen, openProxy, portOf } from '../../support/proxy.js';

const CHAT = '/v1/chat/completions';
const company = new CertificateAuthority();
const identity = company.identityFor('127.0.0.1');
const trusting = () => ({ SSL_CERT_FILE: path.join(scratch({ 'ca.pem': company.certificate }), 'ca.pem') });
const urlOf = async (server, scheme = 'https') => `${scheme}://127.0.0.1:${await portOf(server)}`;
const hello = (_, response) => response.end('hello');

async function post(socket) {
  const sent = http.request({ method: 'POST', path: CHAT, createConnection: () => socket }).end(CHAT_BODY);
  return text((await once(sent, 'response'))[0]);
}

async function http2To(onStream, options) {
  const url = await urlOf(http2.createSecureServer(identity).on('stream', onStream));
  const proxy = await openProxy({ env: trusting(), ...options });
  const socket = await proxy.secure(url, { ALPNProtocols: ['h2'] });
  const session = http2.connect(url, { createConnection: () => socket }).on('error', () => {});
  return { ...proxy, socket, open: (headers) => session.request({ ':method': 'POST', ':path': CHAT, ...headers }) };
}

test('https is read, and stored under its real address', async () => {
  const url = await urlOf(https.createServer(identity, hello));
  const { secure, starts } = await openProxy({ env: trusting() });
  const socket = await secure(url, { ALPNProtocols: ['h2', 'http/1.1'] });
  expect([socket.alpnProtocol, await post(socket), starts[0].url]).toEqual(['http/1.1', 'hello', url + CHAT]);
});

test('the bundles hold the user’s certificates and no private key, and go with the proxy', async () => {
  const own = path.join(scratch({ 'own.pem': identity.key + company.certificate }), 'own.pem');
  const { variables, close } = await openProxy({ env: { CURL_CA_BUNDLE: own, NODE_EXTRA_CA_CERTS: own } });
  const holdsOwn = (name) => readFileSync(variables[name], 'utf8').includes(company.certificate.trim());
  expect(['CURL_CA_BUNDLE', 'NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'].map(holdsOwn)).toEqual([true, true, false]);
  const folder = path.dirname(variables.SSL_CERT_FILE);
  expect(Object.values(filesIn(folder)).join()).not.toContain('PRIVATE');
  await close();
  expect(existsSync(folder)).toBe(false);
});

test.each([
  ['an unknown authority', () => ({}), identity],
  ['another host’s name', trusting, company.identityFor('other.test')],
])('a certificate with %s is the program’s to judge', async (_, env, shown) => {
  const url = await urlOf(https.createServer(shown, hello));
  const { secure, starts, warnings } = await openProxy({ env: env() });
  await expect(secure(url)).rejects.toThrow(/certificate/);
  expect(await post(await secure(url, { rejectUnauthorized: false }))).toBe('hello');
  expect([starts, warnings()]).toEqual([[], [expect.stringContaining(new URL(url).host)]]);
});

test('a replay that goes live sends nothing to a host that it cannot verify', async () => {
  const reached = vi.fn(hello);
  const url = await urlOf(https.createServer(identity, reached));
  const { secure, ends } = await openProxy({
    policy: { also: ['127.0.0.1'] },
    decide: async () => ({ action: 'forward' }),
  });
  await expect(post(await secure(url))).rejects.toMatchObject({ code: 'ECONNRESET' });
  expect([ends[0].error, reached.mock.calls]).toEqual([expect.stringContaining('certificate'), []]);
});

test('a host that asks for the program’s own certificate is passed on from the second connection', async () => {
  const url = await urlOf(https.createServer({ ...identity, requestCert: true }, hello));
  const { secure, warnings } = await openProxy({ env: trusting() });
  await expect(secure(url).then(post)).rejects.toThrow();
  expect(warnings()).toEqual([expect.stringContaining("the program's own certificate")]);
  expect((await secure(url)).getPeerX509Certificate().toString()).toBe(identity.cert);
});

test('an https provider that is off is a failed call', async () => {
  const { url, close } = await listen(hello);
  close();
  const { secure, ends } = await openProxy();
  await expect(post(await secure(url.replace('http', 'https')))).rejects.toMatchObject({ code: 'ECONNRESET' });
  expect(ends).toMatchObject([{ state: 'failed', error: expect.stringContaining('ECONNREFUSED') }]);
});

test('HTTP/2 stays HTTP/2, with calls side by side', async () => {
  const { open, ends } = await http2To((stream) => {
    stream.respond({ 'set-cookie': ['a=1', 'b=2'] }, { sendDate: false });
    stream.pipe(stream);
  });
  const [slow, quick] = [open(), open()];
  slow.write('slow');
  const [headers] = await once(quick.end('quick'), 'response');
  expect(Object.entries(headers)).toEqual([
    [':status', 200],
    ['set-cookie', ['a=1', 'b=2']],
  ]);
  expect([await text(quick), await text(slow.end())]).toEqual(['quick', 'slow']);
  expect(ends.map(({ state, body }) => `${state} ${textOf(body)}`)).toEqual(['done quick', 'done slow']);
});

test.each([
  ['is reset', (stream) => stream.destroy(new Error('reset'))],
  ['loses its connection', (stream) => stream.session.destroy()],
])('an HTTP/2 reply that %s does not pass for a whole one', async (_, breakOff) => {
  let source;
  const { open, ends } = await http2To((stream) => {
    source = stream.on('error', () => {});
    stream.respond({}, { waitForTrailers: true });
    stream.write('half');
  });
  const stream = open().end(CHAT_BODY);
  await once(stream, 'data');
  breakOff(source);
  await once(stream, 'error');
  expect(ends.map(({ state, body }) => `${state} ${textOf(body)}`)).toEqual(['failed half']);
});

test.each([
  ['a reset', (stream) => stream.close(http2.constants.NGHTTP2_CANCEL)],
  ['a closed connection', (_, socket) => socket.destroy()],
])('hanging up in HTTP/2 by %s hangs up on the provider, and the call is stopped', async (_, hangUp) => {
  let source;
  const { open, socket, ends } = await http2To((stream) => {
    source = stream.on('error', () => {});
    stream.respond();
  });
  const stream = open().end(CHAT_BODY);
  await once(stream, 'response');
  hangUp(stream, socket);
  await new Promise((resolve) => source.once('close', resolve));
  expect(ends.map(({ state }) => state)).toEqual(['stopped']);
});

test('gRPC passes with its trailers and is named, and a replay refuses it', async () => {
  const answer = vi.fn((stream) => {
    stream.respond({}, { waitForTrailers: true });
    stream.once('wantTrailers', () => stream.sendTrailers({ 'grpc-status': '0' })).end('reply');
  });
  const grpc = { 'content-type': 'application/grpc', te: 'trailers' };
  const recording = await http2To(answer);
  const [trailers] = await once(recording.open(grpc).resume(), 'trailers');
  expect([trailers['grpc-status'], recording.starts]).toEqual(['0', []]);
  expect(recording.notices).toMatchObject([{ what: 'unrecorded', transport: 'gRPC' }]);

  const replay = await http2To(answer, { decide: vi.fn() });
  expect((await once(replay.open(grpc), 'response'))[0][':status']).toBe(403);
  expect([answer.mock.calls.length, replay.notices[0].what]).toEqual([1, 'refused']);
});

test('plain HTTP/1.1 and HTTP/2 inside a tunnel are read', async () => {
  const [one, two] = [(await listen(hello)).url, await urlOf(http2.createServer(hello), 'http')];
  const { tunnel, starts } = await openProxy();
  expect(await post(await tunnel(one))).toBe('hello');
  const socket = await tunnel(two);
  const session = http2.connect(two, { createConnection: () => socket }).on('error', () => {});
  expect(await text(session.request({ ':method': 'POST', ':path': CHAT }).end(CHAT_BODY))).toBe('hello');
  expect(starts.map(({ url }) => url)).toEqual([one + CHAT, two + CHAT]);
});

test('another protocol passes, whichever side speaks first', async () => {
  const greeter = net.createServer((socket) => socket.end('220 ready'));
  const echo = net.createServer((socket) => socket.pipe(socket));
  const { tunnel } = await openProxy();
  expect(await text(await tunnel(await urlOf(greeter)))).toBe('220 ready');
  const socket = await tunnel(await urlOf(echo));
  socket.write('\0ping');
  expect(String(await once(socket, 'data'))).toBe('\0ping');
});

test('a company’s proxy gets its own password, and its refusal is the recorded cause', async () => {
  const { url, server } = await listen((asked, response) => response.end(asked.headers['proxy-authorization']));
  const connects = [];
  server.on('connect', (asked, socket) => {
    connects.push([asked.url, asked.headers['proxy-authorization']]);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  const { send, secure, ends, warnings } = await openProxy({ env: { ALL_PROXY: url.replace('//', '//me:p%40ss@') } });
  const own = `Basic ${btoa('me:p@ss')}`;
  expect(await text(await send('http://tool.test/', { body: '' }))).toBe(own);
  await expect(post(await secure('https://provider.test:8443'))).rejects.toMatchObject({ code: 'ECONNRESET' });
  expect([connects, warnings()]).toEqual([[['provider.test:8443', own]], []]);
  expect(ends[0].error).toContain('answered 403 Forbidden');
});

test('a SOCKS proxy is asked for the host by its name', async () => {
  const port = await portOf(https.createServer(company.identityFor('provider.test'), hello));
  let asked;
  const socks = net.createServer(async (socket) => {
    await once(socket, 'data');
    socket.write(Buffer.from([5, 0]));
    asked = (await once(socket, 'data'))[0].subarray(5, -2).toString();
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    socket.pipe(net.connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  const { secure } = await openProxy({ env: { ...trusting(), ALL_PROXY: await urlOf(socks, 'socks5h') } });
  expect([await post(await secure('https://provider.test:8443')), asked]).toEqual(['hello', 'provider.test']);
});
