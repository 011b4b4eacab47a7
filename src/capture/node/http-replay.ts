// Replays node:http and node:https. A request is kept from its agent until the replay has decided on it, so that an
// answered one opens no connection.
import { ClientRequest, STATUS_CODES } from 'node:http';
import { Socket } from 'node:net';
import { headOf } from './http-head.ts';
import { wrapMethod } from './patch.ts';
import { play, type Receiver } from './play.ts';
import type { Replayer, Verdict } from './replayer.ts';
import { copyOfChunk, isStoredHead, mayBeJson } from './requests.ts';

const { AbortController } = globalThis;

/** Gives the request a socket that leads nowhere, from which Node reads the reply as from any other. */
function receiverFor(request: ClientRequest, timeout: number | undefined): Receiver {
  const over = new AbortController();
  const done = (...args: unknown[]) => (args.at(-1) as () => void)();
  const socket = Object.assign(new Socket(), { _read() {}, _write: done, _writev: done, _final: done });
  socket.on('error', () => {}).once('close', () => over.abort(null));
  socket.once('free', () => socket.destroy());
  if (timeout) socket.setTimeout(timeout);
  request.onSocket(socket);
  let hasBody = true;
  return {
    signal: over.signal,
    head(status, headers) {
      hasBody = request.method !== 'HEAD' && status !== 204 && status !== 304;
      const lines = [...headers, ...(hasBody ? [['transfer-encoding', 'chunked']] : [])].map((pair) => pair.join(': '));
      socket.push([`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}`, ...lines, '\r\n'].join('\r\n'), 'latin1');
    },
    data: (piece) =>
      hasBody &&
      socket.push(Buffer.concat([Buffer.from(`${piece.length.toString(16)}\r\n`), piece, Buffer.from('\r\n')])),
    end: () => hasBody && socket.push('0\r\n\r\n'),
    // Node listens to the socket from the next tick on.
    fail: (error) => process.nextTick(() => socket.destroy(error)),
  };
}

/** A request that waits for the replay's verdict, with what the program has written to it. */
interface Held {
  chunks: Buffer[];
  /** Set once the program has ended the request. */
  end?: (body?: Buffer) => void;
  write?: (chunk: Buffer) => void;
  release(verdict: Verdict): void;
}

function edit(request: ClientRequest, { url, body }: Verdict & { action: 'forward' }, held: Held): void {
  if (url !== undefined) request.path = request.path.startsWith('/') ? url.slice(new URL(url).origin.length) : url;
  const edited = copyOfChunk(body);
  if (!edited) return;
  held.chunks = [edited];
  request.removeHeader('content-encoding');
  if (request.hasHeader('content-length')) request.setHeader('content-length', edited.length);
}

export function replayHttp(replayer: Replayer): void {
  const heldRequests = new WeakMap<ClientRequest, Held>();

  function hold(request: ClientRequest, timeout: number | undefined, connect: () => void): Held {
    const held: Held = {
      chunks: [],
      release(verdict) {
        if (!heldRequests.delete(request)) return;
        if (verdict.action === 'forward') {
          edit(request, verdict, held);
          connect();
        } else void play(verdict, receiverFor(request, timeout));
        if (request.destroyed) return;
        // A body that was given to `end` alone is sent with its length, as it would have been.
        if (!held.write) return held.end?.(held.chunks[0]);
        for (const chunk of held.chunks) held.write(chunk);
        held.end?.();
      },
    };
    heldRequests.set(request, held);
    return held;
  }

  const decided = new WeakSet<ClientRequest>();
  const hookedAgents = new WeakSet<object>();
  function hookAgent(agent: { options?: { timeout?: number } }): void {
    hookedAgents.add(agent);
    wrapMethod(agent, 'addRequest', (_, [given, options, ...rest], addRequest) => {
      const request = given as ClientRequest;
      // One agent may hand a request on to another.
      if (decided.has(request)) return addRequest(request, options, ...rest);
      decided.add(request);
      const early = replayer.decideEarly(headOf(request));
      if (early?.action === 'forward') return addRequest(request, options, ...rest);
      // Proxy agents look for the protocol on the call stack, which a later call does not have.
      const connect = () => addRequest(request, { protocol: request.protocol, ...(options as object) }, ...rest);
      const held = hold(request, Reflect.get(request, 'timeout') ?? agent.options?.timeout, connect);
      if (early) held.release(early);
      else if (request.hasHeader('expect'))
        process.nextTick(() => request.emit('continue') && request.removeAllListeners('continue'));
      return undefined;
    });
  }

  const { prototype } = ClientRequest;
  // A request is given its agent just before it is added to it, whatever the agent's class.
  Object.defineProperty(prototype, 'agent', {
    configurable: true,
    set(value) {
      Object.defineProperty(this, 'agent', { value, configurable: true, enumerable: true, writable: true });
      if (typeof value?.addRequest === 'function' && !hookedAgents.has(value)) hookAgent(value);
    },
  });

  /** Lets go of a request that only its body could have shown to be a call, where that body is no JSON. */
  function releaseUnlessStored(request: ClientRequest, held: Held): void {
    const head = headOf(request);
    if (!isStoredHead(replayer.policy, head)) held.release(replayer.passOrRefuse(head.url));
  }

  wrapMethod(prototype, 'flushHeaders', (request, args, flushHeaders) => {
    const held = heldRequests.get(request);
    if (held && !/json/.test(String(request.getHeader('content-type')))) releaseUnlessStored(request, held);
    return heldRequests.has(request) ? undefined : flushHeaders(...args);
  });
  wrapMethod(prototype, 'write', (request, args, write) => {
    const held = heldRequests.get(request);
    const chunk = held && copyOfChunk(args[0], args[1]);
    if (!held || !chunk) return write(...args);
    held.write = write;
    if (held.chunks.push(chunk) === 1 && !mayBeJson(chunk)) releaseUnlessStored(request, held);
    const callback = args.at(-1);
    if (typeof callback === 'function') process.nextTick(callback);
    return true;
  });
  wrapMethod(prototype, 'end', (request, args, end) => {
    const held = heldRequests.get(request);
    if (!held) return end(...args);
    if (held.end) return request;
    const chunk = copyOfChunk(args[0], args[1]);
    if (chunk) held.chunks.push(chunk);
    held.end = (body) => end(body, undefined, typeof args.at(-1) === 'function' ? args.at(-1) : undefined);
    replayer
      .decide(headOf(request), Buffer.concat(held.chunks))
      .then(held.release)
      .catch((error) => request.destroy(error));
    return request;
  });
  wrapMethod(prototype, 'destroy', (request, args, destroy) => {
    const result = destroy(...args);
    // Node raises the error of a destroyed request only once it has a socket.
    if (heldRequests.delete(request)) request.onSocket(undefined as unknown as Socket);
    return result;
  });
}
