// A provider on loopback that speaks the usual APIs, and a company's proxy that leads `.test` names to it.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import net from 'node:net';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { makeFolder, removeFolder, scratch } from '../../support/files.js';
import { replyTo } from './apis.js';

const NAMES = 'DNS:localhost,IP:127.0.0.1,DNS:*.provider.test,DNS:*.tool.test';
let certificates;

/** A test authority, and a server's certificate that it signed. */
function makeCertificates() {
  const cwd = makeFolder();
  const make = (name, extensions, more = '') => {
    const key = `-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ${name}.key`;
    const line = `req -x509 -days 2 ${key} -out ${name}.pem -subj /CN=${name} -addext ${extensions.join(' -addext ')} ${more}`;
    execFileSync('openssl', line.trim().split(' '), { cwd, stdio: 'ignore' });
  };
  make('ca', ['keyUsage=critical,keyCertSign']);
  make('server', [`subjectAltName=${NAMES}`, 'basicConstraints=CA:FALSE'], '-CA ca.pem -CAkey ca.key');
  const [ca, cert, key] = ['ca.pem', 'server.pem', 'server.key'].map((name) => readFileSync(path.join(cwd, name)));
  removeFolder(cwd);
  return { ca, cert, key };
}

async function listen(server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/** It knows only `.test` names and loopback, so nothing that it is asked for leaves the machine. */
function companyProxy(ports, asked) {
  const portFor = ({ hostname, port }, usual) =>
    hostname.endsWith('.test') ? usual : /^(localhost|127\.0\.0\.1)$/.test(hostname) ? Number(port) : undefined;
  const server = http.createServer((request, response) => {
    asked.push(`${request.method} ${request.url}`);
    const url = new URL(request.url, 'http://nowhere.invalid');
    const port = portFor(url, ports.http);
    if (!port) return void response.writeHead(502).end();
    const { method, rawHeaders: headers } = request;
    const onward = http.request({ host: '127.0.0.1', port, method, path: url.pathname + url.search, headers });
    onward.on('response', (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.rawHeaders)));
    request.pipe(onward.on('error', () => response.destroy()));
  });
  return server.on('connect', (request, socket, early) => {
    asked.push(`CONNECT ${request.url}`);
    const port = portFor(new URL(`tcp://${request.url}`), request.url.endsWith(':80') ? ports.http : ports.https);
    if (!port) return void socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    const onward = net.connect(port, '127.0.0.1').on('error', () => socket.destroy());
    socket.on('close', () => onward.destroy()).write('HTTP/1.1 200 OK\r\n\r\n');
    onward.write(early);
    socket.pipe(onward).pipe(socket);
  });
}

/**
 * Lasts until the test ends. `requests` has each request as it came, with the `reply` that it got before compression.
 * A path that holds `/slow/` is never answered, and one that holds `/gzip/` is answered compressed. A WebSocket is
 * sent "hello". `script` gives the reply to a request.
 */
export async function startProvider(script = replyTo) {
  certificates ??= makeCertificates();
  const [requests, proxied] = [[], []];
  function log({ method, url, headers, rawHeaders, httpVersion }) {
    const entry = { method, url, headers, rawHeaders, httpVersion, body: Buffer.alloc(0), reply: Buffer.alloc(0) };
    requests.push(entry);
    return entry;
  }
  async function answer(request, response) {
    const entry = log(request);
    entry.body = await buffer(request).catch(() => entry.body);
    if (entry.url.includes('/slow/')) return;
    const reply = script(entry);
    if (!reply) return void response.writeHead(404).end();
    entry.reply = Buffer.concat(reply.pieces.map((piece) => Buffer.from(piece)));
    response.statusCode = reply.status ?? 200;
    for (const header of Object.entries({ 'content-type': reply.type, ...reply.headers }))
      response.setHeader(...header);
    if (entry.url.includes('/gzip/'))
      return void response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(entry.reply));
    for (const piece of reply.pieces.slice(0, -1)) {
      response.write(piece);
      await setImmediate();
    }
    response.end(reply.pieces.at(-1));
  }
  function upgrade(request, socket) {
    log(request);
    const key = `${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
    const accept = `Sec-WebSocket-Accept: ${createHash('sha1').update(key).digest('base64')}`;
    socket.write(`HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n${accept}\r\n\r\n`);
    socket.on('error', () => {}).end(Buffer.from('\x81\x05hello\x88\x00', 'latin1'));
    socket.resume();
  }
  const { ca, ...identity } = certificates;
  const ports = {
    http: await listen(http.createServer(answer).on('upgrade', upgrade)),
    https: await listen(http2.createSecureServer({ ...identity, allowHTTP1: true }, answer).on('upgrade', upgrade)),
    h2c: await listen(http2.createServer(answer)),
  };
  return {
    http: `http://127.0.0.1:${ports.http}`,
    /** HTTP/1.1 or HTTP/2. */
    https: `https://localhost:${ports.https}`,
    /** HTTP/2 without TLS. */
    h2c: `http://127.0.0.1:${ports.h2c}`,
    /** Through it, any name under provider.test or tool.test is this provider, over http or https. */
    proxy: `http://127.0.0.1:${await listen(companyProxy(ports, proxied))}`,
    caFile: path.join(scratch({ 'ca.pem': ca }), 'ca.pem'),
    requests,
    /** What the proxy was asked for, as "CONNECT host:443". */
    proxied,
  };
}
