import { MAX_BODY_BYTES } from '../../util/limits.ts';
import type { RecordedCall } from './recorded-call.ts';
import { copyOfChunk, headerList, headerOf, type RequestHead } from './requests.ts';
import type { DispatchOptions, Handler } from './undici-types.ts';

const isGenerator = (body: unknown): body is AsyncGenerator =>
  Object.prototype.toString.call(body) === '[object AsyncGenerator]';

/**
 * fetch gives undici a generator, which yields nothing once the call has failed. One of known length is read at once,
 * so that a call which never connects still has its request. Gives the body to send in its place.
 */
function readAhead(body: AsyncGenerator, call: RecordedCall): AsyncGenerator {
  const reading = (async () => {
    const chunks: unknown[] = [];
    for await (const chunk of body) {
      chunks.push(chunk);
      call.requestData(copyOfChunk(chunk));
    }
    call.requestEnd();
    return chunks;
  })();
  reading.catch(() => {});
  return (async function* () {
    yield* await reading;
  })();
}

/** Gives the request to dispatch, with a handler that tells `call` of each event before the program's own hears of it. */
export function followDispatch(
  call: RecordedCall,
  head: RequestHead,
  options: DispatchOptions,
  handler: Handler,
): [DispatchOptions, Handler] {
  let isAborted = false;
  let { body } = options;
  const whole = copyOfChunk(body ?? '');
  if (whole) {
    call.requestData(whole);
    call.requestEnd();
  } else if (isGenerator(body) && Number(headerOf(head.headers, 'content-length')) <= MAX_BODY_BYTES)
    body = readAhead(body, call);
  const isRead = whole || body !== options.body;

  const observers: Record<string, (args: unknown[]) => unknown> = {
    onBodySent: ([chunk]) => isRead || call.requestData(copyOfChunk(chunk)),
    onRequestSent: () => call.requestEnd(),
    onConnect(args) {
      const abort = args[0] as (reason: unknown) => void;
      args[0] = (reason: unknown) => {
        isAborted = true;
        abort(reason);
      };
    },
    onHeaders: ([status, headers]) => call.response(status as number, headerList(headers as object)),
    onData: ([chunk]) => call.responseData(copyOfChunk(chunk)),
    onComplete: () => call.end(),
    onError: ([error]) => call.fail(error, isAborted),
    onResponseStart: ([, status, headers]) => call.response(status as number, headerList(headers as object)),
    onResponseData: ([, chunk]) => call.responseData(copyOfChunk(chunk)),
    onResponseEnd: () => call.end(),
    onResponseError: ([controller, error]) => call.fail(error, Object(controller).aborted === true),
  };

  const following = new Proxy(handler, {
    get(_, name: string) {
      const own = handler[name];
      const observe = Object.hasOwn(observers, name) ? observers[name] : undefined;
      // undici tells the two kinds of handler apart by their methods, so only those that both have may be added.
      if (typeof own !== 'function' && name !== 'onBodySent' && name !== 'onRequestSent') return own;
      return (...args: unknown[]) => {
        observe?.(args);
        return own?.apply(handler, args);
      };
    },
  });
  return [{ ...options, body }, following];
}
