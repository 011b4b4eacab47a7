import type { RecordedCall } from './recorded-call.ts';
import { copyOfChunk, headerList, headerOf, type RequestHead } from './requests.ts';
import type { Handler } from './undici.ts';

const isGenerator = (body: unknown): body is AsyncGenerator =>
  Object.prototype.toString.call(body) === '[object AsyncGenerator]';

/** A handler that tells `call` of each event, and then gives it to the program's own handler. */
export function recordingHandler(handler: Handler, call: RecordedCall, head: RequestHead, body: unknown): Handler {
  let [isAborted, hasSent] = [false, false];
  const whole = copyOfChunk(body);
  call.requestData(whole);
  if (whole || !body) call.requestEnd();

  async function fail(error: unknown, byProgram: boolean): Promise<void> {
    // Where no connection was made, nothing has read the body that fetch holds.
    if (!hasSent && isGenerator(body) && headerOf(head.headers, 'content-length')) {
      for await (const chunk of body) call.requestData(copyOfChunk(chunk));
      call.requestEnd();
    }
    call.fail(error, byProgram);
  }

  const observers: Record<string, (args: unknown[]) => unknown> = {
    onBodySent([chunk]) {
      hasSent = true;
      if (!whole) call.requestData(copyOfChunk(chunk));
    },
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
    onError: ([error]) => fail(error, isAborted).catch(() => call.fail(error, isAborted)),
    onResponseStart: ([, status, headers]) => call.response(status as number, headerList(headers as object)),
    onResponseData: ([, chunk]) => call.responseData(copyOfChunk(chunk)),
    onResponseEnd: () => call.end(),
    onResponseError([controller, error]) {
      const byProgram = (controller as { aborted?: boolean } | null)?.aborted === true;
      fail(error, byProgram).catch(() => call.fail(error, byProgram));
    },
  };

  return new Proxy(handler, {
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
}
