import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeRecording } from '../../src/index.ts';
import { cli, readJson, SITE_DATA, SITE_DIR, SITE_FILES, scratch } from '../support/files.js';
import { CASES, PROMPTS, scriptedJudge } from '../support/judge.js';
import { APIS, conversation, DINNER_PROMPTS, dinnerPipeline, pipelineRecording } from '../support/pipelines.js';
import { CRITIC_PROMPT, completion, fullRun } from '../support/runs.js';
import { serve } from '../support/server.js';
import { needs, SLOW } from '../support/tags.js';
import { hasTrip, TRIP_SDKS, tripRun } from '../support/trip.js';

const of = (k, n = 6) => ({ k, n });
const folder = (more) => scratch({ ...PROMPTS, 'cases.json': JSON.stringify(CASES), ...more });
const bench = (cwd, judge, flags, env) =>
  cli(
    [
      'bench',
      '--cases',
      'cases.json',
      '--prompt',
      ...Object.keys(PROMPTS),
      '--repeats',
      '6',
      '--base-url',
      `${judge.url}/v1`,
      '--model',
      'm',
      ...flags,
    ],
    { cwd, env },
  );
const rates = ({ prompts }) => prompts.map(({ caught, falseRejections }) => [caught, falseRejections]);
const AUTHORS_RATES = [
  [of(3), of(0)],
  [of(5), of(2)],
  [of(6), of(4)],
];

test('the author’s counts come out, all inconclusive, from interleaved calls, with the key kept out of the results', async () => {
  const [cwd, judge] = [folder(SITE_FILES), await scriptedJudge()];
  const result = await bench(cwd, judge, ['--json', '--out', 'bench.json', '--site', '.'], {
    CREW_RECORDER_API_KEY: 'the-bench-key',
  });
  expect(result).toMatchObject({ code: 0, err: expect.stringContaining('This makes 36 calls') });
  const results = JSON.parse(result.out);
  expect(rates(results)).toEqual(AUTHORS_RATES);
  expect(results.prompts[0]).toMatchObject({
    name: 'old',
    unparsed: 0,
    failed: 0,
    ruleBroken: 3,
    capBroken: 3,
    passRuleBroken: 0,
  });
  expect(results.comparisons[0]).toEqual({
    a: 'old',
    b: 'new',
    better: null,
    metric: 'caught',
    p: expect.closeTo(0.545, 3),
    conclusive: false,
    repeatsToSettle: 36,
  });
  expect(results.comparisons.map(({ conclusive }) => conclusive)).toEqual(Array(6).fill(false));
  expect(new Set(judge.received.slice(0, 4).map(({ body }) => JSON.parse(body).messages[0].content)).size).toBe(3);
  expect([judge.load.most, judge.received[0].headers.authorization, judge.received[0].headers.origin]).toEqual([
    2,
    'Bearer the-bench-key',
    undefined,
  ]);
  expect(readFileSync(path.join(cwd, 'bench.json'), 'utf8')).not.toContain('the-bench-key');

  const { runs, bench: published } = readJson(path.join(cwd, 'data/runs.json'));
  expect([runs, published.critic, Object.keys(published.cases[0]).join()]).toEqual([
    SITE_DATA.runs,
    PROMPTS['newer.txt'],
    'name,trap,script,raw,verdict,ms',
  ]);
  expect(readJson(path.join(cwd, 'record/critic-bench.json'))).toEqual(published);
  expect((await bench(cwd, judge, ['--out', 'bench.json'])).out).toContain(
    'old against new, bad scripts caught: p = 0.545, inconclusive: about 36 repeats',
  );
  expect(judge.received).toHaveLength(36);
});

