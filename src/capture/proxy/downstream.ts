// The program's side of one request, in HTTP/1.1 or HTTP/2.
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { IncomingHttpHeaders, ServerHttp2Stream } from 'node:http2';
import type { Readable, Writable } from 'node:stream';
import type { HeaderList } from '../../masking/headers.ts';
import { fromHttp2, headerList, toHttp2, without } from './headers.ts';

export interface RequestHead {
  method: string;
  /** With its query, as the program wrote it. */
  path: string;
  /** HTTP/2's `:authority` is here as `host`. */
  headers: HeaderList;
  /** HTTP/2's, in the order in which the program sent them. */
  pseudoHeaders?: Record<string, unknown>;
  /** In HTTP/2, the head can be the whole message. */
  endsStream?: boolean;
}

export interface ReplyHead {
  status: number;
  statusText?: string | undefined;
  headers: HeaderList;
  endsStream?: boolean;
}

export interface Downstream {
  head: RequestHead;
  body: Readable;
  /** Takes the reply's body. It closes when the reply has ended, or the program has hung up. */
  reply: Writable;
  writeHead(head: ReplyHead): void;
  end(trailers?: HeaderList): void;
  /** Breaks the reply off, after what was written. */
  drop(): void;
}

export const requestHeadOf = ({ method = 'GET', url = '/', rawHeaders }: IncomingMessage): RequestHead => ({
  method,
  path: url.replace(/^https?:\/\/[^/?]*\/?/i, '/'),
  headers: without(headerList(rawHeaders), /^proxy-authorization$/),
});

export function http1Downstream(request: IncomingMessage, response: ServerResponse): Downstream {
  // Node would add these two headers of its own.
  response.sendDate = false;
  response.removeHeader('connection');
  return {
    head: requestHeadOf(request),
    body: request,
    reply: response,
    writeHead({ status, statusText, headers }) {
      const understood = request.httpVersion === '1.0' ? without(headers, /^transfer-encoding$/) : headers;
      // This sends the headers at once. `flushHeaders` would too, but re-encodes their bytes as UTF-8.
      response.writeHead(status, statusText, understood.flat()).write(Buffer.alloc(0));
    },
    end(trailers = []) {
      response.addTrailers(trailers);
      response.end();
    },
    drop: () => request.socket.destroySoon(),
  };
}

export function http2Downstream(stream: ServerHttp2Stream, received: IncomingHttpHeaders): Downstream {
  const { ':method': method = 'GET', ':path': path = '/', ':authority': host = received.host ?? '' } = received;
  let trailers: HeaderList = [];
  // A reset shows as a close too, which is where it is dealt with.
  stream.on('error', () => {}).once('wantTrailers', () => stream.sendTrailers(toHttp2(trailers)));
  const reset = () => stream.destroy(new Error('The reply broke off.'));
  return {
    head: {
      method,
      path,
      headers: [['host', host], ...without(fromHttp2(received), /^host$/)],
      pseudoHeaders: Object.fromEntries(Object.entries(received).filter(([name]) => name.startsWith(':'))),
      endsStream: stream.endAfterHeaders,
    },
    body: stream,
    reply: stream,
    writeHead({ status, headers, endsStream = false }) {
      const options = { endStream: endsStream, waitForTrailers: !endsStream, sendDate: false };
      stream.respond({ ':status': status, ...toHttp2(headers) }, options);
    },
    end(given = []) {
      trailers = given;
      stream.end();
    },
    // A reset overtakes what still waits to be sent.
    drop: () => (stream.headersSent ? stream.write(Buffer.alloc(0), () => setImmediate(reset)) : reset()),
  };
}
