import { copyRequestBody, NO_BODY_STATUSES, textOfCopy } from '../../capture/browser/bodies.ts';
import type { SeenRequest } from '../../capture/browser/call.ts';
import type { Interceptor } from '../../capture/browser/wrap-fetch.ts';
import { later } from '../../capture/clock.ts';
import { isModelCall } from '../../providers/detect-model-call.ts';
import type { ReplayAnswer } from '../protocol/channel.ts';
import type { Link } from './link.ts';

type Send = () => Promise<Response>;

/** The browser's own `fetch`, saved before we wrap it. */
const { fetch } = window;

function wait(ms: number, signal: SeenRequest['signal']): Promise<void> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) reject(signal.reason);
    if (ms <= 0) return resolve();
    signal?.addEventListener('abort', () => reject(signal.reason), { once: true });
    later(resolve, ms);
  });
}

/** It reads a clone of the request's copy, because the recorder reads that copy too if the call goes live. */
const textOf = async ({ init, twin }: SeenRequest) =>
  textOfCopy(await copyRequestBody(init?.body, twin?.clone() ?? null));

function ask(link: Link, { url, method, init, twin, signal }: SeenRequest, body: string): Promise<ReplayAnswer> {
  signal?.throwIfAborted();
  return link.ask({ url, method, body, headers: [...new Headers(init?.headers ?? twin?.headers)] });
}

async function play(answer: ReplayAnswer, { signal }: SeenRequest): Promise<Response> {
  const failure = new TypeError('Failed to fetch');
  const [parts, ms] = ['parts' in answer ? answer.parts : [], 'ms' in answer ? answer.ms : 0];
  const began = performance.now();
  let sent = 0;
  // Each wait is measured from the start, so that late timers do not add up.
  const untilNext = () => wait(began + (ms * (sent + 1)) / (parts.length || 1) - performance.now(), signal);
  await untilNext();
  if (answer.kind !== 'reply') throw failure;
  const pull = async (stream: ReadableStreamDefaultController) => {
    const part = parts[sent];
    if (part === undefined) {
      if (answer.failsAfterMs === undefined) return stream.close();
      await wait(answer.failsAfterMs, signal);
      throw failure;
    }
    await untilNext();
    sent++;
    stream.enqueue(Uint8Array.from(atob(part), (character) => character.charCodeAt(0)));
  };
  const body = new ReadableStream({ pull }, { highWaterMark: 0 });
  return new Response(NO_BODY_STATUSES.includes(answer.status) ? null : body, answer);
}

/** The caller's request with another address and body. Its other options stay, however they were given. */
function withEdits({ init, twin, signal, method }: SeenRequest, url: string, body: string): SeenRequest {
  const get = (_: RequestInit, key: keyof RequestInit) =>
    (({ body, signal }) as RequestInit)[key] ?? init?.[key] ?? (twin as RequestInit | null)?.[key];
  return { url, method, signal, init: new Proxy({}, { get }), twin: null, isRequest: false };
}

/** Plays a recorded reply or sends the call, as the background decided. In a replay that goes live, both are recorded. */
function carryOut(link: Link, answer: ReplayAnswer, seen: SeenRequest, send: Send, record: Interceptor) {
  const edited = answer.kind === 'live' && answer.edited;
  const request = edited ? withEdits(seen, edited.url, edited.body) : seen;
  let reply: Promise<Response> | undefined;
  const once = () => {
    reply ??= edited ? fetch(request.url, request.init) : answer.kind === 'live' ? send() : play(answer, request);
    return reply;
  };
  return (link.mode === 'live' && record(request, once)) || once();
}

/** Answers one of an app's calls. A refusal is returned as text, for the app's hooks to format. */
export async function replayInApp(link: Link, request: SeenRequest, send: Send, record: Interceptor) {
  const answer = await ask(link, request, await textOf(request));
  return answer.kind === 'refusal' ? { refusal: answer.why } : carryOut(link, answer, request, send, record);
}

/** A replaying tab's POSTs are blocked, so the background must first allow one that does not call a model. */
export async function passOtherPost(link: Link, request: SeenRequest, send: Send): Promise<Response> {
  if (link.mode !== 'replay') return send();
  const answer = await link.ask({ url: request.url, method: request.method, body: '', headers: [], isOther: true });
  return answer.kind === 'live' ? send() : play(answer, request);
}

/** Answers an added site's POST if it is a model call. */
export async function replayOnSite(link: Link, request: SeenRequest, send: Send, record: Interceptor) {
  const body = await textOf(request);
  if (!isModelCall(request.method, request.url, body)) return passOtherPost(link, request, send);
  return carryOut(link, await ask(link, request, body), request, send, record);
}
