// The last guard of a replay, for clients that no adapter knows. It stops a connection to another host, and a request
// that would reach a model on loopback or any host through a company's proxy.
import { isIPv6, Socket } from 'node:net';
import { isStored, mayPass } from '../../providers/traffic-policy.ts';
import { wrapMethod } from './patch.ts';
import type { Replayer } from './replayer.ts';
import { urlOf } from './requests.ts';

const REQUEST_LINE = /^([A-Z]{3,7}) (\S+) HTTP\/1\.[01]\r\n/;
const MAX_LINE_BYTES = 8192;

/** The address in the arguments of `connect`, or null for a local socket. */
function addressOf(args: unknown[]): string | null {
  const [first, second] = Array.isArray(args[0]) ? args[0] : args;
  const options = typeof first === 'object' && first ? first : { port: first, host: second };
  if (options.path || Number.isNaN(Number(options.port))) return null;
  const host = (typeof options.host === 'string' && options.host) || 'localhost';
  return `tcp://${isIPv6(host) ? `[${host}]` : host}:${options.port}`;
}

/** A connection to a company's proxy is let through, since what it is asked for is checked. */
function isProxy(address: string): boolean {
  return Object.entries(process.env).some(([name, value = '']) => {
    const given = value.includes('://') ? value : `http://${value}`;
    if (!/^(https?|all)_proxy$/i.test(name) || !/^https?:/.test(given) || !URL.canParse(given)) return false;
    const { protocol, hostname, port } = new URL(given);
    return address === `tcp://${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
  });
}

const textOf = (chunk: string | Buffer, length?: number) =>
  typeof chunk === 'string' ? chunk.slice(0, length) : chunk.toString('latin1', 0, length);

export function guardSockets(replayer: Replayer): void {
  const { policy } = replayer;
  const connected = new WeakSet<Socket>();

  wrapMethod(Socket.prototype, 'connect', (socket, args, connect) => {
    const address = addressOf(args);
    if (address !== null) connected.add(socket);
    if (address === null || mayPass(policy, address) || isProxy(address)) return connect(...args);
    const error = replayer.refuse(address);
    process.nextTick(() => socket.destroy(error));
    return Object.assign(socket, { connecting: true });
  });

  /** Gives the error for a write that begins a request which may not go out. */
  function check(chunks: (string | Buffer)[]): Error | undefined {
    const [, method, target] = REQUEST_LINE.exec(textOf(chunks[0] ?? '', MAX_LINE_BYTES)) ?? [];
    if (!method || !target) return undefined;
    if (method === 'CONNECT')
      return mayPass(policy, `tcp://${target}`) ? undefined : replayer.refuse(`tcp://${target}`);
    const [, head = '', body = ''] = /^(.*?)\r\n\r\n(.*)$/s.exec(chunks.map((chunk) => textOf(chunk)).join('')) ?? [];
    const url = urlOf(`http://${/\r\nhost: *(\S+)/i.exec(head)?.[1] ?? 'localhost'}`, target);
    if (isStored(policy, method, url, body))
      return replayer.refuse(url, /\r\nupgrade: *websocket/i.test(head) ? 'WebSocket' : 'request of an unknown client');
    return url === target && !mayPass(policy, url) ? replayer.refuse(url) : undefined;
  }

  // TLS sockets write here too, before they encrypt.
  wrapMethod(Socket.prototype, '_writeGeneric', (socket, args, write) => {
    const isTlsClient = Reflect.get(socket, '_tlsOptions')?.isServer === false;
    // Node calls this again once the socket is connected.
    if (socket.connecting || !(isTlsClient || connected.has(socket))) return write(...args);
    const [isMany, data, , callback] = args as [boolean, unknown, unknown, (error: Error) => void];
    const error = check(isMany ? (data as { chunk: Buffer }[]).map(({ chunk }) => chunk) : [data as Buffer]);
    return error ? callback(error) : write(...args);
  });
}
