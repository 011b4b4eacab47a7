// Follows each request that a server takes in, so that a call can name the request that caused it.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { EventEmitter } from 'node:events';
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { syncBuiltinESMExports } from 'node:module';
import { Server } from 'node:net';
import workerThreads from 'node:worker_threads';
import { type CallOrigin, type IncomingRequest, ORIGIN_VARIABLE } from '../hook/protocol.ts';
import { followJobQueues, reachImportedQueues } from './job-queues.ts';
import type { Link } from './link.ts';
import { wrapMethod } from './patch.ts';

const current = new AsyncLocalStorage<IncomingRequest | undefined>();
let inherited: CallOrigin = {};
let isServer = false;

/** A worker that waits for messages may be given any request's work, whichever request started it. */
const takesJobs = () => (workerThreads.parentPort ?? process).listenerCount('message') > 0;

export function currentOrigin(): CallOrigin {
  const incoming =
    current.getStore() ?? (inherited.incoming && !isServer && !takesJobs() ? inherited.incoming : undefined);
  return incoming ? { incoming, inServer: true } : isServer || inherited.inServer ? { inServer: true } : {};
}

/** Hands the request on to a child process. */
export function originVariables(): Record<string, string> {
  const origin = currentOrigin();
  return origin.inServer ? { [ORIGIN_VARIABLE]: JSON.stringify(origin) } : {};
}

interface Arrival {
  method: unknown;
  target: unknown;
  /** The request is over when the first of these closes. */
  emitters: [EventEmitter, ...EventEmitter[]];
}

function arrivalOf([event, first, second]: unknown[]): Arrival | undefined {
  const { method, url, httpVersionMajor } = Object(first) as Partial<IncomingMessage>;
  // Node makes an HTTP/2 request out of a stream, which has been seen already.
  if (['request', 'checkContinue', 'upgrade'].includes(event as string) && httpVersionMajor === 1)
    return { method, target: url, emitters: [second as EventEmitter, first as EventEmitter] };
  const headers = Object(second) as IncomingHttpHeaders;
  if (event === 'stream' && headers[':method'])
    return { method: headers[':method'], target: headers[':path'], emitters: [first as EventEmitter] };
  return undefined;
}

function followServers(link: Link): void {
  // Threads share a process id, and a program may have seeded Math.random.
  const prefix = `${process.pid}.${workerThreads.threadId}.${performance.timeOrigin}`;
  let requests = 0;
  wrapMethod(Server.prototype, 'emit', (_, args, emit) => {
    const arrival = arrivalOf(args);
    if (!arrival) return emit(...args);
    if (!isServer) reachImportedQueues();
    isServer = true;
    const { method, target, emitters } = arrival;
    const [path] = String(target).split('?');
    const request = { id: `${prefix}.${++requests}`, label: `${method} ${path}`, hasEnded: false };
    // The events of a body come from the connection, which knows nothing of the request.
    for (const emitter of emitters)
      wrapMethod(emitter, 'emit', (_, event, original) => {
        if (event[0] === 'close' && emitter === emitters[0]) {
          request.hasEnded = true;
          link.sendBatched({ type: 'incoming-end', incomingId: request.id });
        }
        return current.run(request, original, ...event);
      });
    return current.run(request, emit, ...args);
  });
}

function followWorkers(): void {
  workerThreads.Worker = new Proxy(workerThreads.Worker, {
    construct(Worker, args, newTarget) {
      workerThreads.setEnvironmentData(ORIGIN_VARIABLE, currentOrigin());
      return Reflect.construct(Worker, args, newTarget);
    },
  });
  syncBuiltinESMExports();
}

export function followIncomingRequests(link: Link): void {
  const ofThread = workerThreads.getEnvironmentData(ORIGIN_VARIABLE) as CallOrigin | undefined;
  inherited = ofThread ?? JSON.parse(process.env[ORIGIN_VARIABLE] || '{}');
  followServers(link);
  followWorkers();
  followJobQueues((job) => {
    const request = current.getStore();
    return new Proxy(job, { apply: (...call) => current.run(request, () => Reflect.apply(...call)) });
  });
}
