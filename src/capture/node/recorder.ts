import { isStored, type TrafficPolicy } from '../../providers/traffic-policy.ts';
import { followAiSdkTools } from './ai-sdk.ts';
import { followIncomingRequests } from './incoming.ts';
import { type Link, linkTo } from './link.ts';
import { RecordedCall } from './recorded-call.ts';
import { isStoredHead, type RequestHead, transportOf } from './requests.ts';

/** Reports this thread's stored calls. Of other traffic it reports only the origin. */
export class Recorder {
  readonly #link: Link;
  readonly #policy: TrafficPolicy;
  readonly #inFlight = new Set<RecordedCall>();

  constructor(address: string, policy: TrafficPolicy, followsRequests = false) {
    this.#link = linkTo(address);
    this.#policy = policy;
    this.#link.sendNow({ type: 'hello', runtime: 'node' });
    if (followsRequests) followIncomingRequests(this.#link);
    followAiSdkTools((failure) => this.#link.sendBatched({ type: 'tool-failed', ...failure }));
    process.on('exit', () => {
      for (const call of this.#inFlight) call.interrupt();
      this.#link.flush();
    });
  }

  /** Gives the call to tell the request's events to, unless the request is surely not stored. */
  follow(head: RequestHead): RecordedCall | undefined {
    const { method, url } = head;
    if (method === 'CONNECT') return undefined;
    const [isSure, transport] = [isStoredHead(this.#policy, head), transportOf(head)];
    const skip = () => this.#link.sendBatched({ type: 'notice', what: 'other', url: new URL(url).origin });
    if (isSure && transport) this.#link.sendNow({ type: 'notice', what: 'unrecorded', url, transport });
    else if (isSure === false && URL.canParse(url)) skip();
    if (isSure === false || transport) return undefined;
    const call: RecordedCall = new RecordedCall(head, this.#link, {
      bodyDecides: isSure ? undefined : (text) => isStored(this.#policy, method, url, text),
      onSkip: skip,
      onOver: () => this.#inFlight.delete(call),
    });
    this.#inFlight.add(call);
    return call;
  }
}
