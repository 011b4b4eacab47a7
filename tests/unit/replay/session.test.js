import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readRun } from '../../../src/apps/index.ts';
import { newExchange } from '../../../src/model/recording.ts';
import { PieceTable } from '../../../src/model/request-pieces/table.ts';
import { ReplaySession } from '../../../src/replay/session.ts';
import { eventsOf } from '../../../src/replay/stream-events.ts';
import { APIS, conversation, DINNER_PROMPTS, dinnerPipeline, pipelineRecording } from '../../support/pipelines.js';

const requestOf = ({ method, url, req, reqHeaders = {}, at }) => ({
  method,
  url: url.replace('//models.example', '//localhost:9/gateway'),
  headers: Object.entries(reqHeaders),
  body: req,
  at: at ?? Date.UTC(2026, 5, 1),
});

/** The state goes through JSON at each step, as it does in the extension. */
async function replay(recorded, sent, options) {
  const [matches, decisions] = [[], []];
  const intervene = async (_, match) => void matches.push(match);
  const session = new ReplaySession(pipelineRecording(recorded), readRun, { intervene, ...options });
  for (const exchange of sent) {
    session.state = JSON.parse(JSON.stringify(session.state));
    decisions.push(await session.decide(requestOf(exchange)));
  }
  const got = matches.map(({ served, recorded: index, differences }) =>
    served.kind === 'refusal' ? 'none' : `${differences.length > 0 ? 'differs' : 'same'} ${index}`,
  );
  return { session, matches, decisions, got, unused: session.unused };
}

const ask = (user, system = 'You are a translator. Put the text into French.') =>
  conversation('openai-chat', { system, user }, [{ text: `about ${user}` }])[0];
const edited = (exchanges, from, to) => exchanges.map((one) => ({ ...one, req: one.req.replace(from, to) }));
const withBody = (exchange, more) => ({ ...exchange, req: JSON.stringify({ ...JSON.parse(exchange.req), ...more }) });
const told = ({ differences }) => differences.map(({ place, removed, added }) => [place.en, removed, added]);

const atItsMinute = (day) => (exchange) => ({
  ...exchange,
  at: Date.parse(`${day}T18:${/T18:(\d\d)/.exec(exchange.req)[1]}:01Z`),
});

describe.each(APIS)('in %s', (api) => {
  const recorded = dinnerPipeline(api, { day: '2025-01-06' }).map(atItsMinute('2025-01-06'));

  test('each call gets its own reply, in any order and on another day', async () => {
    const today = dinnerPipeline(api, { day: '2026-03-09' })
      .map(atItsMinute('2026-03-09'))
      .map((exchange, index) => ({ ...exchange, index }));
    await fc.assert(
      fc.asyncProperty(fc.shuffledSubarray(today, { minLength: today.length }), async (sent) => {
        expect(await replay(recorded, sent)).toMatchObject({
          got: sent.map(({ index }) => `same ${index}`),
          unused: [],
        });
      }),
      { seed: 13, numRuns: 5 },
    );
  });

  test('a changed prompt finds its role and step, and is told once', async () => {
    const { matches, unused, session } = await replay(
      recorded,
      edited(recorded, 'give the menu', 'give a short menu').reverse(),
    );
    expect(matches.map((match) => match.recorded)).toEqual([...recorded.keys()].reverse());
    const { changes } = session;
    expect(changes).toMatchObject([{ place: { en: 'system prompt' }, removed: 'the', added: 'a short' }]);
    expect([changes[0].calls.length, changes[0].role.en, unused]).toEqual([9, expect.stringMatching(/worker/i), []]);
  });

  test('a changed tool and a changed message are named', async () => {
    const [worker] = edited(edited([recorded[1]], 'What is in stock', 'What is left'), 'pantry has', 'cellar has');
    expect(told((await replay(recorded, [worker])).matches[0])).toEqual([
      ['message 1 (user)', 'pantry', 'cellar'],
      ['tool check_pantry', 'in stock', 'left'],
    ]);
  });
});

