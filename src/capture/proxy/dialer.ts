import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import tls from 'node:tls';
import type { HeaderList } from '../../masking/headers.ts';
import { addressOf, hostnameOf, isSocks, parentProxies, portOf } from './parent-proxy.ts';
import { upstreamTrust } from './trust.ts';

export const basicCredentials = (user: string, password: string): string =>
  `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;

export const proxyAuthorization = ({ username, password }: URL): HeaderList =>
  username || password
    ? [['Proxy-Authorization', basicCredentials(percentDecode(username), percentDecode(password))]]
    : [];

/** Opens connections as the program would have: through its own proxy, and with its own certificates. */
export class Dialer {
  readonly parentFor: (target: URL) => URL | null;
  readonly #env: NodeJS.ProcessEnv;
  readonly #sockets = new Set<Socket>();
  #trust: tls.SecureContext | undefined;

  constructor(env: NodeJS.ProcessEnv) {
    this.#env = env;
    this.parentFor = parentProxies(env);
  }

  /** A connection that carries bytes to `target` as they are. */
  async tunnelTo(target: URL): Promise<Socket> {
    const parent = this.parentFor(target);
    if (!parent) return this.#connect(target);
    const socket = await this.connectToParent(parent);
    return isSocks(parent) ? askSocks(socket, parent, target) : askConnect(socket, parent, target);
  }

  async connectToParent(parent: URL): Promise<Socket> {
    const socket = await this.#connect(parent);
    return parent.protocol === 'https:' ? this.secure(socket, hostnameOf(parent), []) : socket;
  }

  /** Shakes hands, and verifies that the other end is `host`. */
  async secure(socket: Socket, host: string, protocols: string[]): Promise<tls.TLSSocket> {
    this.#trust ??= upstreamTrust(this.#env);
    const secured = tls.connect({
      socket,
      host,
      ...(!isIP(host) && { servername: host }),
      ...(protocols.length > 0 && { ALPNProtocols: protocols }),
      secureContext: this.#trust,
      // The program trusts us, so NODE_TLS_REJECT_UNAUTHORIZED must not switch its only check off.
      rejectUnauthorized: true,
    });
    await once(this.#track(secured), 'secureConnect');
    return secured;
  }

  close(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  async #connect(url: URL): Promise<Socket> {
    const socket = connect({ host: hostnameOf(url), port: portOf(url), noDelay: true });
    await once(this.#track(socket), 'connect');
    return socket;
  }

  #track(socket: Socket): Socket {
    this.#sockets.add(socket);
    // Whoever uses the socket hears of its errors. An idle one just closes.
    return socket.on('error', () => {}).once('close', () => this.#sockets.delete(socket));
  }
}

async function askConnect(socket: Socket, parent: URL, target: URL): Promise<Socket> {
  const path = addressOf(target);
  const headers = [['Host', path], ...proxyAuthorization(parent)];
  const asked = request({
    method: 'CONNECT',
    path,
    headers: Object.fromEntries(headers),
    createConnection: () => socket,
  });
  asked.removeHeader('connection');
  const [reply, , early] = (await once(asked.end(), 'connect')) as [IncomingMessage, Socket, Buffer];
  if (reply.statusCode !== 200) {
    socket.destroy();
    throw new Error(`The proxy ${parent.host} answered ${reply.statusCode} ${reply.statusMessage}`);
  }
  if (early.length > 0) socket.unshift(early);
  return socket;
}

async function askSocks(socket: Socket, parent: URL, target: URL): Promise<Socket> {
  const { SocksClient } = (await import('socks')).default;
  await SocksClient.createConnection({
    command: 'connect',
    existing_socket: socket,
    destination: { host: hostnameOf(target), port: portOf(target) },
    proxy: {
      host: hostnameOf(parent),
      port: portOf(parent),
      type: parent.protocol.startsWith('socks4') ? 4 : 5,
      userId: percentDecode(parent.username),
      password: percentDecode(parent.password),
    },
  });
  // The library sets the socket flowing in the next turn, and what came then would be lost.
  await new Promise(setImmediate);
  return socket.pause();
}
