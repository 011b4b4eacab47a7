import { describe, expect, test } from 'vitest';
import { findingsOf } from '../../../../src/analysis/findings/index.ts';
import { APIS, conversation, DINNER_TOOLS, dinnerPipeline, pipelineRun } from '../../../support/pipelines.js';
import { executor, runOf, texts } from '../../../support/runs.js';

const brief = ({ rule, calls, causedBy }) => [rule, calls.map(({ index }) => index), causedBy?.rule ?? null];
const found = (exchanges) => findingsOf(pipelineRun(exchanges)).map(brief);
const use = (name, args, result, more) => ({ tools: [{ name, args, result, ...more }] });
const pantry = (result, item = 'rice') => use('check_pantry', { item }, result);
const cook = (api, steps, more) =>
  conversation(api, { system: 'You cook.', user: 'Dinner', tools: DINNER_TOOLS, ...more }, [
    ...steps,
    { text: 'Soup' },
  ]);
const edited = (exchange, key, change) => ({ ...exchange, [key]: JSON.stringify(change(JSON.parse(exchange[key]))) });
const asking = (more) => (exchange) => edited(exchange, 'req', (body) => ({ ...body, ...more }));
const STOCKED = { stock: 2 };

test.each([...APIS, 'mixed'])("the dinner's faults are found in %s, each under its cause", (api) => {
  for (const day of [undefined, '2025-01-06'])
    expect(found(dinnerPipeline(api, { day }))).toEqual([
      ['tool-unknown', [2], null],
      ['reply-not-json', [12], null],
      ['tool-arguments-invalid', [1], null],
      ['tool-failed', [1], 'tool-arguments-invalid'],
      ['tool-failed', [2], 'tool-unknown'],
      ['tool-failed', [3, 4, 5], null],
      ['tool-call-repeated', [3, 4, 5], 'tool-failed'],
    ]);
});

test('each shows the very texts, and says what to try', () => {
  const findings = findingsOf(pipelineRun(dinnerPipeline()));
  expect(findings.map(({ evidence }) => evidence[0])).toEqual([
    'order_wine',
    'Here you are: {"score": 3, "verdict": "revise", "reason": "there is no',
    '{"guests":"four"}',
    '{"error":"guests must be a number"}',
    '{"error":"no such tool"}',
    '{"error":"the pantry is offline"}',
    'check_pantry',
  ]);
  expect(findings[2].why.en).toContain('guests: expected "integer", got "string"');
  expect(findings[6].cost.en).toContain('240 tokens');
  for (const { advice } of findings) expect(advice.zh).toMatch(/\p{Script=Han}/u);
});

describe.each(APIS)('in %s', (api) => {
  test.each([null, false, '', 0, 0.03, [], {}, { code: 0, message: '' }])('an error of %j is no failure', (error) =>
    expect(found(cook(api, [pantry({ error, stock: 2 })]))).toEqual([]),
  );

  test('a result that only holds the word is no failure', () =>
    expect(found(cook(api, [pantry({ log: [{ error: 'old' }], note: 'error' })]))).toEqual([]));

  test.each([{ error: { message: 'offline' } }, { error: true }, { isError: true }, { error: 503 }])(
    '%j is a failure',
    (result) =>
      expect(found(cook(api, [pantry(result), pantry(STOCKED, 'salt')]))).toEqual([['tool-failed', [0], null]]),
  );

  test('a repeat needs one thread, three times, and the same arguments and result', () => {
    const same = pantry(STOCKED);
    expect(found(cook(api, [same, pantry(STOCKED, 'salt'), same, same]))).toEqual([
      ['tool-call-repeated', [0, 2, 3], null],
    ]);
    expect(found(cook(api, [same, same, pantry({ stock: 1 }), pantry(STOCKED, 'salt')]))).toEqual([]);
    expect(found(['Lunch', 'Tea', 'Supper'].flatMap((user) => cook(api, [same], { user })))).toEqual([]);
  });

  test('a result that is left out counts once, however often the history is sent', () => {
    const half = { tools: [...pantry(STOCKED).tools, { name: 'find_recipes', args: { guests: 4 } }] };
    const expected = [['tool-result-missing', [0, 1], null]];
    expect(found(cook(api, [half, pantry(STOCKED, 'salt')]))).toEqual(expected);
    expect(found(cook(api, [{ ...pantry(undefined), user: 'Go on' }]))).toEqual(expected);
  });

  test('no result is missing where the thread ends, or the step is taken back', () => {
    const [asked] = cook(api, [pantry(undefined)]);
    expect(found([asked])).toEqual([]);
    expect(found([asked, ...cook(api, [])])).toEqual([]);
  });

  test('a failure from before the recording began counts once', () => {
    const exchanges = cook(api, [pantry({ error: 'offline' }), pantry(STOCKED, 'salt')]);
    expect(found(exchanges.slice(1))).toEqual([['tool-failed', [0], null]]);
  });
});