test.each([
  ['0b8f6c1e-5d0a-4c57-9f0e-3a1b2c3d4e5f', 'a1111111-2222-4333-8444-555555555555'],
  ['read /tmp/crew-Ab12Cd/a.txt.', 'read /var/folders/x1/abc_def/T/crew-zy98Xw/a.txt.'],
  ['in /tmp/pytest-of-ann/pytest-9/test_a0', 'in /tmp/pytest-of-ci/pytest-10/test_a0'],
  ['C:\\Users\\a\\AppData\\Local\\Temp\\tmpabcdefgh', '/tmp/tmpzyxw_vut'],
  ['call_Ab12Cd34Ef56', 'call_Zy98Xw76Vu54'],
  ['{"a":1,"b":2}', '{"b": 2, "a": 1}'],
  ['the key is [key].', 'the key is sk-proj-Ab12Cd34Ef56Gh78Ij90Kl12.'],
  ['the key is [key], so use it', 'the key is stand-in, so use it'],
])('%s is no different from %s', async (was, is) => {
  expect((await replay([ask(was)], [ask(is)])).got).toEqual(['same 0']);
});

test.each([
  ['3 days', '4 days'],
  ['budget 2025 EUR', 'budget 2026 EUR'],
  ['order 1700000001', 'order 1700000002'],
  ['version 1.2.3', 'version 1.2.4'],
  ['you may go', 'you march go'],
  ['run_tests_first', 'run_tests_never'],
  ['{"n":12345678901234567890}', '{"n":12345678901234567891}'],
  ['a b', 'a  b'],
  ['三天', '四天'],
  ['arriving May 3', 'arriving December 24'],
  ['due 2029-03-02', 'due 2030-11-20'],
  ['read /tmp/crew-Ab12Cd/a.txt', 'read /tmp/crew-Zy98Xw/b.txt'],
  ['read /tmp/photos', 'read /tmp/report'],
])('%s differs from %s', async (was, is) => {
  expect((await replay([ask(was)], [ask(is)])).got).toEqual(['differs 0']);
});

test("a setting, and the date in a model's name, are differences", async () => {
  const was = withBody(ask('hello'), { model: 'gpt-4o-2024-08-06', temperature: 0.2 });
  expect(
    told((await replay([was], [withBody(was, { model: 'gpt-4o-2024-11-20', temperature: 0.7 })])).matches[0]),
  ).toEqual([
    ['setting model', 'gpt-4o-2024-08-06', 'gpt-4o-2024-11-20'],
    ['setting temperature', '0.2', '0.7'],
  ]);
});

test('identical requests are answered in order, and one too many has no reply', async () => {
  const recorded = [{ ...ask('one'), status: 429, res: '{}' }, ask('one'), ask('two')];
  const { matches, unused } = await replay(recorded, [ask('one'), ask('one'), ask('one')]);
  expect(matches.map(({ served }) => served.status ?? served.kind)).toEqual([429, 200, 'refusal']);
  expect(unused).toEqual([2]);
});

test('requests that differ only by a date prefer their twin', async () => {
  const on = (day, time = '10:00') => ask(`At ${time}: the weather on 2025-01-0${day}`);
  expect((await replay([on(1), on(2)], [on(2), on(1)])).got).toEqual(['same 1', 'same 0']);
  expect((await replay([on(1), on(2)], [on(2, '11:30'), on(1, '11:30')])).got).toEqual(['differs 1', 'differs 0']);
  expect((await replay([on(1), on(2)], edited([on(2), on(1)], 'French', 'Dutch'))).got).toEqual([
    'differs 1',
    'differs 0',
  ]);
  expect(await replay([on(1), on(2)], [on(9), on(1)])).toMatchObject({ got: ['differs 0', 'same 0'], unused: [1] });
});

test('a changed request takes no reply from an unchanged one, nor from another role', async () => {
  expect((await replay([ask('red fox'), ask('blue hen')], [ask('red fox!'), ask('red fox')])).got).toEqual([
    'differs 0',
    'same 0',
  ]);
  const [plan, judge] = [ask('soup', DINNER_PROMPTS.planner), ask('soup', DINNER_PROMPTS.judge)];
  const others = [ask('stew', `${DINNER_PROMPTS.planner} Be brief.`), ask('bread', 'Write a sonnet.')];
  expect(await replay([plan, judge], [plan, ...others])).toMatchObject({
    got: ['same 0', 'none', 'none'],
    unused: [1],
  });
});

test('a prompt that was written anew is known by its messages', async () => {
  const recorded = [ask('soup', DINNER_PROMPTS.planner), ask('the menu', DINNER_PROMPTS.judge)];
  expect((await replay(recorded, [ask('the menu', 'Grade this harshly.')])).got).toEqual(['differs 1']);
});

test('a caller that wants a stream gets no plain reply, and is told why', async () => {
  const [match] = (await replay([ask('one')], [withBody(ask('one'), { stream: true })])).matches;
  expect([match.served.kind, told(match)]).toEqual(['refusal', [['setting stream', '', 'true']]]);
});

