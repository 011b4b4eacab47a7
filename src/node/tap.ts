import { type SeenRequest, TappedCall } from '../capture/call.ts';
import type { CallListener } from '../capture/events.ts';
import { bodyShowsModelCall, callsModel } from '../capture/model-calls.ts';
import type { Interceptor } from '../capture/wrap-fetch.ts';
import type { Tell } from './link.ts';

/** Follows this thread's calls to models. Of other traffic it tells only that there was some. */
export function tapCalls(tell: Tell): Interceptor {
  const inFlight = new Set<TappedCall>();
  process.on('exit', () => {
    for (const call of inFlight) call.interrupt();
  });
  const listener: CallListener = {
    start: tell,
    update: (event) => tell(typeof event === 'function' ? event() : event),
  };

  return (request: SeenRequest, send) => {
    const isCall = callsModel(request);
    if (isCall === false) return void tell({ type: 'seen', what: 'other-fetch' });
    const call = new TappedCall(request);
    if (isCall) call.report(listener);
    else void bodyShowsModelCall(request, call).then((is) => (is ? call.report(listener) : call.drop()));
    inFlight.add(call);
    void call.ended.then(() => inFlight.delete(call));
    return call.follow(send());
  };
}
