import { STATUS_CODES } from 'node:http';
import { NO_BODY_STATUSES } from '../capture/bodies.ts';
import type { Served } from '../replay/served.ts';
import { piecesOf } from './pieces.ts';

const { Response, ReadableStream } = globalThis;

type Reply = Extract<Served, { kind: 'reply' }>;
type Signal = AbortSignal | null | undefined;

/** Gives one piece for each read. */
function streamOf({ body, headers, breaksOff }: Reply, signal: Signal): ReadableStream<Uint8Array> {
  const pieces = piecesOf(body, headers);
  let abort = () => {};
  const letGo = () => signal?.removeEventListener('abort', abort);
  return new ReadableStream(
    {
      start(controller) {
        abort = () => controller.error(signal?.reason);
        signal?.addEventListener('abort', abort, { once: true });
      },
      pull(controller) {
        const piece = pieces.next();
        if (!piece.done) return controller.enqueue(piece.value);
        letGo();
        if (breaksOff) controller.error(new TypeError('terminated'));
        else controller.close();
      },
      cancel: letGo,
    },
    { highWaterMark: 0 },
  );
}

/** A made Response has no address, and neither would its clones. */
function asFetched(response: Response, url: string): Response {
  const clone = () => asFetched(Response.prototype.clone.call(response), url);
  return Object.defineProperties(response, {
    url: { value: url, configurable: true },
    type: { value: 'basic', configurable: true },
    clone: { value: clone, configurable: true, writable: true },
  });
}

/** What fetch gave when the call was recorded. A failure is thrown. */
export function responseOf(served: Exclude<Served, { kind: 'refusal' }>, url: string, signal?: Signal): Response {
  if (served.kind !== 'reply')
    throw new TypeError('fetch failed', {
      cause: new Error('Crew Recorder replay: this call failed when it was recorded.'),
    });
  const { status, headers } = served;
  const body = NO_BODY_STATUSES.includes(status) ? null : streamOf(served, signal);
  return asFetched(
    new Response(body, { status, statusText: STATUS_CODES[status] ?? '', headers }),
    url.replace(/#.*/s, ''),
  );
}
