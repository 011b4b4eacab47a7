import { describe, expect, test } from 'vitest';
import { APPS } from '../../../src/apps/index.ts';
import { storedBenches } from '../../../src/archive/benches.ts';
import { newBench } from '../../../src/experiments/bench.ts';
import { answerersOf, progressOf } from '../../../src/experiments/progress.ts';
import { benchFromJson } from '../../../src/experiments/read-bench.ts';
import { resultsOf, writeBench } from '../../../src/experiments/results.ts';
import { reviseBench } from '../../../src/experiments/revise.ts';
import { FatalSendError } from '../../../src/experiments/runner.ts';
import { deleteBench, putBench, updateBench } from '../../../src/store/benches.ts';
import { fairVerdict, KEY, planAt, provider, refuse, replyBody } from '../../support/experiments.js';
import { APIS } from '../../support/pipelines.js';
import { newStore } from '../../support/store.js';

const CHAT = 'openai-chat';
const AT_ONCE = { 'retry-after': '0' };

describe.each(APIS)('%s', (api) => {
  test('a 429 and a hang are tried again, and garbage is counted apart', async () => {
    const { url, run, send, received } = await provider((request, number, response) => {
      if (number === 1) return refuse(response, 429, 'Slow down', AT_ONCE);
      if (number === 2) return undefined;
      if (number === 4) return `<html>Bad gateway for ${KEY}</html>`;
      return number === 5 ? replyBody(api, { text: `No JSON, ${KEY}` }) : fairVerdict(api, request);
    });
    const waits = [];
    const { bench, halt } = await run(newBench(planAt(url, { api })), {
      // Only the call that hangs has a short limit, so a slow machine fails no other.
      send: (request, options) => send(request, received.length === 1 ? { ...options, timeoutMs: 500 } : options),
      onWait: (_, cause) => waits.push(cause.en),
    });
    expect([halt, received.length, waits]).toEqual([null, 8, ['The provider is busy.', 'Timed out after 0.5 s.']]);
    expect(resultsOf(bench).prompts).toMatchObject([
      { caught: { k: 2, n: 2 }, falseRejections: { k: 0, n: 2 }, unparsed: 1, failed: 1 },
    ]);
    expect(progressOf(bench)).toEqual({ answered: 5, failed: 1, open: 1, total: 6 });
    expect(bench.trials[0]).toMatchObject({ usage: { input: 100, output: 20 }, model: 'answering-model' });
    expect(writeBench(bench)).not.toContain(KEY);
  });

  test('a stop gives up a call that hangs, and a resume from the file sends only what is open', async () => {
    const stopper = new AbortController();
    const { url, run, received } = await provider((request, number) =>
      number === 3 ? stopper.abort() : fairVerdict(api, request),
    );
    const stopped = await run(newBench(planAt(url, { api })), { stop: stopper.signal, graceMs: 0 });
    expect([stopped.halt, progressOf(stopped.bench)]).toEqual([null, { answered: 2, failed: 0, open: 4, total: 6 }]);
    const { bench } = await run(benchFromJson(JSON.parse(writeBench(stopped.bench)), APPS));
    expect([bench.trials.slice(0, 2), received.length]).toEqual([stopped.bench.trials, 7]);
    expect(resultsOf(bench).prompts[0]).toMatchObject({ caught: { k: 3, n: 3 }, falseRejections: { k: 0, n: 3 } });
  });
});

test('a stop keeps the replies that are about to arrive, and does not wait for a sender that is deaf to it', async () => {
  const stopper = new AbortController();
  let asked = 0;
  async function send() {
    if (++asked === 1) return new Promise(() => {});
    stopper.abort();
    return { status: 200, headers: {}, body: fairVerdict(CHAT, '') };
  }
  const { run } = await provider(() => '');
  const { bench } = await run(newBench(planAt('')), { send, stop: stopper.signal, graceMs: 20, concurrency: 2 });
  expect([asked, bench.trials.length]).toEqual([2, 1]);
});

