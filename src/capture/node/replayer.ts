// Asks the command line what to do with a request. Its one session serves every process and thread.
import { connect, type Socket } from 'node:net';
import { isStored, mayPass, type TrafficPolicy } from '../../providers/traffic-policy.ts';
import { decoder, encode } from '../hook/frames.ts';
import type { Action, Answer } from '../hook/protocol.ts';
import { environmentMessage, type Link, linkTo } from './link.ts';
import { encodingOf, isStoredHead, type RequestHead, transportOf } from './requests.ts';

/** A refused request is not sent, and fails with `error`. */
export type Verdict = Action | { action: 'refuse'; error: Error };

const FORWARD: Verdict = { action: 'forward' };

const refusal = (why: string): Error =>
  Object.assign(new Error(`Crew Recorder replay: ${why}`), { code: 'ECONNREFUSED' });

export class Replayer {
  readonly policy: TrafficPolicy;
  readonly #address: string;
  readonly #notices: Link;
  readonly #waiting = new Map<number, (verdict: Verdict) => void>();
  #socket: Socket | undefined;
  #lastId = 0;

  constructor(address: string, policy: TrafficPolicy) {
    this.policy = policy;
    this.#address = address;
    this.#notices = linkTo(address);
  }

  /** The verdict on a request, where its head is enough. Otherwise `decide` needs the body. */
  decideEarly(head: RequestHead): Verdict | undefined {
    const [isSure, transport] = [isStoredHead(this.policy, head), transportOf(head)];
    // The socket guard checks where a tunnel leads.
    if (head.method === 'CONNECT') return FORWARD;
    if (isSure === false || (transport && !isSure)) return this.passOrRefuse(head.url);
    if (!transport) return undefined;
    return this.policy.live ? FORWARD : { action: 'refuse', error: this.refuse(head.url, transport) };
  }

  async decide(head: RequestHead, body: Buffer<ArrayBuffer>): Promise<Verdict> {
    const { method, url, headers } = head;
    if (!isStoredHead(this.policy, head) && !isStored(this.policy, method, url, body.toString()))
      return this.passOrRefuse(url);
    const id = ++this.#lastId;
    const ask = { type: 'ask', id, ...head, body: body.length > 0 ? body : null, encoding: encodingOf(headers) };
    this.#socket ??= this.#open();
    // The open socket keeps the process alive only while an answer is awaited.
    this.#socket.ref().write(encode(ask));
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  /** For a request that is not stored. */
  passOrRefuse(url: string): Verdict {
    return mayPass(this.policy, url) ? FORWARD : { action: 'refuse', error: this.refuse(url) };
  }

  /** Reports a refusal, and gives the error for the program. */
  refuse(url: string, transport?: string): Error {
    this.#notices.sendNow({ type: 'notice', what: 'refused', url, transport });
    const host = URL.canParse(url) ? new URL(url).hostname : 'this address';
    return refusal(
      isStored(this.policy, 'GET', url) || transport
        ? `this ${transport ?? 'connection'} to ${host} cannot be answered from a recording.`
        : `${host} is not in the recording. To let it pass, add --allow ${host}`,
    );
  }

  #open(): Socket {
    const socket = connect(this.#address).on('error', () => {});
    const take = decoder<Answer>((answer) => {
      this.#waiting.get(answer.id)?.(answer);
      this.#waiting.delete(answer.id);
      if (this.#waiting.size === 0) socket.unref();
    });
    socket.write(encode(environmentMessage()));
    return socket.on('data', take).on('close', () => {
      for (const resolve of this.#waiting.values()) resolve({ action: 'refuse', error: refusal('it has ended.') });
      this.#waiting.clear();
      this.#socket = undefined;
    });
  }
}
