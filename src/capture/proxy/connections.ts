// Pairs each of the program's connections with its way to the provider.
import type { Server } from 'node:http';
import type { Socket } from 'node:net';
import type { Dialer } from './dialer.ts';
import { http2Downstream } from './downstream.ts';
import { hostnameOf, isSocks } from './parent-proxy.ts';
import type { Requests } from './requests.ts';
import { type Connect, Http1Upstream, Http2Upstream } from './upstream.ts';

interface Route {
  origin: URL;
  upstream: Http1Upstream;
}

export class Connections {
  readonly #server: Server;
  readonly #dialer: Dialer;
  readonly #requests: Requests;
  readonly #tunnelled = new WeakMap<Socket, Route>();
  readonly #direct = new WeakMap<Socket, Map<string, Route>>();

  constructor(server: Server, dialer: Dialer, requests: Requests) {
    this.#server = server;
    this.#dialer = dialer;
    this.#requests = requests;
  }

  /** Reads the HTTP inside a CONNECT. */
  readonly serve = (socket: Socket, origin: URL, isHttp2: boolean, connect: Connect): void => {
    const upstream = isHttp2 ? new Http2Upstream(origin, connect) : new Http1Upstream(connect);
    socket.on('error', () => {}).once('close', () => upstream.close());
    if (upstream instanceof Http1Upstream) {
      this.#tunnelled.set(socket, { origin, upstream });
      this.#server.emit('connection', socket);
      socket.resume();
      return;
    }
    // HTTP/2 would not notice that the program has closed its half of the connection.
    socket.allowHalfOpen = false;
    import('node:http2')
      .then(({ createServer }) =>
        createServer({ maxSessionMemory: 1024 })
          .on('stream', (stream, headers) => this.#requests.handle(http2Downstream(stream, headers), origin, upstream))
          .emit('connection', socket),
      )
      .catch(() => socket.destroy());
  };

  tunnelledRoute(socket: Socket): Route | undefined {
    return this.#tunnelled.get(socket);
  }

  /** For a request that names its whole address. One connection can carry such requests to many hosts. */
  directRoute(socket: Socket, origin: URL): Route {
    const routes = this.#direct.get(socket) ?? new Map<string, Route>();
    if (routes.size === 0) {
      this.#direct.set(socket, routes);
      socket.once('close', () => {
        for (const { upstream } of routes.values()) upstream.close();
      });
    }
    const route = routes.get(origin.origin) ?? { origin, upstream: this.#upstreamTo(origin) };
    routes.set(origin.origin, route);
    return route;
  }

  #upstreamTo(origin: URL): Http1Upstream {
    const dialer = this.#dialer;
    if (origin.protocol === 'https:')
      return new Http1Upstream(async () => dialer.secure(await dialer.tunnelTo(origin), hostnameOf(origin), []));
    const parent = dialer.parentFor(origin);
    // Many a company's proxy allows CONNECT only to port 443.
    if (parent && !isSocks(parent))
      return new Http1Upstream(() => dialer.connectToParent(parent), { origin: origin.origin, parent });
    return new Http1Upstream(() => dialer.tunnelTo(origin));
  }
}