test('it waits out 429s, retries time-outs, and counts garbage and failures apart', SLOW, async () => {
  const troubles = {
    1: (response) => response.writeHead(429).end('{"error":{"message":"Please try again in 0.6s"}}'),
    2: (response) => response.writeHead(429, { 'retry-after': '1' }).end(),
    3: () => null,
    4: () => completion({ content: '{"feedback": "fine"}' }),
    5: () => '<html>Sign in</html>',
    6: (response, { headers }) =>
      response.writeHead(400).end(JSON.stringify({ error: `bad ${headers.authorization.slice(7)}` })),
    7: (response) => response.destroy(),
  };
  const [cwd, judge] = [folder(), await scriptedJudge((number, ...rest) => troubles[number]?.(...rest))];
  const { code, out } = await bench(cwd, judge, ['--json', '--concurrency', '1', '--timeout', '1', '--out', 'b.json'], {
    CREW_RECORDER_API_KEY: 'the-bench-key',
  });
  expect(code).toBe(0);
  expect(JSON.parse(out).prompts.map(({ caught, unparsed, failed }) => [caught.n, unparsed, failed])).toEqual([
    [5, 1, 0],
    [5, 0, 1],
    [5, 0, 1],
  ]);
  const [first, second, third] = judge.received.map(({ at }) => at);
  expect([second - first >= 600, third - second >= 1000]).toEqual([true, true]);
  expect(readFileSync(path.join(cwd, 'b.json'), 'utf8')).toContain('400: bad [key]');
});

test('a daily allowance stops it with what it has, and the same command carries on', async () => {
  let isSpent = true;
  const judge = await scriptedJudge((number, response) =>
    isSpent && number > 10 ? response.writeHead(429).end('{"error":"今天的額度用完了"}') : undefined,
  );
  const cwd = folder();
  expect(await bench(cwd, judge, ['--out', 'b.json'])).toMatchObject({
    code: 1,
    err: expect.stringMatching(/allowance is spent.*10 of 36/),
  });
  expect(judge.received.length).toBeLessThanOrEqual(12);
  isSpent = false;
  const resumed = await bench(cwd, judge, ['--out', 'b.json', '--json']);
  expect([resumed.err, rates(JSON.parse(resumed.out))]).toEqual([
    expect.stringContaining('makes 26 calls'),
    AUTHORS_RATES,
  ]);
  expect(await bench(cwd, judge, ['--out', 'b.json', '--model', 'other'])).toMatchObject({
    code: 1,
    err: expect.stringContaining('other prompts, cases or model'),
  });
});

test('a refused key stops it at once', async () => {
  const judge = await scriptedJudge((_, response) => response.writeHead(401).end('{"error":"no"}'));
  expect(await bench(folder(), judge, [])).toMatchObject({
    code: 1,
    err: expect.stringContaining('refused the call (401: no)'),
  });
  expect(judge.received).toHaveLength(2);
});

test('a recording gives its critic’s prompt as it was sent', async () => {
  const judge = await scriptedJudge();
  await bench(folder({ 'run.json': JSON.stringify(fullRun()) }), judge, ['--prompt', 'run.json', '--repeats', '1']);
  expect(judge.received.map(({ body }) => JSON.parse(body).messages[0].content)).toContain(CRITIC_PROMPT);
});

async function provider(answer) {
  const server = await serve({ '/': (_, request) => answer(request) });
  onTestFinished(server.close);
  return server;
}
const passes = (out) => JSON.parse(out).prompts.map(({ cases }) => cases.map(({ passed }) => passed));
const benchAt = (server, cwd, ...flags) =>
  cli(['bench', '--base-url', server.url, '--repeats', '2', '--json', ...flags], { cwd });
const verdictIn = (api, verdict) => conversation(api, { user: '' }, [{ text: JSON.stringify({ verdict }) }])[0].res;

