import { STATUS_CODES } from 'node:http';
import { PassThrough, type Readable } from 'node:stream';
import { play, type Receiver } from './play.ts';
import type { Replayer, Verdict } from './replayer.ts';
import { copyOfChunk, headerOf, isStoredHead, type RequestHead } from './requests.ts';
import type { Dispatch, DispatchOptions, Handler } from './undici-types.ts';

const { AbortController } = globalThis;

interface ReadBody {
  bytes: Buffer<ArrayBuffer>;
  /** The content type that undici would have added. */
  type?: string | undefined;
}

/** Reads a body of any kind that undici takes. */
async function readBody(body: unknown): Promise<ReadBody> {
  if (Object.prototype.toString.call(body) === '[object FormData]') {
    // The form may be of another copy of undici.
    const form = new FormData();
    for (const [name, value] of body as FormData) form.append(name, value);
    const encoded = new Response(form);
    return { bytes: Buffer.from(await encoded.arrayBuffer()), type: encoded.headers.get('content-type') ?? undefined };
  }
  if (body instanceof Blob) return { bytes: Buffer.from(await body.arrayBuffer()), type: body.type || undefined };
  const whole = copyOfChunk(body ?? '');
  if (whole) return { bytes: whole as Buffer<ArrayBuffer> };
  const source = body as Readable;
  const isOldStream = 'pipe' in source && !(Symbol.asyncIterator in (source as object));
  const chunks: Buffer[] = [];
  for await (const chunk of isOldStream ? source.pipe(new PassThrough()) : source)
    chunks.push(copyOfChunk(chunk) ?? Buffer.alloc(0));
  return { bytes: Buffer.concat(chunks) };
}

/** Starts the request at the handler, in the way of the handler's version of undici. */
function receiverFor(handler: Handler): Receiver {
  const isOld = !handler.onRequestStart;
  const over = new AbortController();
  const ignore = () => {};
  function fail(error: unknown): void {
    if (over.signal.aborted) return;
    over.abort(null);
    if (isOld) handler.onError?.(error);
    else handler.onResponseError?.(controller, error);
  }
  function abort(reason: unknown = new DOMException('This operation was aborted', 'AbortError')): void {
    Object.assign(controller, { aborted: true, reason });
    fail(reason);
  }
  const controller = {
    abort,
    pause: ignore,
    resume: ignore,
    paused: false,
    aborted: false,
    rawHeaders: [] as Buffer[],
  };
  if (isOld) handler.onConnect?.(abort);
  else handler.onRequestStart?.(controller, {});
  return {
    signal: over.signal,
    fail,
    head(status, headers) {
      const text = STATUS_CODES[status] ?? '';
      controller.rawHeaders = headers.flat().map((part) => Buffer.from(part, 'latin1'));
      handler.onResponseStarted?.();
      if (isOld) handler.onHeaders?.(status, controller.rawHeaders, ignore, text);
      else handler.onResponseStart?.(controller, status, Object.fromEntries(headers), text);
    },
    data: (piece) => (isOld ? handler.onData?.(piece) : handler.onResponseData?.(controller, piece)),
    end() {
      over.abort(null);
      if (isOld) handler.onComplete?.([]);
      else handler.onResponseEnd?.(controller, {});
    },
  };
}

/** The request to send in place of one whose body has been read. */
function forwarded(
  options: DispatchOptions,
  head: RequestHead,
  read: Buffer,
  verdict: Verdict & { action: 'forward' },
) {
  const url = verdict.url === undefined ? undefined : new URL(verdict.url);
  const path = url && (options.path.startsWith('/') ? url.pathname + url.search : url.href);
  const edited = copyOfChunk(verdict.body);
  const headers = edited
    ? head.headers.filter(([name]) => !/^content-(length|encoding)$/.test(name)).flat()
    : options.headers;
  // A form or a Blob can be read again, and undici then adds its content type itself.
  const isSpent =
    Symbol.asyncIterator in Object(options.body) || 'pipe' in Object(options.body) || 'next' in Object(options.body);
  return {
    ...options,
    ...(path && { path, query: undefined }),
    headers,
    body: edited ?? (isSpent ? read : options.body),
  } as DispatchOptions;
}

export function replayDispatch(
  replayer: Replayer,
  head: RequestHead,
  options: DispatchOptions,
  handler: Handler,
  send: Dispatch,
): unknown {
  // A stream of unknown length and kind may not end before its reply begins.
  const mayNeverEnd = () =>
    !isStoredHead(replayer.policy, head) &&
    Symbol.asyncIterator in Object(options.body) &&
    !headerOf(head.headers, 'content-length') &&
    !headerOf(head.headers, 'content-type')?.includes('json');
  const early = replayer.decideEarly(head) ?? (mayNeverEnd() ? replayer.passOrRefuse(head.url) : undefined);
  if (early?.action === 'forward') return send(options, handler);

  let receiver: Receiver | undefined;
  async function answer(): Promise<unknown> {
    const { bytes, type } = await readBody(early ? null : options.body);
    if (type && !headerOf(head.headers, 'content-type')) head.headers.push(['content-type', type]);
    const verdict = early ?? (await replayer.decide(head, bytes));
    if (verdict.action === 'forward') return send(forwarded(options, head, bytes, verdict), handler);
    receiver = receiverFor(handler);
    if (bytes.length > 0) handler.onBodySent?.(bytes);
    handler.onRequestSent?.();
    return play(verdict, receiver);
  }
  answer().catch((error) => (receiver ?? receiverFor(handler)).fail(error));
  return true;
}
