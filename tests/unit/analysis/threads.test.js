import { describe, expect, test } from 'vitest';
import { inspect } from '../../../src/analysis/inspect.ts';
import { pairResults } from '../../../src/analysis/threads/tool-results.ts';
import { summaryLines } from '../../../src/cli/reports/summary.ts';
import { traceOf } from '../../../src/formats/otlp/spans.ts';
import { newExchange } from '../../../src/model/recording.ts';
import { APIS, conversation, dinnerPipeline, interleaved, pipelineRun } from '../../support/pipelines.js';

const threadsOf = (exchanges) => inspect(pipelineRun(exchanges)).calls.map(({ thread }) => thread);
const resultsOf = (exchanges) =>
  inspect(pipelineRun(exchanges)).calls.flatMap(({ toolCalls }) => toolCalls.map(({ result }) => result));
const look = (item, result = { item }) => ({ tools: [{ name: 'look', args: { item }, result }] });
const OPENING = { system: 'You cook.', user: 'Make dinner' };
const DONE = { text: 'Dinner is served.' };

describe.each(APIS)('%s', (api) => {
  const talk = (steps, more) => conversation(api, { ...OPENING, ...more }, steps);

  test('a pipeline has a thread for each conversation, though the time in its prompts changes', () => {
    const run = pipelineRun(dinnerPipeline(api, { day: '2025-01-06' }));
    expect(run.threads.map(({ turns }) => turns.length)).toEqual([1, 7, 1, 1, 2, 1]);
    expect(run.roles.map(({ name, calls }) => [name.en, calls.length])).toEqual([
      ['PLANNER', 2],
      ['WORKER', 9],
      ['JUDGE', 2],
    ]);
    const [first, second] = run.threads[4].turns;
    expect(first.tools).toMatchObject([{ result: expect.stringContaining('Leek soup'), resultCall: { index: 11 } }]);
    expect(second.newMessages.map(({ role }) => role)).toEqual(['tool']);
  });

  test('threads from one opening interleave, and keep their own results in a trace', () => {
    const exchanges = interleaved(talk([look('rice'), look('salt'), DONE]), talk([look('leek'), look('oil'), DONE]));
    const expected = ['rice', 'leek', 'salt', 'oil'].map((item) => JSON.stringify({ item }));
    expect(threadsOf(exchanges)).toEqual([0, 1, 0, 1, 0, 1]);
    expect(resultsOf(exchanges)).toEqual(expected);
    const { spans } = traceOf(pipelineRun(exchanges), 0);
    expect(spans.flatMap(({ attributes }) => attributes['gen_ai.tool.call.result'] ?? [])).toEqual(expected);
  });

  test('identical conversations at the same time stay apart', () => {
    const [a, b] = [0, 1].map(() =>
      talk([look('rice'), DONE]).map((exchange, at) => ({ ...exchange, at: 1000 * (at + 1) })),
    );
    expect(threadsOf(interleaved(a, b))).toEqual([0, 1, 0, 1]);
  });

  test('a retry stays in its thread and adds nothing', () => {
    const { threads } = pipelineRun(talk([{ status: 429 }, look('rice'), { status: 500 }, { status: 500 }, DONE]));
    expect(threads.map(({ turns }) => turns.map(({ isRetry, newMessages }) => [isRetry, newMessages.length]))).toEqual([
      [
        [false, 2],
        [true, 0],
        [false, 1],
        [true, 0],
        [true, 0],
      ],
    ]);
  });

  test('a second continuation is a branch', () => {
    const [root, left] = talk([{ ...DONE, user: 'And dessert?' }, DONE]);
    const [, right, further] = talk([{ ...DONE, user: 'And wine?' }, look('wine'), DONE]);
    expect(threadsOf([root, left, right, further])).toEqual([0, 0, 1, 1]);
    expect(pipelineRun([root, left, right]).threads[1].turns[0].previous.call.index).toBe(0);
  });

  test.each([
    ['its end', (all) => all.slice(-2)],
    ['its opening and end', (all) => (all.length > 3 ? [all[0], ...all.slice(-2)] : all)],
  ])('a history trimmed to %s is one thread', (_, sent) => {
    const steps = [look('a'), look('b'), look('b'), look('b'), look('a'), look('c'), DONE];
    const exchanges = talk(steps.map((step) => ({ ...step, sent })));
    expect(threadsOf(exchanges)).toEqual(steps.map(() => 0));
    expect(resultsOf(exchanges)).not.toContain(null);
  });
});

