import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import type { HeaderList } from '../../core/redact/headers.ts';
import type { ProxiedCall } from './call.ts';
import { endToEnd, headerIn, headerList, without } from './headers.ts';
import type { Routes, Target } from './routes.ts';
import { askProvider } from './upstream.ts';

/** A failure to reach any of a host's addresses has no message of its own. */
const reasonOf = (error: unknown): string =>
  error instanceof AggregateError ? error.errors.map(reasonOf).join('; ') : String(error);

/** Brings one reply to the program, from the provider or from a recording. */
export class Relay {
  readonly #response: ServerResponse;
  readonly #call: ProxiedCall | undefined;

  constructor(response: ServerResponse, call: ProxiedCall | undefined) {
    this.#response = response;
    this.#call = call;
    response.sendDate = false;
  }

  /** `alreadyRead` is the start of the request's body, or all of it. */
  forward(request: IncomingMessage, alreadyRead: Buffer | undefined, target: Target, routes: Routes): void {
    const sent = askProvider(request, target, endToEnd(headerList(request.rawHeaders)));
    this.#response.once('close', () => sent.destroy());
    let isAnswered = false;
    // Once there is a reply, it alone tells whether it came whole.
    sent.on('error', (error) => isAnswered || this.fail(error));
    sent.once('response', (reply) => {
      isAnswered = true;
      const headers = endToEnd(headerList(reply.rawHeaders)).map(([name, value]): HeaderList[number] => {
        if (/^x-goog-upload-url$/i.test(name)) routes.expectUpload(target, value);
        return [name, /^location$/i.test(name) ? routes.redirect(target, value) : value];
      });
      if (/^30[78]$/.test(`${reply.statusCode}`) && routes.isOurs(headerIn(headers, 'location'))) this.#call?.drop();
      reply.once('end', () => this.#response.addTrailers(headerList(reply.rawTrailers)));
      this.#pass(reply.statusCode ?? 0, reply.statusMessage, headers, reply);
    });
    if (request.readableEnded) sent.end(alreadyRead);
    else {
      if (alreadyRead) sent.write(alreadyRead);
      request.pipe(sent);
    }
  }

  /** A recorded body is stored decoded and masked, so its old framing no longer holds. */
  serve({ status, statusText, headers, body }: Response): void {
    const chunks = Readable.from(body ?? []);
    this.#response.once('close', () => chunks.destroy());
    this.#pass(status, statusText || undefined, without(endToEnd([...headers]), /^content-(length|encoding)$/), chunks);
  }

  /** The program gets what had come and then a broken connection, never a reply of our making. */
  fail(error: unknown): void {
    this.#call?.end('failed', reasonOf(error));
    this.#response.req.socket.destroySoon();
  }

  #pass(status: number, statusText: string | undefined, headers: HeaderList, body: Readable): void {
    const response = this.#response;
    this.#call?.answered(status, headers);
    body.on('error', (error) => {
      // What waited for a slow reader had arrived all the same.
      body.removeAllListeners('data');
      for (let rest = body.read(); rest !== null; rest = body.read()) write(rest);
      this.fail(error);
    });
    const write = (chunk: Uint8Array) => {
      this.#call?.received(chunk);
      if (!response.write(chunk)) body.pause();
    };
    try {
      // This sends the headers at once. `flushHeaders` would too, but re-encodes their bytes as UTF-8.
      response.writeHead(status, statusText, headers.flat()).write(Buffer.alloc(0));
    } catch (error) {
      this.fail(error);
      return;
    }
    response.on('drain', () => body.resume());
    body.on('data', write).once('end', () => {
      response.end();
      this.#call?.end('done');
    });
  }
}