test.each(APIS)('a judge in %s is benched from its recording, with its settings and its own inputs', async (api) => {
  const exchanges = dinnerPipeline(api).map((one) => ({ ...one, req: one.req.replace('{', '{"seed":7,') }));
  const cwd = folder({ 'run.json': writeRecording(pipelineRecording(exchanges)), 'kind.txt': 'Be kind.' });
  const server = await provider(({ body }) => verdictIn(api, /risotto|Be kind/.test(body) ? 'accept' : 'revise'));
  const flags = ['--prompt', 'run.json', 'kind.txt', '--cases', 'run.json', '--role', 'judge'];
  const { out, err } = await benchAt(server, cwd, ...flags, '--pass-when', 'verdict=accept');
  expect(passes(out)).toEqual([
    [of(0, 2), of(2, 2)],
    [of(2, 2), of(2, 2)],
  ]);
  expect(err).toContain('No case says whether it should pass or fail');
  const sent = server.received.map(({ body }) => String(body));
  expect(sent).toEqual(expect.arrayContaining([exchanges[8].req, exchanges[12].req]));
  expect(sent.filter((body) => JSON.parse(body).seed !== 7)).toEqual([]);
});

test('--api picks the wire format, and a verdict of another shape is met with a hint', async () => {
  const server = await provider(() => verdictIn('ollama', 'accept'));
  const flags = ['--prompt', 'old.txt', '--cases', 'cases.json', '--model', 'm', '--api', 'ollama'];
  expect(await benchAt(server, folder(), ...flags)).toMatchObject({
    code: 0,
    err: expect.stringContaining('--pass-when'),
  });
  expect(server.received[0].url).toBe('/api/chat');
});

test('a role that fits none or several is answered with the roles that there are', SLOW, async () => {
  const server = await provider(() => verdictIn('openai-responses', 'accept'));
  const cwd = folder({ 'run.json': writeRecording(pipelineRecording(dinnerPipeline())) });
  const flags = ['--prompt', 'run.json', '--cases', 'cases.json'];
  for (const role of [[], ['--role', 'chef'], ['--role', 'kitchen crew']])
    expect(await benchAt(server, cwd, ...flags, ...role)).toMatchObject({
      code: 1,
      err: expect.stringMatching(/judge.*: call 8, 12/i),
    });
  await benchAt(server, cwd, ...flags, '--pass-when', 'verdict=accept');
  expect(server.received.map(({ body }) => JSON.parse(body).instructions)).toEqual(Array(4).fill(DINNER_PROMPTS.judge));
});

test('a mistyped model and too many repeats can be mended under the same --out', SLOW, async () => {
  const judge = await scriptedJudge((_, response, { body }) =>
    JSON.parse(body).model === 'typo' ? response.writeHead(404).end('{"error":"no such model"}') : undefined,
  );
  const cwd = folder();
  expect(await bench(cwd, judge, ['--out', 'b.json', '--model', 'typo', '--repeats', '60'])).toMatchObject({ code: 1 });
  expect(await bench(cwd, judge, ['--out', 'b.json'])).toMatchObject({
    code: 0,
    err: expect.stringContaining('makes 36 calls'),
  });
});

test('the site’s draft check benches by its own pass field', needs(SITE_DIR), async () => {
  const record = (name) => path.join(SITE_DIR, 'record', name);
  const cases = readJson(record('cases-draft.json'));
  const server = await provider(({ body }) =>
    completion({ content: JSON.stringify({ ok: JSON.parse(body).messages[1].content === cases[0].script }) }),
  );
  const flags = ['--prompt', record('draft-check.txt'), '--cases', record('cases-draft.json'), '--model', 'm'];
  const { out } = await benchAt(server, scratch(), ...flags, '--pass-when', 'ok');
  expect(passes(out)).toEqual([cases.map((_, position) => of(position === 0 ? 2 : 0, 2))]);
});

test.each(TRIP_SDKS)('trip’s judge on %s benches, with the very requests that it made', needs(hasTrip), async (sdk) => {
  const recording = await tripRun(sdk);
  const replies = new Map(recording.exchanges.map(({ req, res }) => [req, res]));
  const server = await provider(({ body }) => replies.get(String(body)) ?? 'unknown request');
  const flags = ['--prompt', 'run.json', '--cases', 'run.json', '--role', 'judge', '--pass-when', 'verdict=accept'];
  const { code, out } = await benchAt(server, scratch({ 'run.json': writeRecording(recording) }), ...flags);
  expect([code, JSON.parse(out).prompts[0].failed, passes(out)[0][0]]).toEqual([0, 0, of(0, 2)]);
});
