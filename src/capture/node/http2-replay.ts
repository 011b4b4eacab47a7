// In a replay, a program's HTTP/2 session has two ends: a server inside the process, which answers the stored requests,
// and the real one, which is connected only when a request may pass.
import { type ClientHttp2Session, createServer, type OutgoingHttpHeaders, type ServerHttp2Stream } from 'node:http2';
import { Duplex, PassThrough } from 'node:stream';
import { headOf, isOfUndici } from './http2-head.ts';
import { observeMethod, wrapMethod } from './patch.ts';
import { play } from './play.ts';
import type { Replayer, Verdict } from './replayer.ts';
import { copyOfChunk } from './requests.ts';

const { AbortController } = globalThis;

type Connect = (...args: unknown[]) => ClientHttp2Session;
type Request = ClientHttp2Session['request'];

function forward(
  stream: ServerHttp2Stream,
  given: OutgoingHttpHeaders,
  body: Buffer,
  verdict: Verdict & { action: 'forward' },
  request: Request,
): void {
  const [headers, edited] = [{ ...given }, copyOfChunk(verdict.body)];
  if (verdict.url !== undefined) headers[':path'] = verdict.url.slice(new URL(verdict.url).origin.length);
  if (edited) Object.assign(headers, { 'content-length': edited.length, 'content-encoding': undefined });
  const onward = request(headers, { endStream: false }).on('error', (error) => stream.destroy(error));
  stream.once('close', () => onward.close());
  onward.once('response', (reply) => {
    if (stream.destroyed) return;
    stream.respond(reply);
    onward.pipe(stream);
  });
  onward.end(edited ?? body);
}

/** A socket to a server inside this process. */
function answeringSocket(replayer: Replayer, origin: string, request: Request): Duplex {
  async function answer(stream: ServerHttp2Stream, headers: OutgoingHttpHeaders): Promise<unknown> {
    const over = new AbortController();
    stream.on('error', () => {}).once('close', () => over.abort(null));
    const chunks: Buffer[] = [];
    await new Promise((resolve) => stream.on('data', (chunk: Buffer) => chunks.push(chunk)).once('end', resolve));
    const body = Buffer.concat(chunks);
    const verdict = await replayer.decide(headOf(origin, headers), body);
    if (verdict.action === 'forward') return forward(stream, headers, body, verdict, request);
    return play(verdict, {
      signal: over.signal,
      head: (status, list) => stream.respond({ ...Object.fromEntries(list), ':status': status }),
      data: (piece) => stream.write(piece),
      end: () => stream.end(),
      fail: (error) => stream.destroy(error),
    });
  }
  const [up, down] = [new PassThrough(), new PassThrough()];
  const end = (readable: Duplex, writable: Duplex) => Duplex.from({ readable, writable }).on('error', () => {});
  createServer()
    .on('stream', (stream, headers) => answer(stream, headers).catch((error) => stream.destroy(error)))
    .emit('connection', end(up, down));
  return end(down, up);
}

export function replayedSession(
  replayer: Replayer,
  origin: string,
  args: unknown[],
  connect: Connect,
): ClientHttp2Session {
  const [authority, given] = args;
  const options: { createConnection?: unknown } = typeof given === 'object' && given ? given : {};
  const openReal = () => connect(authority, options);
  const openLocal = () => connect(authority, { createConnection: () => answeringSocket(replayer, origin, toReal) });

  // A program that brings its own socket has connected already.
  const isRealFirst = options.createConnection !== undefined;
  const toReal: Request = (...requestArgs) => (isRealFirst ? toFirst : toSecond)(...requestArgs);
  const toLocal: Request = (...requestArgs) => (isRealFirst ? toSecond : toFirst)(...requestArgs);
  const session = isRealFirst ? openReal() : openLocal();
  const toFirst = session.request.bind(session);
  let second: ClientHttp2Session | undefined;
  const toSecond: Request = (...requestArgs) => {
    second ??= (isRealFirst ? openLocal() : openReal()).on('error', (error) => session.destroy(error));
    return second.request(...requestArgs);
  };
  for (const name of ['ref', 'unref', 'close'] as const) observeMethod(session, name, () => second?.[name]());
  session.once('close', () => second?.close());
  const listener = args.at(-1);
  if (typeof listener === 'function') session.once('connect', listener as () => void);

  wrapMethod(session, 'request', (_, given) => {
    const requestArgs = given as Parameters<Request>;
    if (isOfUndici(session)) return toReal(...requestArgs);
    const early = replayer.decideEarly(headOf(origin, requestArgs[0]));
    if (early?.action === 'forward') return toReal(...requestArgs);
    const stream = toLocal(...requestArgs);
    if (early?.action === 'refuse') stream.destroy(early.error);
    return stream;
  });
  return session;
}