test('calls that are not read are matched by their bodies', async () => {
  const embed = (input) =>
    newExchange({
      url: 'https://a.example/v1/embeddings',
      status: 200,
      req: JSON.stringify({ model: 'e', input }),
      res: '{}',
    });
  const { got, matches } = await replay([embed('red fox'), embed('blue hen')], [embed('blue duck'), embed('red fox')]);
  expect([got, told(matches[0])]).toEqual([['differs 1', 'same 0'], [['field input', 'hen', 'duck']]]);
});

test('failures fail again, and a gap is refused or goes live', async () => {
  const recorded = [
    { ...ask('a'), state: 'failed', status: null, res: null },
    { ...ask('b'), state: 'failed', res: '{"cho' },
    { ...ask('c'), resGap: 'limit' },
  ];
  expect((await replay(recorded, recorded)).matches.map(({ served }) => served)).toMatchObject([
    { kind: 'network-failure' },
    { kind: 'reply', body: '{"cho', breaksOff: { kind: 'network-failure' } },
    { kind: 'refusal', why: { en: "the reply of call 2 was cut at the recorder's limit." } },
  ]);
  const { decisions } = await replay(recorded, [ask('c'), ask('b!'), ask('b')], { live: true });
  expect(decisions.map(({ action }) => action)).toEqual(['forward', 'forward', 'serve']);
});

test('a conversation that the provider keeps stays live once it has gone live', async () => {
  const [first] = conversation('openai-responses', { user: 'go on' }, [{ text: 'more' }]);
  const after = (id) => withBody(first, { previous_response_id: id });
  const actionAfter = async (id) => (await replay([after('resp_1')], [after(id)], { live: true })).decisions[0].action;
  expect([await actionAfter('resp_1'), await actionAfter('resp_2')]).toEqual(['serve', 'forward']);
});

test("a stream's events add up to its body", async () => {
  expect(eventsOf('data: 1\r\n\r\ndata: 2\n\ndata: 3', {})).toEqual(['data: 1\r\n\r\n', 'data: 2\n\n', 'data: 3']);
  expect(eventsOf('{}\n{}\n', { 'content-type': 'application/x-ndjson' })).toEqual(['{}\n', '{}\n']);
});

const uuid = (nth) => `0b8f6c1e-5d0a-4c57-9f0e-${String(nth).padStart(12, '0')}`;
const shuffled = (items) =>
  fc.sample(fc.shuffledSubarray(items, { minLength: items.length }), { seed: 19, numRuns: 1 })[0];

describe.each([
  ['a uuid', (nth) => ask(`Summarise ticket ${uuid(nth)}`)],
  ['a number', (nth) => ask(`Summarise ticket ${nth}`)],
  [
    'an id in the prompt',
    (nth) => ask('Go on', `You are a translator. Put the text into French.\nTicket: ${uuid(nth)}`),
  ],
  ['the order of two words', (nth) => ask(`Is t${nth % 15} better than t${Math.floor(nth / 15)}?`)],
])('200 requests that differ only by %s', (_, make) => {
  const recorded = Array.from({ length: 200 }, (_, index) => ({ ...make(index), index }));
  test.each([
    ['same', 'French'],
    ['differs', 'Dutch'],
  ])('get their own replies in any order: %s', async (kind, word) => {
    const sent = edited(shuffled(recorded), 'French', word);
    expect((await replay(recorded, sent)).got).toEqual(sent.map(({ index }) => `${kind} ${index}`));
  });
});

test("a request with a known id that comes too often does not take another id's reply", async () => {
  const [one, two] = [ask(uuid(1)), ask(uuid(2))];
  expect((await replay([one, two], [one, one, two])).got).toEqual(['same 0', 'none', 'same 1']);
  expect(await replay([one, two], [ask(uuid(3)), one])).toMatchObject({ got: ['same 0', 'same 0'], unused: [] });
});

test('a date that moved with the clock is counted, and one beside it that did not is named', async () => {
  const on = (today, due) => ({
    ...ask(`Today is ${today}. The order is due on ${due}.`),
    at: Date.parse(`${today}T12:00Z`),
  });
  const { session, matches } = await replay([on('2025-01-06', 'May 3')], [on('2025-02-09', 'May 3')]);
  expect([told(matches[0]), session.counts.ignored]).toEqual([[], { date: 1 }]);
  const changed = await replay([on('2025-01-06', 'May 3')], [on('2025-02-09', 'December 24')]);
  expect(told(changed.matches[0])).toEqual([['message 1 (user)', 'May 3', 'December 24']]);
  expect(changed.matches[0].differences[0].before).not.toContain('2025');
  expect(changed.matches[0].differences[0].before).toContain('is …. The order');
});

