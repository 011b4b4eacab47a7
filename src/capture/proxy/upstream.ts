// The provider's side of one of the program's connections.
import { Agent, type ClientRequest, request } from 'node:http';
import type { ClientHttp2Session } from 'node:http2';
import type { Socket } from 'node:net';
import type { Readable, Writable } from 'node:stream';
import type { HeaderList } from '../../masking/headers.ts';
import { proxyAuthorization } from './dialer.ts';
import type { ReplyHead, RequestHead } from './downstream.ts';
import { fromHttp2, headerIn, headerList, MAX_HEADER_BYTES, toHttp2, without } from './headers.ts';

export interface ReplyListener {
  head(head: ReplyHead, body: Readable): void;
  end(trailers: HeaderList): void;
  fail(error: unknown): void;
}

/** Each of the program's connections has its own to the provider, which is reused and closed just as that one is. */
export interface Upstream {
  /** Gives the request's body to write. Destroying it hangs up. There is no time limit, and no redirect is followed. */
  send(head: RequestHead, listener: ReplyListener): Promise<Writable>;
  close(): void;
}

export type Connect = () => Promise<Socket>;

export class Http1Upstream implements Upstream {
  readonly #agent = new Agent({ keepAlive: true });
  readonly #forwarding: { origin: string; parent: URL } | undefined;

  /** With `forwarding`, the connection leads to a parent proxy, which is asked for whole addresses. */
  constructor(connect: Connect, forwarding?: { origin: string; parent: URL }) {
    this.#forwarding = forwarding;
    Object.assign(this.#agent, {
      createConnection(_options: unknown, done: (error: unknown, socket?: Socket) => void) {
        connect().then((socket) => done(null, socket.resume()), done);
      },
    });
  }

  request({ method, path, headers }: RequestHead): ClientRequest {
    const { origin = '', parent } = this.#forwarding ?? {};
    const options = { method, path: origin + path, setHost: false, maxHeaderSize: MAX_HEADER_BYTES };
    const sent = request({ ...options, agent: this.#agent });
    // Node adds none of these once it is removed, so only the program's own go out.
    for (const name of ['connection', 'content-length', 'transfer-encoding']) sent.removeHeader(name);
    const onward = parent ? [...headers, ...proxyAuthorization(parent)] : without(headers, /^proxy-connection$/);
    for (const [name, value] of onward) sent.appendHeader(name, value);
    return sent;
  }

  async send(head: RequestHead, listener: ReplyListener): Promise<Writable> {
    // Java offers HTTP/2 as an upgrade on ordinary calls. We could not read what followed, so the offer is not passed on.
    const offersUpgrade = headerIn(head.headers, 'upgrade') !== '';
    const headers = offersUpgrade ? without(head.headers, /^(connection|upgrade|http2-settings)$/) : head.headers;
    const sent = this.request({ ...head, headers });
    let isAnswered = false;
    // Once there is a reply, it alone tells whether it came whole.
    sent.on('error', (error) => isAnswered || listener.fail(error));
    return sent.once('response', (reply) => {
      isAnswered = true;
      reply.on('error', listener.fail).once('end', () => listener.end(headerList(reply.rawTrailers)));
      const { statusCode: status = 0, statusMessage: statusText, rawHeaders } = reply;
      listener.head({ status, statusText, headers: headerList(rawHeaders) }, reply);
    });
  }

  close(): void {
    this.#agent.destroy();
  }
}

export class Http2Upstream implements Upstream {
  readonly #origin: URL;
  readonly #connect: Connect;
  #session: Promise<ClientHttp2Session> | undefined;

  constructor(origin: URL, connect: Connect) {
    this.#origin = origin;
    this.#connect = connect;
  }

  async send(head: RequestHead, listener: ReplyListener): Promise<Writable> {
    const { method, path, headers, pseudoHeaders, endsStream = false } = head;
    const { constants } = await import('node:http2');
    this.#session ??= this.#open();
    const pseudo = { ...pseudoHeaders, ':method': method, ':path': path, ':authority': headerIn(headers, 'host') };
    const session = await this.#session;
    const stream = session.request({ ...pseudo, ...toHttp2(without(headers, /^host$/)) }, { endStream: endsStream });
    let [isAnswered, trailers]: [boolean, HeaderList] = [false, []];
    stream.once('response', (received, flags) => {
      isAnswered = true;
      const endsStream = (flags & constants.NGHTTP2_FLAG_END_STREAM) !== 0;
      listener.head({ status: received[':status'] ?? 0, headers: fromHttp2(received), endsStream }, stream);
    });
    stream.once('trailers', (received) => {
      trailers = fromHttp2(received);
    });
    // Node also ends a stream whose connection was lost, and only its code tells.
    stream.once('end', () => isAnswered && !stream.rstCode && listener.end(trailers));
    return stream
      .on('error', listener.fail)
      .once('close', () => listener.fail(new Error('The connection was closed.')));
  }

  close(): void {
    this.#session?.then(
      (session) => session.destroy(),
      () => {},
    );
  }

  async #open(): Promise<ClientHttp2Session> {
    const forget = () => {
      this.#session = undefined;
    };
    try {
      const [{ connect }, socket] = await Promise.all([import('node:http2'), this.#connect()]);
      const session = connect(this.#origin, { createConnection: () => socket, settings: { enablePush: false } });
      // Each stream hears of an error itself. After a GOAWAY, the next request needs a new connection.
      const retire = () => session.off('goaway', retire).off('close', retire) && forget();
      return session
        .on('error', () => {})
        .on('goaway', retire)
        .on('close', retire);
    } catch (error) {
      forget();
      throw error;
    }
  }
}