test("Anthropic's mark makes any result a failure", () =>
  expect(found(cook('anthropic', [use('check_pantry', { item: 'rice' }, 'Locked', { isError: true })]))).toEqual([
    ['tool-failed', [0], null],
  ]));

test('screenshots that differ are not the same result', () => {
  const shot = (data) => pantry(`shot ${data}`);
  const withPictures = (exchange) => ({
    ...exchange,
    req: exchange.req.replace(/"shot (\w+)"/g, '[{"type":"image","source":{"type":"base64","data":"$1"}}]'),
  });
  const rulesOf = (...pictures) => found(cook('anthropic', pictures.map(shot)).map(withPictures)).map(([rule]) => rule);
  expect(rulesOf('AAAA', 'BBBB', 'CCCC')).toEqual([]);
  expect(rulesOf('AAAA', 'AAAA', 'AAAA')).toEqual(['tool-call-repeated']);
});

test('arguments that were cut off follow from the cut', () => {
  const [call] = cook('openai-chat', [use('check_pantry', '{"item": "ri')]);
  expect(found([call])).toEqual([['tool-arguments-invalid', [0], null]]);
  expect(
    found([{ ...call, res: call.res.replace('"finish_reason":"tool_calls"', '"finish_reason":"length"') }]),
  ).toEqual([
    ['reply-truncated', [0], null],
    ['tool-arguments-invalid', [0], 'reply-truncated'],
  ]);
});

test("an app's rule speaks for the script that is sent again, and explains the reading after it", () => {
  const round = [
    ['apply_script', { messages: texts(9) }],
    ['get_script', {}],
  ];
  expect(findingsOf(runOf(executor([...round, ...round, ...round]))).map(brief)).toEqual([
    ['script-resent', [2, 4], null],
    ['tool-call-repeated', [1, 3, 5], 'script-resent'],
  ]);
});

test('a tool may take no arguments, or free text', () => {
  const tools = [{ name: 'clock', parameters: { type: 'object' } }, { name: 'shell' }];
  expect(found(cook('openai-chat', [use('clock', '', 'noon'), use('shell', 'ls -l', 'a')], { tools }))).toEqual([]);
});

test('a tool is not unknown where the request need not name it', () => {
  const wine = (api) => cook(api, [use('order_wine', {}, STOCKED)]);
  expect(found(wine('openai-responses').map(asking({ prompt: { id: 'pmpt_1' } })))).toEqual([]);
  expect(found(wine('openai-responses').map(asking({ tools: [{ type: 'tool_search' }] })))).toEqual([]);
  expect(found(wine('gemini').map(asking({ cachedContent: 'cachedContents/1' })))).toEqual([]);
  expect(found(wine('gemini').map(asking({ tools: [{ computerUse: {} }] })))).toEqual([]);
  const [call] = wine('anthropic');
  const replying = (more) => edited(call, 'res', (body) => ({ ...body, content: [{ ...body.content[0], ...more }] }));
  expect(found([replying({ toolset_name: 'cellar' })])).toEqual([]);
  expect(found([replying({ type: 'server_tool_use' })])).toEqual([]);
});

test('a chain keeps the tools of its first request', () => {
  const steps = [pantry(STOCKED), pantry(STOCKED, 'salt'), use('order_wine', {}, STOCKED)];
  const named = steps.map((step, position) => ({ ...step, replyId: `resp_${position}` }));
  const [first, ...rest] = cook('openai-responses', named, { chained: true });
  const bare = rest.map(asking({ tools: undefined }));
  expect(found([first, ...bare])).toEqual([['tool-unknown', [2], null]]);
  expect(found(bare)).toEqual([]);
});
