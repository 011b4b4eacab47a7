import type { Readable, Writable } from 'node:stream';
import type { Failure, Reply } from '../../replay/recorded-reply.ts';
import { bytesOf } from '../../util/bytes.ts';
import type { ProxiedCall } from './call.ts';
import type { Downstream, ReplyHead, RequestHead } from './downstream.ts';
import { CONNECTION_HEADERS, PACKING_HEADERS, without } from './headers.ts';
import type { Upstream } from './upstream.ts';

/** A failure to reach any of a host's addresses has no message of its own. */
const reasonOf = (error: unknown): string =>
  error instanceof AggregateError ? error.errors.map(reasonOf).join('; ') : String(error);

/** Brings one reply to the program, from the provider or from a recording. */
export class Relay {
  readonly #program: Downstream;
  readonly #call: ProxiedCall | undefined;
  #body: Readable | undefined;
  #hasEnded = false;

  constructor(program: Downstream, call: ProxiedCall | undefined) {
    this.#program = program;
    this.#call = call;
    program.reply.once('close', () => {
      this.#hasEnded = true;
      call?.end('stopped');
    });
  }

  /** Sends the request on. `writeBody` is given the place for its body. */
  async forward(upstream: Upstream, head: RequestHead, writeBody: (sent: Writable) => void): Promise<void> {
    const { reply } = this.#program;
    const sending = upstream.send(head, {
      head: (replyHead, body) => {
        this.#body = body;
        if (!this.#writeHead(replyHead)) return;
        reply.on('drain', () => body.resume());
        body.on('data', (chunk) => this.#write(chunk) || body.pause());
      },
      end: (trailers) => this.#end(() => this.#program.end(trailers)),
      fail: (error) => this.#fail(error),
    });
    const sent = await sending.catch((error) => this.#fail(error));
    if (!sent || this.#hasEnded) return void sent?.destroy();
    reply.once('close', () => sent.destroy());
    writeBody(sent);
  }

  serve(served: Reply | Failure): void {
    if (served.kind === 'network-failure') this.#drop(served.error);
    else if (served.kind === 'timeout') {
      // The program's own timer must raise its own error, so nothing is sent.
      const timer = setTimeout(() => this.#drop(served.error), served.waitMs);
      this.#program.reply.once('close', () => clearTimeout(timer));
    } else {
      // A recorded body is stored decoded and masked, so its old packing no longer holds.
      const headers = without(Object.entries(served.headers), CONNECTION_HEADERS, PACKING_HEADERS, /^proxy-/);
      if (!this.#writeHead({ status: served.status, headers })) return;
      if (served.body.length > 0) this.#write(bytesOf(served.body));
      if (served.breaksOff) this.serve(served.breaksOff);
      else this.#end(() => this.#program.end());
    }
  }

  /** The program gets what had come and then a broken connection, never a reply of our making. */
  #fail(error: unknown): void {
    if (this.#hasEnded) return;
    // What waited for a slow reader had arrived all the same.
    const body = this.#body?.removeAllListeners('data');
    for (let rest = body?.read(); rest; rest = body?.read()) this.#write(rest);
    const drop = () => this.#drop(reasonOf(error));
    const request = this.#program.body;
    if (body || request.readableEnded || !this.#call) drop();
    // A connection can fail before the program has sent all of its request, which a replay needs whole.
    else request.unpipe().once('end', drop).resume();
  }

  #writeHead(head: ReplyHead): boolean {
    this.#call?.answered(head.status, head.headers);
    try {
      this.#program.writeHead(head);
    } catch (error) {
      this.#drop(reasonOf(error));
    }
    return !this.#hasEnded;
  }

  #write(chunk: Uint8Array): boolean {
    this.#call?.received(chunk);
    return this.#program.reply.write(chunk);
  }

  #drop(reason: string): void {
    this.#end(() => this.#program.drop(), reason);
  }

  #end(tellProgram: () => void, failure?: string): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    tellProgram();
    this.#call?.end(failure === undefined ? 'done' : 'failed', failure);
  }
}