test.each([
  [400, 'API key not valid. Please pass a valid API key.', 1, 0],
  [400, 'Your credit balance is too low', 1, 0],
  [403, 'Forbidden', 1, 0],
  [307, 'redirects', 1, 0],
  [429, 'Limit of requests per day', 1, 0],
  [200, { code: 402, message: 'Insufficient credits' }, 1, 0],
  [400, 'gpt-typo is not a valid model ID', 6, 6],
])('every call getting %i %j ends the bench after %i, with the reason kept', async (status, error, calls, failed) => {
  const { url, run, received } = await provider((_request, _number, response) => refuse(response, status, error));
  const saved = [];
  const { bench, halt } = await run(newBench(planAt(url, { repeats: 12 })), { save: async (one) => saved.push(one) });
  expect(halt.en).toContain(error.message ?? error);
  expect([received.length, saved.at(-1).halt]).toEqual([calls, halt]);
  expect(progressOf(bench)).toEqual({ answered: 0, failed, open: 24, total: 24 });
  const working = await provider((request) => fairVerdict(CHAT, request));
  expect((await working.run(bench)).bench).not.toHaveProperty('halt');
});

test.each([
  [403, { code: 403, message: 'This model requires moderation. Your input was flagged for "violence".' }],
  [400, 'The input is too long'],
])('a %i for one input fails only its calls, on a resume too', async (status, error) => {
  const { url, run } = await provider((request, _, response) =>
    request.includes('a bad draft') ? refuse(response, status, error) : fairVerdict(CHAT, request),
  );
  const first = await run(newBench(planAt(url, { repeats: 8 })));
  for (const { bench, halt } of [first, await run(first.bench)])
    expect([halt, progressOf(bench)]).toEqual([null, { answered: 8, failed: 8, open: 8, total: 16 }]);
});

test.each([
  [CHAT, '{"error":{"code":429,"message":"Rate limited"}}'],
  ['anthropic', 'event: error\ndata: {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}\n\n'],
  ['gemini', '{"error":{"status":"RESOURCE_EXHAUSTED","message":"Please retry in 1ms"}}'],
])('an error of %s under status 200 is tried again', async (api, body) => {
  const { url, run } = await provider((request, number, response) => {
    response.setHeader('retry-after', '0');
    return number === 1 ? body : fairVerdict(api, request);
  });
  expect(progressOf((await run(newBench(planAt(url, { api })))).bench)).toMatchObject({ answered: 6, failed: 0 });
});

test('a sender that can send no more ends the bench with its own cause', async () => {
  const { run } = await provider(() => '');
  const send = () => Promise.reject(new FatalSendError('The tab was closed.', '分頁已關閉。'));
  expect(await run(newBench(planAt('')), { send })).toMatchObject({
    halt: { en: 'The tab was closed.' },
    bench: { trials: [] },
  });
});

test('the models and hosts are those that answered, across a resume elsewhere', async () => {
  const first = await provider((request, number, response) => {
    response.setHeader('x-lcm-upstream', 'groq:swapped-model');
    return number > 2 ? refuse(response, 401, 'No') : fairVerdict(CHAT, request);
  });
  const second = await provider((request) => fairVerdict(CHAT, request));
  const { bench: halted } = await first.run(newBench(planAt(first.url)));
  const { bench } = await second.run(reviseBench(halted, { baseUrl: second.url }));
  expect(answerersOf(bench)).toEqual({
    models: ['swapped-model', 'answering-model'],
    hosts: [first, second].map(({ port }) => `127.0.0.1:${port}`),
  });
});

test('a bench that is deleted while it runs ends, and stays deleted', async () => {
  const store = newStore();
  const { url, run, received } = await provider(async (request, number) => {
    if (number === 2) await deleteBench(store, bench.id);
    return fairVerdict(CHAT, request);
  });
  const bench = newBench(planAt(url));
  await putBench(store, bench);
  const { halt } = await run(bench, { save: (current) => updateBench(store, current) });
  expect([halt.en, received.length, (await storedBenches(store, APPS)).benches]).toEqual([
    'The bench was deleted.',
    2,
    [],
  ]);
});
