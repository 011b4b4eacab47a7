import { describe, expect, test } from 'vitest';
import { findingsOf, hintsOf } from '../../../../src/analysis/findings/index.ts';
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

const hinted = (exchanges) => hintsOf(pipelineRun(exchanges)).map(({ rule }) => rule);

test.each([
  'An error occurred while running the tool. Please try again. Error: offline',
  'Error executing tool check_pantry: offline',
  "Error: ValueError('offline')\n Please fix your mistakes.",
  'Did you mean rye?\n\nFix the errors and try again.',
  "meta=None content=[TextContent(type='text', text='offline')] structuredContent=None isError=True",
  "{'error': 'offline'}",
  { result: { content: [{ type: 'text', text: 'offline' }], isError: true } },
  { result: 'Error executing tool: offline' },
])("%j is a framework's way to say that a tool failed", (result) =>
  expect(found(cook('openai-chat', [pantry(result)]))).toEqual([['tool-failed', [0], null]]),
);

test.each(['TypeError: x is not a function', 'Traceback (most recent call last):\n  File "a.py"', 'Error: offline'])(
  '%j only reads like an error',
  (result) => {
    const exchanges = cook('openai-chat', [pantry(result)]);
    expect([found(exchanges), hinted(exchanges)]).toEqual([[], ['tool-failed']]);
  },
);

test('an error after a tool call in the ReAct format is found', () => {
  const action = 'Thought: I will look.\nAction: check_pantry\nAction Input: {"item": "rice"}';
  const user = 'Observation: I encountered an error while trying to use the tool. This was the error: offline.';
  expect(found(cook('openai-chat', [{ text: action, user }], { tools: [] }))).toEqual([['tool-failed', [0], null]]);
});

test('a tool that is asked again after each new question is no repeat, unlike after one and the same nudge', () => {
  const chat = (...said) =>
    cook(
      'openai-chat',
      said.flatMap((user) => [pantry(STOCKED), { text: 'Two bags', user }]),
    );
  expect(found(chat('And now?', 'Is there enough?', 'Thanks'))).toEqual([]);
  expect(found(chat('Go on', 'Go on', 'Go on', 'Go on'))).toEqual([['tool-call-repeated', [2, 4, 6], null]]);
});

test.each(['Action: check_pantry\nAction Input: {"item": "rice"}', '<code>\nprint(check_pantry("rice"))\n'])(
  'a repeat of %j is found, though its results come as text',
  (text) => {
    const steps = (...results) => results.map((result) => ({ text, user: `Observation: ${result}` }));
    expect(found(cook('openai-chat', steps(2, 2, 2), { tools: [] }))).toEqual([
      ['tool-call-repeated', [0, 1, 2], null],
    ]);
    expect(found(cook('openai-chat', steps(2, 2, 3), { tools: [] }))).toEqual([]);
  },
);

test('polling until the result changes is no repeat, with or without a sleep between', () => {
  const [running, done, sleep] = [pantry('running'), pantry('done'), use('find_recipes', { guests: 1 }, 'slept')];
  expect(found(cook('openai-chat', [running, running, running, done]))).toEqual([]);
  expect(found(cook('openai-chat', [running, sleep, running, sleep, running, sleep, done]))).toEqual([]);
  expect(found(cook('openai-chat', [running, running, running]))).toEqual([['tool-call-repeated', [0, 1, 2], null]]);
});

test('silence after a tool is a hint, and nothing where the model had already answered', () => {
  const endingWith = (step) =>
    conversation('anthropic', { system: 'You cook.', user: 'Dinner', tools: DINNER_TOOLS }, [step, { text: '' }]);
  const [silent, answered] = [endingWith(pantry(STOCKED)), endingWith({ ...pantry('saved'), text: 'Saving it now.' })];
  expect([found(silent), hinted(silent)]).toEqual([[], ['reply-empty']]);
  expect([found(answered), hinted(answered)]).toEqual([[], []]);
});

test('a limit of one token asks for a label, and cuts nothing off', () => {
  const [call] = conversation('openai-chat', { system: 'Answer A or B.', user: 'Invoice' }, [{ text: 'A' }]);
  const limitedTo = (max_tokens) => [asking({ max_tokens })({ ...call, res: call.res.replace('"stop"', '"length"') })];
  expect(found(limitedTo(1))).toEqual([]);
  expect(found(limitedTo(500))).toEqual([['reply-truncated', [0], null]]);
});

describe('tool-call-as-text', () => {
  const replying = (...steps) => conversation('openai-chat', { user: 'Dinner', tools: DINNER_TOOLS }, steps);
  const CALL = '{"name": "check_pantry", "arguments": {"item": "rice"}}';

  test.each([
    CALL,
    `\`\`\`json\n[${CALL}]\n\`\`\``,
    `Let me look.\n<tool_call>\n${CALL}\n</tool_call>`,
    '<function=check_pantry>{"item": "rice"}</function>',
    '[check_pantry(item="rice")]',
    'Action: check_pantry\nAction Input: {"item": "rice"}',
  ])('%j is found', (text) => expect(found(replying({ text }))).toEqual([['tool-call-as-text', [0], null]]));

  test('amid prose it may be an example', () => {
    const exchanges = replying({ text: `You could send ${CALL} to see.` });
    expect([found(exchanges), hinted(exchanges)]).toEqual([[], ['tool-call-as-text']]);
  });

  test.each([
    [[{ text: 'I used check_pantry, and there is rice.' }]],
    [[{ text: CALL.replace('check_pantry', 'Ann') }]],
    [[{ text: CALL, user: 'Result: 2 bags' }, { text: 'Risotto.' }]],
  ])('%j is none', (steps) => expect([found(replying(...steps)), hinted(replying(...steps))]).toEqual([[], []]));
});
