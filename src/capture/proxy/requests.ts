// What becomes of each request that the proxy can read.
import type { IncomingMessage } from 'node:http';
import { PassThrough, type Readable } from 'node:stream';
import { isStored, isStoredAddress, mayPass } from '../../providers/traffic-policy.ts';
import type { Reply } from '../../replay/recorded-reply.ts';
import type { ReplayRequest } from '../../replay/session.ts';
import { bytesOf, textOf } from '../../util/bytes.ts';
import { ProxiedCall, type SentRequest } from './call.ts';
import { type Downstream, type RequestHead, requestHeadOf } from './downstream.ts';
import { CONNECTION_HEADERS, headerIn, PACKING_HEADERS, without } from './headers.ts';
import type { ProxyDecision, ProxyOptions, ProxyReplay } from './options.ts';
import { Relay } from './relay.ts';
import { WireCopy } from './stored-body.ts';
import type { Http1Upstream, Upstream } from './upstream.ts';
import { joinWebSocket, refuseWebSocket } from './websocket.ts';

const withoutBody = ({ method, path, headers }: RequestHead, origin: URL): SentRequest => ({
  method,
  url: origin.origin + path,
  headers: without(headers, CONNECTION_HEADERS),
  body: null,
  gap: null,
});

function withBody(head: RequestHead, origin: URL, copy: WireCopy): SentRequest {
  const stored = copy.isEmpty ? {} : copy.stored(headerIn(head.headers, 'content-encoding'));
  return { ...withoutBody(head, origin), ...stored };
}

/** Reads a body up to the limit of what is stored, and leaves the rest waiting. */
function readBody(body: Readable): Promise<WireCopy> {
  const copy = new WireCopy();
  return new Promise((resolve, reject) => {
    const add = (chunk: Buffer) => {
      copy.add(chunk);
      if (!copy.isCut) return;
      body.pause().off('data', add);
      resolve(copy);
    };
    body.on('data', add).on('error', reject);
    body.once('end', () => resolve(copy));
  });
}

function editedHead({ headers }: RequestHead, edited: ReplayRequest, length: number): RequestHead {
  const { pathname, search } = new URL(edited.url);
  return {
    method: edited.method,
    path: pathname + search,
    headers: [
      ['host', headerIn(headers, 'host')],
      ...without(edited.headers, CONNECTION_HEADERS, PACKING_HEADERS),
      ['content-length', String(length)],
    ],
  };
}

/** SDKs do not retry this status. */
const refusalOf = (url: string): Reply => ({
  kind: 'reply',
  status: 403,
  headers: { 'content-type': 'text/plain' },
  body: `Crew Recorder replay: this request to ${new URL(url).host} is not in the recording, so it was not sent.\n`,
  ms: 0,
});

export class Requests {
  /** How many have come. */
  count = 0;
  readonly #options: ProxyOptions;
  readonly #underWay = new Set<ProxiedCall>();

  constructor(options: ProxyOptions) {
    this.#options = options;
  }

  handle(program: Downstream, origin: URL, upstream: Upstream): void {
    this.count++;
    this.#handle(program, origin, upstream).catch(() => program.drop());
  }

  handleWebSocket(request: IncomingMessage, early: Buffer, origin: URL, upstream: Http1Upstream): void {
    this.count++;
    const head = requestHeadOf(request);
    const sent = withoutBody(head, origin);
    if (this.#passesUnstored(sent, 'WebSocket')) joinWebSocket(request.socket, early, upstream.request(head));
    else refuseWebSocket(request.socket, refusalOf(sent.url));
  }

  /** Ends the calls that are still under way. */
  interrupt(): void {
    for (const call of this.#underWay) call.end('interrupted');
  }

  async #handle(program: Downstream, origin: URL, upstream: Upstream): Promise<void> {
    const { policy, replay } = this.#options;
    const request = withoutBody(program.head, origin);
    // A gRPC request may stay open until its reply has begun, and ends in trailers, which a recording lacks.
    const isGrpc = /^application\/grpc($|\+)/.test(headerIn(program.head.headers, 'content-type'));
    if (!isGrpc && isStoredAddress(policy, request.method, request.url) !== false)
      return replay ? this.#replay(program, origin, upstream, replay) : this.#record(program, origin, upstream);
    const relay = new Relay(program, undefined);
    if (this.#passesUnstored(request, isGrpc ? 'gRPC' : undefined))
      return relay.forward(upstream, program.head, (sent) => program.body.pipe(sent));
    program.body.resume();
    relay.serve(refusalOf(request.url));
  }

  /** The request is passed on as it comes, and copied on the way. */
  async #record(program: Downstream, origin: URL, upstream: Upstream): Promise<void> {
    const { head, body } = program;
    const copy = new WireCopy();
    const call = this.#follow(program, () => {
      const request = withBody(head, origin, copy);
      if (this.#isStored(request)) return request;
      this.#options.note({ what: 'other', url: request.url });
      return null;
    });
    // A connection can fail before the request is whole, so the copy does not wait for one.
    const passing = new PassThrough();
    body.on('data', (chunk) => copy.add(chunk)).once('end', () => call?.start());
    body.pipe(passing);
    await new Relay(program, call).forward(upstream, head, (sent) => passing.pipe(sent));
  }

  async #replay(program: Downstream, origin: URL, upstream: Upstream, replay: ProxyReplay): Promise<void> {
    const { head, body, reply } = program;
    const copy = await readBody(body);
    const request = withBody(head, origin, copy);
    const isKept = this.#isStored(request);
    const decision = isKept ? await replay.decide(request) : this.#decideUnstored(request);
    if (reply.destroyed) return;
    const edited = decision.action === 'forward' ? decision.edited : undefined;
    const call = isKept ? this.#follow(program, () => ({ ...request, ...edited })) : undefined;
    call?.start();
    const relay = new Relay(program, call);
    // What is left of a request past the limit is needed only where it goes out as it is.
    if (decision.action === 'serve' || edited) body.resume();
    if (decision.action === 'serve') return relay.serve(decision.served);
    const bytes = edited ? bytesOf(edited.body ?? '') : copy.bytes();
    await relay.forward(upstream, edited ? editedHead(head, edited, bytes.length) : head, (sent) => {
      if (bytes.length > 0) sent.write(bytes);
      if (edited || body.readableEnded) sent.end();
      else body.pipe(sent);
    });
  }

  #isStored({ method, url, body }: SentRequest): boolean {
    const { policy } = this.#options;
    return isStoredAddress(policy, method, url) ?? isStored(policy, method, url, textOf(body));
  }

  #decideUnstored(request: SentRequest): ProxyDecision {
    return this.#passesUnstored(request) ? { action: 'forward' } : { action: 'serve', served: refusalOf(request.url) };
  }

  /** Reports a request that is not stored, and says whether it goes out. `transport` is one that we cannot store. */
  #passesUnstored({ method, url }: SentRequest, transport?: string): boolean {
    const { policy, replay, note } = this.#options;
    const isForModel = isStoredAddress(policy, method, url) === true;
    const passes = !replay || (isForModel ? policy.live : mayPass(policy, url));
    note({ what: passes ? (isForModel ? 'unrecorded' : 'other') : 'refused', url, transport });
    return passes;
  }

  #follow({ reply }: Downstream, storedRequest: () => SentRequest | null): ProxiedCall | undefined {
    const { listener } = this.#options;
    if (!listener) return undefined;
    const call = new ProxiedCall(listener, storedRequest);
    this.#underWay.add(call);
    reply.once('close', () => this.#underWay.delete(call));
    return call;
  }
}
