// A bench's runner against a loopback provider that speaks any of the five APIs.
import { onTestFinished } from 'vitest';
import { APPS } from '../../src/apps/index.ts';
import { runBench } from '../../src/experiments/runner.ts';
import { senderTo } from '../../src/experiments/send.ts';
import { conversation } from './pipelines.js';
import { serve } from './server.js';

export const KEY = 'the-runner-key-9931';

/** The body of a reply, from a step as `conversation` takes it. */
export const replyBody = (api, step, model = 'answering-model') =>
  conversation(api, { user: '', model }, [step])[0].res;

export function refuse(response, status, error, headers = {}) {
  response.writeHead(status, headers);
  return JSON.stringify({ error: typeof error === 'string' ? { message: error } : error });
}

/** `answer` gets the request's text, its number from 1, and the response. Returning nothing leaves the call hanging. */
export async function provider(answer) {
  const server = await serve({ '/': (response, { body }) => answer(String(body), server.received.length, response) });
  onTestFinished(server.close);
  const send = senderTo({ baseUrl: server.url, key: KEY });
  const run = (bench, options) =>
    runBench(bench, {
      apps: APPS,
      send,
      stop: new AbortController().signal,
      save: async () => {},
      concurrency: 1,
      ...options,
    });
  return { ...server, send, run };
}

export const planAt = (baseUrl, more = {}) => ({
  model: 'asked-model',
  baseUrl,
  repeats: 3,
  passWhen: 'ok',
  prompts: [{ name: 'strict', text: 'Judge the draft.' }],
  cases: [
    { name: 'bad', trap: '', script: 'a bad draft', expect: 'fail' },
    { name: 'good', trap: '', script: 'a good draft', expect: 'pass' },
  ],
  ...more,
});

export const fairVerdict = (api, request) =>
  replyBody(api, { text: JSON.stringify({ ok: request.includes('a good draft') }) });
