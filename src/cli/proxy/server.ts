import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { textOf } from '../../core/bytes.ts';
import { plural } from '../../core/text.ts';
import { isModelCall } from '../../providers/model-call.ts';
import { basesIn, loopbackExemption } from './bases.ts';
import { ProxiedCall, type ProxyListener, type SentRequest } from './call.ts';
import { refuseHiddenBases } from './dotenv.ts';
import { endToEnd, headerList, without } from './headers.ts';
import { Relay } from './relay.ts';
import { addressOf, Routes, type Target } from './routes.ts';
import { WireCopy } from './stored-body.ts';
import { MAX_HEADER_BYTES } from './upstream.ts';
import { tunnel, UpgradesToWebSocketOnly } from './websocket.ts';

export interface ProxyOptions {
  /** The variables as they were. They fix the only addresses that are ever forwarded to. */
  env: NodeJS.ProcessEnv;
  /** Hears of each model call, under its real address and not yet masked. */
  listener?: ProxyListener | undefined;
  /** Answers a model call in the provider's place, or gives null to send it on. A rejection drops the connection. */
  answer?: ((request: SentRequest) => Promise<Response | null>) | undefined;
}

export interface RunningProxy {
  /** The variables to set for the command. */
  variables: Record<string, string>;
  /** The likely reason, where no model call was seen. */
  whyNothing(): string;
  /** Calls that are still under way end as interrupted. */
  close(): Promise<void>;
}

const NOT_OURS = 'This proxy serves only the command that Crew Recorder started, at the addresses that it was given.\n';

/** Reads a request up to the limit of what is stored, and leaves the rest waiting. */
function readBody(request: IncomingMessage): Promise<WireCopy> {
  const copy = new WireCopy();
  return new Promise((resolve, reject) => {
    const add = (chunk: Buffer) => {
      copy.add(chunk);
      if (!copy.isCut) return;
      request.pause().off('data', add);
      resolve(copy);
    };
    request.on('data', add).on('error', reject);
    request.once('end', () => resolve(copy));
  });
}

function modelCallIn(request: IncomingMessage, copy: WireCopy, url: string): SentRequest | null {
  const stored = copy.stored(request.headers['content-encoding'] ?? '');
  if (!isModelCall('POST', url, textOf(stored.body))) return null;
  return { url, method: 'POST', headers: without(endToEnd(headerList(request.rawHeaders)), /^host$/), ...stored };
}

/** Serves on loopback, in the place of each provider's base address. */
export async function startProxy({ env, listener, answer }: ProxyOptions): Promise<RunningProxy> {
  const bases = basesIn(env);
  await refuseHiddenBases('.env', env);
  // How long to wait is for the program and the provider to say.
  const server = createServer({
    IncomingMessage: UpgradesToWebSocketOnly,
    requestTimeout: 0,
    headersTimeout: 0,
    keepAliveTimeout: 0,
    maxHeaderSize: MAX_HEADER_BYTES,
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const routes = new Routes(bases, `http://${host}`);
  const sockets = new Set<Socket>();
  const underWay = new Set<ProxiedCall>();
  let requests = 0;

  function targetOf({ url = '', method, headers }: IncomingMessage): Target | null {
    requests++;
    // Browsers add this to every request, and no page can take it off.
    const isFromPage = 'sec-fetch-site' in headers;
    return headers.host !== host || isFromPage || method === 'CONNECT' ? null : routes.targetOf(url);
  }

  function follow(sent: SentRequest, response: ServerResponse): ProxiedCall | undefined {
    if (!listener) return undefined;
    const call = new ProxiedCall(sent, listener);
    underWay.add(call);
    response.once('close', () => {
      underWay.delete(call);
      call.end('stopped');
    });
    return call;
  }

  async function handle(request: IncomingMessage, response: ServerResponse, target: Target): Promise<void> {
    // A form, which may hold large files, is no model call.
    const mayCallModel = request.method === 'POST' && !/^multipart\//i.test(request.headers['content-type'] ?? '');
    const copy = mayCallModel ? await readBody(request) : undefined;
    const sent = copy && modelCallIn(request, copy, addressOf(target));
    const relay = new Relay(response, sent ? follow(sent, response) : undefined);
    try {
      const recorded = sent && (await answer?.(sent));
      if (request.socket.destroyed) await recorded?.body?.cancel();
      else if (recorded) relay.serve(recorded);
      else relay.forward(request, copy?.bytes(), target, routes);
    } catch (error) {
      relay.fail(error);
    }
  }

  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  server.on('request', (request, response) => {
    const target = targetOf(request);
    if (target) handle(request, response, target).catch(() => response.destroy());
    else response.writeHead(403, { 'content-type': 'text/plain', connection: 'close' }).end(NOT_OURS);
  });
  server.on('upgrade', (request, socket, early) => {
    socket.on('error', () => socket.destroy());
    const target = targetOf(request);
    // A model can be run over a WebSocket, and a replay lets no call reach one.
    if (target && !answer) tunnel(request, early, target);
    else socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
  });

  return {
    variables: { ...routes.variables(), ...loopbackExemption(env) },
    whyNothing: () =>
      requests > 0
        ? `The command sent ${plural(requests, 'request')} through the proxy, but no call to a model. WebSockets are not recorded.`
        : `No request came to the proxy. The program must take its address from one of ${bases.map(({ variable }) => variable).join(', ')}. An address in its code or in a .env file may have taken their place, and a container does not reach the proxy.`,
    async close() {
      for (const call of underWay) call.end('interrupted');
      const closed = once(server.close(), 'close');
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}