test('previous_response_id continues a thread, where all replies have one id too', () => {
  const chained = (system, item) =>
    conversation('openai-responses', { system, user: item, chained: true }, [look(item), look(item), DONE]);
  expect(threadsOf([...chained('You cook.', 'rice'), ...chained('You cook.', 'leek')])).toEqual([0, 0, 0, 1, 1, 1]);
  expect(threadsOf(interleaved(chained('You cook.', 'rice'), chained('You shop.', 'leek')))).toEqual([
    0, 1, 0, 1, 0, 1,
  ]);
});

test('a conversation that the provider keeps is one thread, and needs no prompt again', () => {
  const ask = (id, system, user) =>
    conversation('openai-responses', { system, user }, [DONE]).map((exchange) => ({
      ...exchange,
      req: JSON.stringify({ ...JSON.parse(exchange.req), conversation: id }),
    }));
  const exchanges = [ask('a', 'You cook.', 'Soup'), ask('b', 'You cook.', 'Soup'), ask('a', '', 'More')].flat();
  expect(threadsOf(exchanges)).toEqual([0, 1, 0]);
  expect(pipelineRun(exchanges).roles).toHaveLength(1);
});

test('worked examples that requests share join none of them', () => {
  const examples = [
    { role: 'user', content: 'Lovely' },
    { role: 'assistant', content: '{"mood":"positive"}' },
  ];
  const ask = (user) =>
    conversation('openai-chat', { system: 'Classify.', user }, [
      { text: examples[1].content, sent: (all) => [...examples, ...all] },
    ]);
  expect(threadsOf(['Great', 'Superb', 'Fine'].flatMap(ask))).toEqual([0, 1, 2]);
});

test.each([
  [
    'id',
    [
      ['a', 'x'],
      ['b', 'x'],
    ],
    [
      ['b', ''],
      ['a', ''],
    ],
    [1, 0],
  ],
  [
    'id, with one missing',
    [
      ['a', 'x'],
      ['b', 'x'],
    ],
    [['b', '']],
    [null, 0],
  ],
  [
    'name',
    [
      ['', 'x'],
      ['', 'y'],
      ['', 'x'],
    ],
    [
      ['', 'y'],
      ['', 'x'],
      ['', 'x'],
    ],
    [1, 0, 2],
  ],
  [
    'name, with one missing',
    [
      ['', 'x'],
      ['', 'y'],
    ],
    [['', 'y']],
    [null, 0],
  ],
  [
    'order',
    [
      ['', 'x'],
      ['', 'y'],
    ],
    [
      ['', ''],
      ['', ''],
    ],
    [0, 1],
  ],
  ['nothing where the ids differ', [['a', 'x']], [['z', '']], [null]],
])('results pair by %s', (_, calls, results, expected) => {
  const paired = pairResults(
    calls.map(([id, name]) => ({ id, name })),
    results.map(([toolCallId, toolName], text) => ({ role: 'tool', toolCallId, toolName, text })),
  );
  expect(paired.map((result) => result?.text ?? null)).toEqual(expected);
});

test('unknown usage and calls that are not read are said to be so', () => {
  const [known, unknown] = conversation('anthropic', OPENING, [
    { ...DONE, user: 'More' },
    { ...DONE, usage: null },
  ]);
  const unread = newExchange({ url: 'https://models.example/v9/ponder', status: 200, req: '{"model":"m"}', res: '{}' });
  const run = pipelineRun([known, unread, unknown]);
  expect(inspect(run)).toMatchObject({
    profile: 'general',
    notRead: [1],
    calls: [
      { index: 0, api: 'anthropic', tokens: { input: 100, output: 20 } },
      { index: 2, thread: 0, tokens: null },
    ],
  });
  const summary = summaryLines(run).join('\n');
  expect(summary).toContain('at least 120 tokens');
  expect(summary).toContain('Tokens: at least 100 in, at least 20 out; unknown for 2 calls');
  expect(summary).toContain('models.example/v9/ponder (call 1)');
  expect(summaryLines(pipelineRun([unknown])).join('\n')).toMatch(/tokens unknown.*\nTokens: unknown/);
});
