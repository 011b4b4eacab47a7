import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { newExchange } from '../../../src/core/recording/types.ts';
import { noteChanges } from '../../../src/replay/changes.ts';
import { matchRequest, unusedCalls } from '../../../src/replay/match.ts';
import { newProgress } from '../../../src/replay/progress.ts';
import { eventsOf } from '../../../src/replay/served.ts';
import { APIS, conversation, DINNER_PROMPTS, dinnerPipeline, pipelineRun } from '../../support/pipelines.js';

/** The state goes through JSON at each step, as it does in the extension. */
function replay(recorded, sent, options) {
  const run = pipelineRun(recorded);
  let progress = newProgress();
  const matches = sent.map(({ url, req }) => {
    progress = JSON.parse(JSON.stringify(progress));
    const elsewhere = url.replace(/\/\/[^/]+/, '//localhost:9/gateway');
    return matchRequest(run, progress, { method: 'POST', url: elsewhere, body: req }, options);
  });
  return {
    matches,
    got: matches.map(({ kind, recorded }) => `${kind} ${recorded?.index ?? ''}`.trim()),
    unused: unusedCalls(run, progress).map(({ index }) => index),
  };
}

const ask = (user, system = 'You are a translator. Put the text into French.') =>
  conversation('openai-chat', { system, user }, [{ text: `about ${user}` }])[0];
const edited = (exchanges, from, to) => exchanges.map((one) => ({ ...one, req: one.req.replace(from, to) }));
const withBody = (exchange, more) => ({ ...exchange, req: JSON.stringify({ ...JSON.parse(exchange.req), ...more }) });
const told = ({ differences }) => differences.map(({ place, removed, added }) => [place.en, removed, added]);

describe.each(APIS)('in %s', (api) => {
  const recorded = dinnerPipeline(api, { day: '2025-01-06' });

  test('each call gets its own reply, in any order and on another day', () => {
    const today = dinnerPipeline(api, { day: '2026-03-09' }).map((exchange, index) => ({ ...exchange, index }));
    fc.assert(
      fc.property(fc.shuffledSubarray(today, { minLength: today.length }), (sent) => {
        expect(replay(recorded, sent)).toMatchObject({ got: sent.map(({ index }) => `same ${index}`), unused: [] });
      }),
      { seed: 13, numRuns: 5 },
    );
  });

  test('a changed prompt finds its role and step, and is told once', () => {
    const { matches, unused } = replay(recorded, edited(recorded, 'give the menu', 'give a short menu').reverse());
    expect(matches.map(({ recorded: call }) => call.index)).toEqual([...recorded.keys()].reverse());
    const changes = [];
    for (const match of matches) noteChanges(changes, match);
    expect(changes).toMatchObject([{ place: { en: 'system prompt' }, removed: 'the', added: 'a short' }]);
    expect([changes[0].calls.length, changes[0].role.en, unused]).toEqual([9, expect.stringMatching(/worker/i), []]);
  });

  test('a changed tool and a changed message are named', () => {
    const [worker] = edited(edited([recorded[1]], 'What is in stock', 'What is left'), 'pantry has', 'cellar has');
    expect(told(replay(recorded, [worker]).matches[0])).toEqual([
      ['message 1 (user)', 'pantry', 'cellar'],
      ['tool check_pantry', 'in stock', 'left'],
    ]);
  });
});

test.each([
  ['2025-01-06T18:10:00.123Z', '2026-12-31T08:00:59.999Z'],
  ['2025-01-06 18:10:00.123456+00:00', '2026-12-31 08:00:59.000001+00:00'],
  ['Monday, January 6, 2025', 'Saturday, May 9, 2026'],
  ['6 January 2025', '21 March 2026'],
  ['1/6/2025, 6:10:00 PM', '12/31/2026, 11:00:00 AM'],
  [
    'Mon Jan 06 2025 18:10:00 GMT+0800 (Taipei Standard Time)',
    'Thu Dec 31 2026 08:00:59 GMT+0000 (Coordinated Universal Time)',
  ],
  ['Mon, 06 Jan 2025 18:10:00 GMT', 'Thu, 31 Dec 2026 08:00:59 GMT'],
  ['Mon Jan  6 18:10:00 2025', 'Thu Dec 31 08:00:59 2026'],
  ['今天是2025年1月6日星期一 下午6:10', '今天是2026年12月31日星期四 上午8:00'],
  ['1736187000000', '1798704059999'],
  ['timestamp: 1736187000', 'timestamp: 1798704059'],
  ['0b8f6c1e-5d0a-4c57-9f0e-3a1b2c3d4e5f', 'a1111111-2222-4333-8444-555555555555'],
  ['call_Ab12Cd34Ef56', 'call_Zy98Xw76Vu54'],
  ['{"a":1,"b":2}', '{"b": 2, "a": 1}'],
  ['the key is [key].', 'the key is sk-proj-Ab12Cd34Ef56Gh78Ij90Kl12.'],
  ['the key is [key], so use it', 'the key is stand-in, so use it'],
])('%s is no different from %s', (was, is) => {
  expect(replay([ask(was)], [ask(is)]).got).toEqual(['same 0']);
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
])('%s differs from %s', (was, is) => {
  expect(replay([ask(was)], [ask(is)]).got).toEqual(['differs 0']);
});

