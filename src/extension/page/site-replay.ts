import type { SeenRequest } from '../../capture/browser/call.ts';
import { callsModel } from '../../capture/browser/model-calls.ts';
import type { Interceptor } from '../../capture/browser/wrap-fetch.ts';
import { readMarker } from '../protocol/replay-marker.ts';
import type { Link } from './link.ts';
import { passOtherPost, replayOnSite } from './replayer.ts';

type Send = () => Promise<Response>;

/** Keeps the body of a call that is sent later. By then, the caller may have reused its options for another call. */
function withBodySnapshot(request: SeenRequest, send: Send): [SeenRequest, Send] {
  const { init } = request;
  const body = init?.body;
  if (!init || body == null) return [request, send];
  const sendAsItWas = () => {
    const latest = init.body;
    if (latest === body) return send();
    init.body = body;
    const sent = send();
    init.body = latest ?? null;
    return sent;
  };
  return [{ ...request, init: Object.create(init, { body: { value: body } }) }, sendAsItWas];
}

/** Puts replay in front of `record`. In a replay that goes live, `record` sees both replayed and live replies. */
export function withReplay(link: Link, record: Interceptor): Interceptor {
  const byMode: Interceptor = (request, send) => {
    if (link.mode === 'record') return record(request, send);
    return link.mode === 'off' ? undefined : replayOnSite(link, request, send, record);
  };
  return (seen, sendNow) => {
    // A frame waits to learn the mode even if there is no replay. Its synchronous calls cannot wait, so they skip that.
    const unsure = seen.isSync && window !== top ? null : link.unsure;
    if (link.mode === 'record' && !unsure) return record(seen, sendNow);
    const isOther = callsModel(seen) === false;
    // Other traffic is held only in a tab that is known to be replaying.
    if (isOther && (seen.isSync || (link.mode !== 'replay' && readMarker() === null))) return undefined;
    const [request, send] = withBodySnapshot(seen, sendNow);
    if (isOther) return Promise.resolve(unsure).then(() => passOtherPost(link, request, send));
    return unsure ? unsure.then(() => byMode(request, send) ?? send()) : byMode(request, send);
  };
}