test.each(APIS)('in %s a pattern covers a field of a tool’s result, and nothing else', async (api) => {
  const run = (result) => conversation(api, { user: 'go' }, [{ tools: [{ name: 'look', result }] }, { text: 'done' }]);
  const options = { ignore: [/"durationMs":\d+/] };
  const same = await replay(run({ durationMs: 12, rows: 3 }), run({ durationMs: 340, rows: 3 }), options);
  expect([same.got, same.session.counts.ignored]).toEqual([['same 0', 'same 1'], { pattern: 1 }]);
  const { matches } = await replay(run({ durationMs: 12, rows: 3 }), run({ durationMs: 340, rows: 4 }), options);
  expect(told(matches[1]).map((change) => change.slice(1))).toEqual([['3', '4']]);
});

const plain = (method, url, more) => newExchange({ method, url, status: 200, res: '{}', ...more });

test('polls are answered in order, and one for a job that went live is forwarded', async () => {
  const poll = (id) => plain('GET', `https://models.example/v1/responses/resp_${id}`);
  const [a, b] = [poll('Ab12Cd34Ef'), poll('Zy98Xw76Vu')];
  expect((await replay([a, b, a, b], [b, b, b, a, a])).got).toEqual(['same 1', 'same 3', 'none', 'same 0', 'same 2']);
  expect((await replay([a], [b], { live: true })).decisions[0].action).toBe('forward');
});

test("a tool's calls are told apart by host, path and query, but not by their key", async () => {
  const get = (address) => plain('GET', `https://${address}`);
  const recorded = ['rain.test/now?city=Rome&api_key=[key]', 'news.test/now?city=Rome', 'rain.test/now?city=Oslo'].map(
    get,
  );
  const sent = [
    'news.test/now?city=Rome',
    'rain.test/now?api_key=other&city=Rome',
    'rain.test/now?city=Bern',
    'rain.test/x',
  ];
  const { got, matches, decisions } = await replay(recorded, sent.map(get));
  expect([got, told(matches[2])]).toEqual([['same 1', 'same 0', 'differs 2', 'none'], [['address', 'Oslo', 'Bern']]]);
  expect(decisions[3].why.en).toBe('the recording has no call like GET rain.test/x.');
});

test('an upload is known by its fields and its bytes, whatever its boundary', async () => {
  async function upload(bytes, language = 'en') {
    const form = new FormData();
    form.set('language', language);
    form.set('file', new File([new Uint8Array(bytes)], 'a.wav'));
    const req = new Uint8Array(await new Response(form).arrayBuffer());
    return plain('POST', 'https://models.example/v1/audio/transcriptions', { req });
  }
  const recorded = [await upload([255, 1]), await upload([255, 2])];
  const { got, matches } = await replay(recorded, [await upload([255, 2]), await upload([255, 1], 'de')]);
  expect([got, told(matches[1])]).toEqual([['same 1', 'differs 0'], [['field language', 'en', 'de']]]);
});

test('a model that a header names is part of the request', async () => {
  const to = (model) =>
    plain('POST', 'https://models.example/v1/ai/language-model', {
      req: '{"prompt":"hi"}',
      reqHeaders: { 'ai-language-model-id': model },
    });
  const { got, matches } = await replay([to('a/one'), to('b/two')], [to('b/two'), to('c/three')]);
  expect([got, told(matches[1])]).toEqual([
    ['same 1', 'differs 0'],
    [['header ai-language-model-id', 'a/one', 'c/three']],
  ]);
});

test.each([
  [{ state: 'stopped', error: 'AbortError: This operation was aborted' }, 'timeout'],
  [{ state: 'failed', error: 'TimeoutError: The operation timed out' }, 'timeout'],
  [{ state: 'failed', error: 'httpx.ReadTimeout' }, 'timeout'],
  [{ state: 'interrupted' }, 'timeout'],
  [{ state: 'failed', error: 'TypeError: fetch failed' }, 'network-failure'],
])('a call that ended as %o is served as a %s', async (ending, kind) => {
  const { decisions } = await replay([{ ...ask('a'), status: null, res: null, ms: 1000, ...ending }], [ask('a')]);
  expect(decisions[0].served.kind).toBe(kind);
});