test("a setting, and the date in a model's name, are differences", () => {
  const was = withBody(ask('hello'), { model: 'gpt-4o-2024-08-06', temperature: 0.2 });
  expect(told(replay([was], [withBody(was, { model: 'gpt-4o-2024-11-20', temperature: 0.7 })]).matches[0])).toEqual([
    ['setting model', 'gpt-4o-2024-08-06', 'gpt-4o-2024-11-20'],
    ['setting temperature', '0.2', '0.7'],
  ]);
});

test('identical requests are answered in order, and one too many has no reply', () => {
  const recorded = [{ ...ask('one'), status: 429, res: '{}' }, ask('one'), ask('two')];
  const { matches, unused } = replay(recorded, [ask('one'), ask('one'), ask('one')]);
  expect(matches.map(({ served }) => served.status ?? served.kind)).toEqual([429, 200, 'refusal']);
  expect(unused).toEqual([2]);
});

test('requests that differ only by a date prefer their twin', () => {
  const on = (day, time = '10:00') => ask(`At ${time}: the weather on 2025-01-0${day}`);
  expect(replay([on(1), on(2)], [on(2), on(1)]).got).toEqual(['same 1', 'same 0']);
  expect(replay([on(1), on(2)], [on(2, '11:30'), on(1, '11:30')]).got).toEqual(['same 1', 'same 0']);
  expect(replay([on(1), on(2)], edited([on(2), on(1)], 'French', 'Dutch')).got).toEqual(['differs 1', 'differs 0']);
  expect(replay([on(1), on(2)], [on(9), on(1)])).toMatchObject({ got: ['same 0', 'same 0'], unused: [] });
});

test('a changed request takes no reply from an unchanged one, nor from another role', () => {
  expect(replay([ask('red fox'), ask('blue hen')], [ask('red fox!'), ask('red fox')]).got).toEqual([
    'differs 0',
    'same 0',
  ]);
  const [plan, judge] = [ask('soup', DINNER_PROMPTS.planner), ask('soup', DINNER_PROMPTS.judge)];
  const others = [ask('stew', `${DINNER_PROMPTS.planner} Be brief.`), ask('bread', 'Write a sonnet.')];
  expect(replay([plan, judge], [plan, ...others])).toMatchObject({ got: ['same 0', 'none', 'none'], unused: [1] });
});

test('a prompt that was written anew is known by its messages', () => {
  const recorded = [ask('soup', DINNER_PROMPTS.planner), ask('the menu', DINNER_PROMPTS.judge)];
  expect(replay(recorded, [ask('the menu', 'Grade this harshly.')]).got).toEqual(['differs 1']);
});

test('a caller that wants a stream gets no plain reply, and is told why', () => {
  const [match] = replay([ask('one')], [withBody(ask('one'), { stream: true })]).matches;
  expect([match.served.kind, told(match)]).toEqual(['refusal', [['setting stream', '', 'true']]]);
});

test('calls that are not read are matched by their bodies', () => {
  const embed = (input) =>
    newExchange({
      url: 'https://a.example/v1/embeddings',
      status: 200,
      req: JSON.stringify({ model: 'e', input }),
      res: '{}',
    });
  const { got, matches } = replay([embed('red fox'), embed('blue hen')], [embed('blue duck'), embed('red fox')]);
  expect([got, told(matches[0])]).toEqual([['differs 1', 'same 0'], [['field input', 'hen', 'duck']]]);
});

test('failures fail again, and a gap is refused or goes live', () => {
  const recorded = [
    { ...ask('a'), state: 'failed', status: null, res: null },
    { ...ask('b'), state: 'failed', res: '{"cho' },
    { ...ask('c'), resGap: 'limit' },
  ];
  expect(replay(recorded, recorded).matches.map(({ served }) => served)).toMatchObject([
    { kind: 'network-failure' },
    { kind: 'reply', body: '{"cho', breaksOff: true },
    { kind: 'refusal', why: { en: "the reply of call 2 was cut at the recorder's limit." } },
  ]);
  const { matches } = replay(recorded, [ask('c'), ask('b!'), ask('b')], { live: true });
  expect(matches.map(({ served }) => served?.kind)).toEqual([undefined, undefined, 'reply']);
});

test('a conversation that the provider keeps stays live once it has gone live', () => {
  const [first] = conversation('openai-responses', { user: 'go on' }, [{ text: 'more' }]);
  const after = (id) => withBody(first, { previous_response_id: id });
  const kindAfter = (id) => replay([after('resp_1')], [after(id)], { live: true }).matches[0].served?.kind;
  expect([kindAfter('resp_1'), kindAfter('resp_2')]).toEqual(['reply', undefined]);
});

test("a stream's events add up to its body", () => {
  expect(eventsOf('data: 1\r\n\r\ndata: 2\n\ndata: 3', {})).toEqual(['data: 1\r\n\r\n', 'data: 2\n\n', 'data: 3']);
  expect(eventsOf('{}\n{}\n', { 'content-type': 'application/x-ndjson' })).toEqual(['{}\n', '{}\n']);
});
