import type { SeenRequest, TappedCall } from '../capture/call.ts';
import { bodyShowsModelCall, callsModel } from '../capture/model-calls.ts';
import type { Interceptor } from '../capture/wrap-fetch.ts';
import { keysInEnvironment } from '../core/redact/environment.ts';
import type { Link } from './link.ts';
import { NodeCall } from './node-call.ts';
import { watchOtherClients } from './other-clients.ts';

const { ReadableStream } = globalThis;

/** Node also sends a `Readable` or a generator. It can be read once, so the capture code must take it for a stream. */
function withWebBody(request: SeenRequest): SeenRequest {
  const body = request.init?.body;
  if (typeof body !== 'object' || !body || !(Symbol.asyncIterator in body)) return request;
  return Object.create(request, { init: { value: { ...request.init, body: new ReadableStream() } } });
}

/** Follows this thread's calls to models. Of other traffic it tells only that there was some. */
export function tapCalls(link: Link): Interceptor {
  const inFlight = new Set<TappedCall>();
  let hasToldKeys = false;
  process.on('exit', () => {
    for (const call of inFlight) call.interrupt();
  });
  watchOtherClients(link, () => inFlight.size > 0);

  function report(call: NodeCall): void {
    // By its first call, a program has loaded its .env file.
    if (!hasToldKeys) link.mention({ type: 'keys', keys: keysInEnvironment(process.env) });
    hasToldKeys = true;
    call.report();
  }

  function pass(call?: NodeCall): undefined {
    call?.tapped.drop();
    link.tell({ type: 'seen', what: 'other-fetch' });
  }

  return (given, send) => {
    const request = withWebBody(given);
    const isCall = callsModel(request);
    if (isCall === false) return pass();
    const call = new NodeCall(request, link);
    const { tapped } = call;
    if (isCall) report(call);
    else
      bodyShowsModelCall(request, tapped).then(
        (shows) => (shows ? report(call) : pass(call)),
        () => pass(call),
      );
    inFlight.add(tapped);
    void tapped.ended.then(() => inFlight.delete(tapped));
    return call.follow(send());
  };
}