test('a time-out comes before the retry that followed it', async () => {
  const { decisions } = await replay(
    [{ ...ask('a'), state: 'stopped', status: null, res: null }, ask('a')],
    [ask('a'), ask('a')],
  );
  expect(decisions.map(({ served }) => served.kind)).toEqual(['timeout', 'reply']);
});

test.each([
  ['/v1/chat/completions', ({ error }) => error.type && error.message],
  ['/v1beta/openai/chat/completions', ({ error }) => error.type && error.message],
  ['/v1/messages', ({ type, error }) => type === 'error' && error.message],
  ['/v1beta/models/m:generateContent', ({ error }) => error.status && error.message],
  ['/api/chat', ({ error }) => error],
  ['/model/m.v1:0/converse', ({ message }) => message],
  ['/v2/chat', ({ message }) => message],
])('a miss at %s is an error in that API’s shape', async (path, messageOf) => {
  const { decisions } = await replay([], [plain('POST', `https://models.example${path}`, { req: '{}' })]);
  expect(messageOf(JSON.parse(decisions[0].reply.body))).toMatch(/^Crew Recorder replay: /);
});

describe('no key shows', () => {
  const KEY = 'plum-harbor-7731-lantern';
  const shown = ({ session, decisions }) => JSON.stringify([session.state, decisions]);

  test('where the recording had one, and the word before it changed', async () => {
    const result = await replay([ask('use [key] now')], [ask(`try ${KEY} now`)]);
    expect([result.got, shown(result)]).toEqual([['differs 0'], expect.not.stringMatching(/harbor|7731/)]);
  });

  test('that a header carries, in a difference or a refusal', async () => {
    const carrying = (exchange) => ({ ...exchange, reqHeaders: { authorization: `Bearer ${KEY}` } });
    const result = await replay([ask('hello')], [ask(`hello ${KEY}`), ask('x', `Sing ${KEY}`)].map(carrying));
    expect([result.got, shown(result)]).toEqual([['differs 0', 'none'], expect.not.stringContaining('harbor')]);
  });

  test('that is learnt after the difference was noted', async () => {
    const { session } = await replay([ask(`one ${KEY} and then ${KEY}`)], [ask(`two ${KEY} and then ${KEY}`)]);
    session.addKeys([KEY]);
    expect(session.changes).toMatchObject([
      { removed: 'one', added: 'two', after: expect.not.stringContaining('plum') },
    ]);
  });
});

test('a decision can wait, and can edit a request or give another reply', async () => {
  const reply = { kind: 'reply', status: 200, headers: {}, body: 'mine', ms: 0 };
  const intervene = async (request, { recorded }) =>
    [{ request: { ...request, body: 'edited' } }, { served: reply }][await Promise.resolve(recorded)];
  const calls = ['a', 'b', 'c'].map((text) => ask(text));
  expect((await replay(calls, calls, { live: true, intervene })).decisions).toMatchObject([
    { action: 'forward', edited: true, request: { body: 'edited' } },
    { action: 'serve', served: reply },
    { action: 'serve', call: 2 },
  ]);
});

test('with allowUnused, a new recording keeps the replies that were not asked for', async () => {
  const { session } = await replay([ask('a'), ask('b')], [ask('a')], { allowUnused: true });
  expect(session.keptExchanges).toMatchObject([{ req: ask('b').req, replayed: true }]);
});

test('an unchanged replay of a long history never reads the run', async () => {
  const steps = Array.from({ length: 20 }, (_, nth) => ({ text: `step ${nth} `.repeat(60), user: 'go on' }));
  const [sent, table] = [conversation('openai-chat', { user: 'begin' }, steps), new PieceTable()];
  const recording = pipelineRecording(sent.map((exchange) => ({ ...exchange, req: table.share(exchange.req) })));
  const session = new ReplaySession(recording, () => expect.unreachable());
  for (const [call, exchange] of sent.entries())
    expect(await session.decide(requestOf(exchange))).toMatchObject({ call });
});

test('a rewritten question with no system prompt goes to the role that still has a reply', async () => {
  const from = (line, user) => ({ ...ask(user, ''), stack: [{ file: 'main.py', line, function: `step${line}` }] });
  const recorded = [from(1, 'first'), from(2, 'second')];
  expect(readRun(pipelineRecording(recorded)).roles).toHaveLength(2);
  expect((await replay(recorded, [ask('first', ''), ask('another', '')])).got).toEqual(['same 0', 'differs 1']);
});
