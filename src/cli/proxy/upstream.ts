import * as http from 'node:http';
import * as https from 'node:https';
import type { Socket } from 'node:net';
import { urlToHttpOptions } from 'node:url';
import { ProxyAgent } from 'proxy-agent';
import type { HeaderList } from '../../core/redact/headers.ts';
import { isLoopback } from '../../core/urls.ts';
import { without } from './headers.ts';
import type { Target } from './routes.ts';

export const MAX_HEADER_BYTES = 1024 * 1024;

const KEPT_OPEN = { keepAlive: true, noDelay: true };

function newAgents(client: Socket) {
  const direct = { httpAgent: new http.Agent(KEPT_OPEN), httpsAgent: new https.Agent(KEPT_OPEN) };
  const all = { ...direct, proxyAgent: new ProxyAgent({ ...KEPT_OPEN, ...direct }) };
  client.once('close', () => {
    for (const agent of Object.values(all)) agent.destroy();
  });
  return all;
}

/** Each of the program's connections has its own to the provider, which is reused and closed just as that one is. */
const agents = new WeakMap<Socket, ReturnType<typeof newAgents>>();

function agentFor(client: Socket, { hostname, protocol }: URL): http.Agent {
  const own = agents.get(client) ?? newAgents(client);
  agents.set(client, own);
  // The user's own HTTPS_PROXY may be the only way out.
  if (!isLoopback(hostname)) return own.proxyAgent;
  return protocol === 'https:' ? own.httpsAgent : own.httpAgent;
}

/** Opens the program's request to the provider. It has no time limit and follows no redirect. */
export function askProvider(asked: http.IncomingMessage, target: Target, headers: HeaderList): http.ClientRequest {
  const { url } = target.base;
  const { protocol, hostname, port } = urlToHttpOptions(url);
  const request = (protocol === 'https:' ? https : http).request({
    protocol,
    hostname,
    port,
    method: asked.method,
    path: target.path,
    headers: { Host: url.host },
    agent: agentFor(asked.socket, url),
    maxHeaderSize: MAX_HEADER_BYTES,
  });
  for (const [name, value] of without(headers, /^host$/)) request.appendHeader(name, value);
  if (asked.headers['transfer-encoding']) request.setHeader('Transfer-Encoding', 'chunked');
  return request;
}
