import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { plural } from '../../util/text.ts';
import { CertificateAuthority } from './authority.ts';
import { Connections } from './connections.ts';
import { basicCredentials, Dialer } from './dialer.ts';
import { http1Downstream } from './downstream.ts';
import { MAX_HEADER_BYTES } from './headers.ts';
import type { ProxyOptions } from './options.ts';
import { Requests } from './requests.ts';
import { writeBundles } from './trust.ts';
import type { Tunnels } from './tunnels.ts';
import { proxyVariables, variablesForChild, withOriginals } from './variables.ts';
import { UpgradesToWebSocketOnly } from './websocket.ts';

export interface RunningProxy {
  /** The variables to set for the command. */
  variables: Record<string, string>;
  /** A sentence for each host whose traffic could not be read. */
  warnings(): string[];
  /** The likely reason, where no model call was seen. */
  whyNothing(): string;
  /** Calls that are still under way end as interrupted. */
  close(): Promise<void>;
}

const USER = 'crew-recorder';
const NOT_OURS =
  'HTTP/1.1 407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm="Crew Recorder"\r\nContent-Length: 0\r\nConnection: close\r\n\r\n';
const BAD_REQUEST = 'HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\nConnection: close\r\n\r\n';

const NO_REQUEST =
  'No request came to the proxy. Either the command made none, or it ignores HTTPS_PROXY and HTTP_PROXY. Java and containers ignore them, and so does Go for localhost or 127.0.0.1: write 0.0.0.0 there.';

/** A forward proxy on loopback, for one command. */
export async function startProxy(options: ProxyOptions): Promise<RunningProxy> {
  // Inside a replay, the way out is that replay's proxy, which a hook has hidden from this process.
  const env = { ...options.env, ...variablesForChild(options.env) };
  const secret = randomBytes(16).toString('hex');
  const credentials = Buffer.from(basicCredentials(USER, secret));
  const warnings = new Set<string>();
  const warn = (warning: string) => void warnings.add(warning);
  const authority = new CertificateAuthority();
  const dialer = new Dialer(env);
  const requests = new Requests(options);
  // How long to wait is for the program and the provider to say.
  const server = createServer({
    IncomingMessage: UpgradesToWebSocketOnly,
    requestTimeout: 0,
    headersTimeout: 0,
    keepAliveTimeout: 0,
    maxHeaderSize: MAX_HEADER_BYTES,
  });
  const connections = new Connections(server, dialer, requests);
  const sockets = new Set<Socket>();
  let tunnels: Promise<Tunnels> | undefined;

  /** Gives the origin that a request to the proxy itself asks for, or else refuses it. */
  function admit({ headers, socket }: IncomingMessage, address: string): URL | undefined {
    const given = Buffer.from(headers['proxy-authorization'] ?? '');
    if (given.length !== credentials.length || !timingSafeEqual(given, credentials)) socket.end(NOT_OURS);
    else if (/^https?:\/\//i.test(address) && URL.canParse(address)) return new URL(new URL(address).origin);
    else socket.end(BAD_REQUEST);
    return undefined;
  }

  function routeOf(request: IncomingMessage) {
    const tunnelled = connections.tunnelledRoute(request.socket);
    if (tunnelled) return tunnelled;
    const origin = admit(request, (request.url ?? '').replace(/^ws/i, 'http'));
    return origin && connections.directRoute(request.socket, origin);
  }

  async function openTunnel(socket: Socket, target: URL): Promise<void> {
    tunnels ??= import('./tunnels.ts').then(
      ({ Tunnels }) => new Tunnels({ authority, dialer, options, warn, serve: connections.serve }),
    );
    socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
    await (await tunnels).open(socket, target);
  }

  server.on('connection', (socket) => {
    if (!sockets.has(socket)) sockets.add(socket.on('error', () => {}).once('close', () => sockets.delete(socket)));
  });
  server.on('request', (request, response) => {
    const route = routeOf(request);
    if (route) requests.handle(http1Downstream(request, response), route.origin, route.upstream);
  });
  server.on('upgrade', (request, _socket, early) => {
    const route = routeOf(request);
    if (route) requests.handleWebSocket(request, early, route.origin, route.upstream);
  });
  server.on('connect', (request, socket, early) => {
    const target = admit(request, `https://${request.url}`);
    if (!target) return;
    if (early.length > 0) socket.unshift(early);
    openTunnel(request.socket, target).catch(() => socket.destroy());
  });

  const folder = mkdtempSync(path.join(tmpdir(), 'crew-recorder-'));
  const bundles = writeBundles(authority.certificate, folder, env);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `http://${USER}:${secret}@127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    variables: withOriginals({ ...proxyVariables(address, env), ...bundles }, env),
    warnings: () => [...warnings],
    whyNothing() {
      if (requests.count > 0)
        return `The command sent ${plural(requests.count, 'request')} through the proxy, but no call to a model that could be kept.`;
      return tunnels ? 'The command connected to the proxy, but no request could be read.' : NO_REQUEST;
    },
    async close() {
      requests.interrupt();
      const closed = once(server.close(), 'close');
      for (const socket of sockets) socket.destroy();
      dialer.close();
      rmSync(folder, { recursive: true, force: true });
      await closed;
    },
  };
}
