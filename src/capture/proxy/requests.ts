// What becomes of each request that the proxy can read.
import type { IncomingMessage } from 'node:http';
import { PassThrough, type Readable } from 'node:stream';
import { bytesOf } from '../../core/bytes.ts';
import type { ReplayRequest } from '../../replay/session.ts';
import { ProxiedCall, type SentRequest } from './call.ts';
import { type Downstream, type RequestHead, requestHeadOf } from './downstream.ts';
import { CONNECTION_HEADERS, headerIn, PACKING_HEADERS, without } from './headers.ts';
import type { ProxyOptions } from './options.ts';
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

export class Requests {
  /** How many have come. */
  count = 0;
  readonly #options: ProxyOptions;
  readonly #warn: (warning: string) => void;
  readonly #underWay = new Set<ProxiedCall>();

  constructor(options: ProxyOptions, warn: (warning: string) => void) {
    this.#options = options;
    this.#warn = warn;
  }

  handle(program: Downstream, origin: URL, upstream: Upstream): void {
    this.count++;
    const isGrpc = /^application\/grpc($|\+)/.test(headerIn(program.head.headers, 'content-type'));
    const handler = isGrpc ? this.#passGrpc : this.#options.replay ? this.#replay : this.#record;
    handler.call(this, program, origin, upstream).catch(() => program.drop());
  }

  async handleWebSocket(request: IncomingMessage, early: Buffer, origin: URL, upstream: Http1Upstream): Promise<void> {
    this.count++;
    const head = requestHeadOf(request);
    const decision = await this.#options.replay?.decide({ ...withoutBody(head, origin), duplex: 'WebSocket' });
    if (decision?.action === 'serve') return refuseWebSocket(request.socket, decision.served);
    this.#warn(`A WebSocket to ${origin.host} passed, and was not recorded.`);
    joinWebSocket(request.socket, early, upstream.request(head));
  }

  /** Ends the calls that are still under way. */
  interrupt(): void {
    for (const call of this.#underWay) call.end('interrupted');
  }

  /** The request is passed on as it comes, and copied on the way. */
  async #record(program: Downstream, origin: URL, upstream: Upstream): Promise<void> {
    const { head, body } = program;
    const copy = new WireCopy();
    const call = this.#follow(program, () => withBody(head, origin, copy));
    // A connection can fail before the request is whole, so the copy does not wait for one.
    const passing = new PassThrough();
    body.on('data', (chunk) => copy.add(chunk)).once('end', () => call?.start());
    body.pipe(passing);
    await new Relay(program, call).forward(upstream, head, (sent) => passing.pipe(sent));
  }

  async #replay(program: Downstream, origin: URL, upstream: Upstream): Promise<void> {
    const { head, body, reply } = program;
    const copy = await readBody(body);
    const request = withBody(head, origin, copy);
    const decision = await this.#options.replay?.decide(request);
    if (reply.destroyed) return;
    const edited = decision?.action === 'forward' ? decision.edited : undefined;
    const call = this.#follow(program, () => ({ ...request, ...edited }));
    call?.start();
    const relay = new Relay(program, call);
    // What is left of a request past the limit is needed only where it goes out as it is.
    if (decision?.action === 'serve' || edited) body.resume();
    if (decision?.action === 'serve') return relay.serve(decision.served);
    const bytes = edited ? bytesOf(edited.body ?? '') : copy.bytes();
    await relay.forward(upstream, edited ? editedHead(head, edited, bytes.length) : head, (sent) => {
      if (bytes.length > 0) sent.write(bytes);
      if (edited || body.readableEnded) sent.end();
      else body.pipe(sent);
    });
  }

  /** Its request may stay open until the reply has begun, so nothing waits for its body. */
  async #passGrpc(program: Downstream, origin: URL, upstream: Upstream): Promise<void> {
    const request = withoutBody(program.head, origin);
    const relay = new Relay(program, undefined);
    const decision = await this.#options.replay?.decide({ ...request, duplex: 'gRPC call' });
    if (decision?.action === 'serve') return relay.serve(decision.served);
    if (this.#options.isStored(request)) this.#warn(`A gRPC call to ${origin.host} passed, and was not recorded.`);
    await relay.forward(upstream, program.head, (sent) => program.body.pipe(sent));
  }

  #follow({ reply }: Downstream, request: () => SentRequest): ProxiedCall | undefined {
    const { listener, isStored } = this.#options;
    if (!listener) return undefined;
    const call = new ProxiedCall(listener, () => {
      const sent = request();
      return isStored(sent) ? sent : null;
    });
    this.#underWay.add(call);
    reply.once('close', () => this.#underWay.delete(call));
    return call;
  }
}
