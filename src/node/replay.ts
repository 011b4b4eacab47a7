// Answers a process's model calls by asking the command line, whose one matcher serves every process and thread.
import { connect, type Socket } from 'node:net';
import { copyRequestBody, textOfCopy } from '../capture/bodies.ts';
import type { SeenRequest } from '../capture/call.ts';
import { callsModel } from '../capture/model-calls.ts';
import { wrapFetch } from '../capture/wrap-fetch.ts';
import { isModelCall } from '../providers/model-call.ts';
import { blockOtherClients } from './block.ts';
import { decoder, encode } from './frames.ts';
import type { Answer, Question, ReplaySetting } from './questions.ts';
import { responseOf } from './response.ts';

const { Headers } = globalThis;

const hasEnded = () => new TypeError('fetch failed', { cause: new Error('Crew Recorder replay: it has ended.') });

/** The line keeps the process alive only while an answer is awaited. */
function lineTo(address: string): (question: Omit<Question, 'id'>) => Promise<Answer | null> {
  const waiting = new Map<number, (answer: Answer | null) => void>();
  let socket: Socket | undefined;
  let lastId = 0;
  function open(): Socket {
    const opened = connect(address).on('error', () => {});
    const take = decoder<Answer>((answer) => {
      waiting.get(answer.id)?.(answer);
      waiting.delete(answer.id);
      if (waiting.size === 0) opened.unref();
    });
    return opened.on('data', take).on('close', () => {
      for (const give of waiting.values()) give(null);
      waiting.clear();
      socket = undefined;
    });
  }
  return (question) =>
    new Promise((resolve) => {
      socket ??= open();
      waiting.set(++lastId, resolve);
      socket.ref().write(encode({ ...question, id: lastId }));
    });
}

export function answering(original: typeof fetch, setting: string): typeof fetch {
  const { address, live }: ReplaySetting = JSON.parse(setting);
  const ask = lineTo(address);
  if (!live) blockOtherClients((url) => void ask({ url, headers: [], body: null, wasBlocked: true }));

  async function answer(request: SeenRequest, send: () => Promise<Response>, isSure: boolean): Promise<Response> {
    const { url, method, init, twin, signal } = request;
    signal?.throwIfAborted();
    const headers = [...new Headers(init?.headers ?? twin?.headers)];
    const copied = await copyRequestBody(init?.body, twin);
    if (!isSure && !isModelCall(method, url, textOfCopy(copied))) return send();
    const given = await ask({ url, headers, body: copied.body });
    signal?.throwIfAborted();
    if (!given) throw hasEnded();
    return given.kind === 'live' ? send() : responseOf(given, url, signal);
  }

  return wrapFetch(original, (request, send) => {
    const isCall = callsModel(request);
    return isCall === false ? undefined : answer(request, send, isCall === true);
  });
}
