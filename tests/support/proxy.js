import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import tls from 'node:tls';
import { onTestFinished } from 'vitest';
import { startProxy } from '../../src/capture/proxy/server.ts';
import { trafficPolicy } from '../../src/providers/traffic-policy.ts';

export const CHAT_BODY = '{ "model": "m", "messages": [{"role": "user", "content": "嗨"}] }';

/** Puts a server on loopback for one test, and gives its port. */
export async function portOf(server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/** A bare HTTP server on loopback, which lasts for one test. */
export async function listen(handler) {
  const server = createServer(handler);
  const url = `http://127.0.0.1:${await portOf(server)}`;
  return { server, url, close: () => server.close().closeAllConnections() };
}

/** The proxy, and ways to use it. `starts`, `ends` and `notices` keep what it reports. */
export async function openProxy({ env = {}, policy, decide } = {}) {
  const [starts, ends, notices] = [[], [], []];
  const proxy = await startProxy({
    env,
    policy: trafficPolicy(policy),
    listener: { start: (event) => starts.push(event), update: (ending) => ends.push(ending()) },
    note: (notice) => notices.push(notice),
    replay: decide && { decide, hasCallsTo: () => false },
  });
  onTestFinished(() => proxy.close());
  const { port, username, password } = new URL(proxy.variables.HTTPS_PROXY);
  const secret = { 'Proxy-Authorization': `Basic ${btoa(`${username}:${password}`)}` };

  const ask = (url, { headers, ...options } = {}) =>
    request({
      ...{ host: '127.0.0.1', port, path: url, method: 'POST', agent: false, ...options },
      headers: { Host: new URL(url).host, ...secret, ...headers },
    });

  /** Gives the reply unread and still compressed. */
  const send = async (url, { body = CHAT_BODY, ...options } = {}) =>
    (await once(ask(url, options).end(body), 'response'))[0];

  async function tunnel(url) {
    const [, socket, early] = await once(ask(url, { method: 'CONNECT', path: new URL(url).host }).end(), 'connect');
    if (early.length > 0) socket.unshift(early);
    onTestFinished(() => socket.destroy());
    return socket;
  }

  /** A TLS connection through the proxy, as a program that reads SSL_CERT_FILE makes it. */
  async function secure(url, options) {
    const ca = readFileSync(proxy.variables.SSL_CERT_FILE);
    const socket = tls.connect({ socket: await tunnel(url), host: new URL(url).hostname, ca, ...options });
    await once(socket, 'secureConnect');
    return socket.on('error', () => {});
  }

  return { ...proxy, port, starts, ends, notices, ask, send, tunnel, secure };
}

/** The proxy before a mock provider. */
export async function proxyTo(handler, options) {
  const [provider, proxy] = await Promise.all([listen(handler), openProxy(options)]);
  const chat = `${provider.url}/v1/chat/completions`;
  return { ...proxy, provider, chat, call: (more) => proxy.send(chat, more) };
}
