// What follows a CONNECT. We read it where we can stand in for the host, and otherwise pass it on or stop it.
import { once } from 'node:events';
import type { Socket } from 'node:net';
import tls from 'node:tls';
import { getExtensionData, readTlsClientHello } from 'read-tls-client-hello';
import { isStoredAddress, mayPass } from '../../providers/traffic-policy.ts';
import type { CertificateAuthority } from './authority.ts';
import type { Dialer } from './dialer.ts';
import type { ProxyOptions } from './options.ts';
import { addressOf, hostnameOf } from './parent-proxy.ts';
import type { Connect } from './upstream.ts';
import { splice } from './websocket.ts';

const TLS_HANDSHAKE = 0x16;
/** The type, flags and stream of the first frame of HTTP/2. */
const HTTP2_SETTINGS = Buffer.of(4, 0, 0, 0, 0, 0);
const HTTP_PROTOCOLS = ['h2', 'http/1.1'];

export interface TunnelHost {
  authority: CertificateAuthority;
  dialer: Dialer;
  options: ProxyOptions;
  warn(warning: string): void;
  /** Reads the HTTP on `socket`. `connect` opens a connection to `origin` that speaks the same version. */
  serve(socket: Socket, origin: URL, isHttp2: boolean, connect: Connect): void;
}

const codeOf = (error: unknown) => String((error as NodeJS.ErrnoException).code);

/** One side refused the other's certificate, or its way of shaking hands. The network's own errors begin with E. */
const isRefusedHandshake = (error: unknown) => /^(ERR_(SSL|TLS)_|[^E]|ERROR_IN_)/.test(codeOf(error));

/** The first bytes that come, which stay unread. Null where the other end has closed. */
async function peek(socket: Socket, signal: AbortSignal): Promise<Buffer | null> {
  await once(socket, 'readable', { signal });
  const bytes: Buffer | null = socket.read();
  if (bytes) socket.unshift(bytes);
  return bytes;
}

/** The first bytes that the program sends. Null where the server speaks first, as a database does. */
function openingOf(program: Socket, provider: Promise<Socket> | undefined): Promise<Buffer | null> {
  const waiting = new AbortController();
  return new Promise<Buffer | null>((resolve, reject) => {
    peek(program, waiting.signal).then(resolve, reject);
    // A server of HTTP/2 without TLS sends its settings unasked, and its client speaks all the same.
    provider
      ?.then((socket) => peek(socket, waiting.signal))
      .then((greeting) => greeting?.subarray(3, 9).equals(HTTP2_SETTINGS) || resolve(null))
      // A failure to connect is the failure of the program's first request.
      .catch(() => {});
  }).finally(() => waiting.abort());
}

/** Uses the connection that was opened ahead for the first request, unless it has closed since. */
function firstThen(opened: Promise<Socket> | undefined, connect: Connect): Connect {
  let first = opened;
  return async () => {
    const taken = first;
    first = undefined;
    const socket = await taken;
    return socket?.readable ? socket : connect();
  };
}

export class Tunnels {
  readonly #host: TunnelHost;
  /** Hosts that we cannot stand in for. The program's next connection to one is passed on unread. */
  readonly #unreadable = new Set<string>();
  readonly #contexts = new Map<string, tls.SecureContext>();

  constructor(host: TunnelHost) {
    this.#host = host;
  }

  /** `target` is the host and port of the CONNECT, as an https address. */
  async open(program: Socket, target: URL): Promise<void> {
    const { dialer } = this.#host;
    const provider = this.#mayPassUnread(target) ? this.#ahead(program, dialer.tunnelTo(target)) : undefined;
    const opening = await openingOf(program, provider);
    if (opening?.[0] === TLS_HANDSHAKE) return this.#openTls(program, target, provider);
    const version = /^[A-Z]+ \S+ HTTP\/([12])\./.exec(opening?.toString('latin1') ?? '')?.[1];
    if (!version) return this.#passUnread(program, target, provider);
    const origin = new URL(`http://${addressOf(target)}`);
    const connect = firstThen(provider, () => dialer.tunnelTo(target));
    this.#host.serve(program, origin, version === '2', connect);
  }

  async #openTls(program: Socket, target: URL, provider: Promise<Socket> | undefined): Promise<void> {
    const { dialer } = this.#host;
    const hello = await readTlsClientHello(program);
    const name = getExtensionData(hello, 'server_name')?.serverName ?? hostnameOf(target);
    const offered = getExtensionData(hello, 'application_layer_protocol_negotiation')?.protocols ?? [];
    const protocols = offered.filter((protocol) => HTTP_PROTOCOLS.includes(protocol));
    const isOtherProtocol = offered.length > 0 && !offered.some((protocol) => /^(h2$|http\/)/.test(protocol));
    if (isOtherProtocol || (provider && this.#unreadable.has(target.host)))
      return this.#passUnread(program, target, provider);

    const secure = async (socket: Promise<Socket>, wanted: string[]) =>
      (await dialer.secure(await socket, name, wanted)).on('error', (error) => {
        if (/CERTIFICATE_REQUIRED|BAD_CERTIFICATE/.test(codeOf(error)))
          this.#giveUp(target, "it asks for the program's own certificate");
      });
    // The provider chooses the version, as it would have. Where it is not asked, any server speaks HTTP/1.1.
    let protocol = protocols.includes('http/1.1') ? 'http/1.1' : protocols[0];
    const secured = provider && this.#ahead(program, secure(provider, protocols));
    try {
      if (secured) protocol = (await secured).alpnProtocol || undefined;
    } catch (error) {
      // The program judges such a host itself, and gets its own error or none. Other failures fail its first request.
      if (error instanceof Error && 'code' in error && isRefusedHandshake(error)) {
        this.#giveUp(target, `its certificate or handshake could not be verified (${codeOf(error)})`);
        return splice(program, await dialer.tunnelTo(target));
      }
    }

    const chosen = protocol ? [protocol] : [];
    const connect = firstThen(secured, () => secure(dialer.tunnelTo(target), chosen));
    const options = { secureContext: this.#contextFor(name), ...(protocol && { ALPNProtocols: chosen }) };
    const socket = new tls.TLSSocket(program, { isServer: true, ...options });
    try {
      await once(socket, 'secure');
    } catch (error) {
      if (isRefusedHandshake(error)) this.#giveUp(target, "the program does not trust the proxy's certificate");
      throw error;
    }
    // HTTP/2 waits while this is true, and only a tls.Server, which takes milliseconds to make, would clear it.
    this.#host.serve(Object.assign(socket, { secureConnecting: false }), target, protocol === 'h2', connect);
  }

  #contextFor(host: string): tls.SecureContext {
    const { authority } = this.#host;
    // Without `ca`, Node would load all of its root certificates first.
    const context = this.#contexts.get(host) ?? tls.createSecureContext({ ...authority.identityFor(host), ca: [] });
    this.#contexts.set(host, context);
    return context;
  }

  /** To any other host, a replay opens no connection until it has decided on a request. */
  #mayPassUnread(target: URL): boolean {
    const { policy, replay } = this.#host.options;
    if (!replay) return true;
    const mayServeModel = replay.hasCallsTo(addressOf(target)) || isStoredAddress(policy, 'GET', target.href);
    return !mayServeModel && mayPass(policy, target.href);
  }

  async #passUnread(program: Socket, target: URL, provider: Promise<Socket> | undefined): Promise<void> {
    if (provider) return splice(program, await provider);
    this.#host.options.note({ what: 'refused', url: `tcp://${addressOf(target)}` });
    program.destroy();
  }

  #giveUp(target: URL, why: string): void {
    this.#unreadable.add(target.host);
    this.#host.warn(`The traffic to ${target.host} could not be read: ${why}.`);
  }

  /** A connection that is opened before any request needs it. It closes with the program's. */
  #ahead<Opened extends Socket>(program: Socket, opening: Promise<Opened>): Promise<Opened> {
    opening.then(
      (socket) => (program.destroyed ? socket.destroy() : program.once('close', () => socket.destroySoon())),
      () => {},
    );
    return opening;
  }
}
