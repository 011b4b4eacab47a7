import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compareRuns } from '../../../../src/analysis/compare/index.ts';
import { passagesOf } from '../../../../src/analysis/overview/searchable-text.ts';
import { timelineOf } from '../../../../src/analysis/overview/timeline.ts';
import { readVerdict } from '../../../../src/analysis/verdicts/read-verdict.ts';
import { withActions } from '../../../../src/apps/line-chat-maker/analysis/actions.ts';
import { cellArea, planGrid, removeGreen } from '../../../../src/apps/line-chat-maker/analysis/pictures/grid.ts';
import { mainBatch } from '../../../../src/apps/line-chat-maker/analysis/pictures/orders.ts';
import { tracePictures } from '../../../../src/apps/line-chat-maker/analysis/pictures/trace.ts';
import { findBreakage, repairVerdict } from '../../../../src/apps/line-chat-maker/analysis/writing/verdict-repair.ts';
import { readRunFile } from '../../../../src/apps/read-file.ts';
import { readRun } from '../../../../src/index.ts';
import { findIn } from '../../../../src/util/search.ts';
import { hasReal, real } from '../../../support/files.js';
import { art, chat, critic, executor, GRID, job, runOf, texts, verdict, writer } from '../../../support/runs.js';
import { needs } from '../../../support/tags.js';

describe('the critic', () => {
  test.each([
    ['a raw line break', '{"total": 50, "feedback": "one\ntwo"}', '\ntwo'],
    ['a comment in a fence', '```json\n{"total": 50 // sum\n}\n```', '// sum'],
    ['other JSON quoted first', 'Like {"total": 70, "pass": true}, so: {"total": 50, "pass": false}', ', so'],
  ])('%s: the app fails, the place is found, and the repair is the critic’s own verdict', (_, reply, place) => {
    expect(readVerdict(reply)).toBeNull();
    expect(reply.slice(findBreakage(reply).at).startsWith(place)).toBe(true);
    expect(repairVerdict(reply).total).toBe(50);
  });

  test('a fence alone does not trouble the app', () => {
    expect(readVerdict('```json\n{"total": 50}\n```')).toMatchObject({ total: 50, pass: false });
  });

  test.each(['{"feedback": "fine"}', 'Like {"total": 70}, so: {"scores": {"arc": 3}', 'no JSON'])(
    '%s has no verdict, repaired or not',
    (reply) => {
      expect([readVerdict(reply), repairVerdict(reply)]).toEqual([null, null]);
    },
  );
});

describe('the executor', () => {
  test('escaped arguments are decoded in the chat and in search, and the raw body keeps them', () => {
    const run = runOf(executor([['append_messages', '{"messages":[{"type":"msg","text":"\\u665a\\u5b89"}]}']]));
    expect(run.script.messages[0].text).toBe('晚安');
    expect(findIn(passagesOf(run.recording, run.calls), '晚安')).toMatchObject({ call: 0, match: '晚安' });
    expect(run.calls[0].exchange.res).toContain('u665a');
  });

  test('arguments that are not JSON still make a step, with their text', () => {
    expect(runOf(executor([['apply_script', '{oops']])).steps[0].tools).toMatchObject([
      { args: null, arguments: '{oops', total: 0 },
    ]);
  });

  test('two calls with empty ids under finish_reason "stop" are paired with their results by order', () => {
    const request = { tools: [{ function: { name: 'get_script' } }], messages: [{ role: 'user', content: 'go' }] };
    const message = {
      role: 'assistant',
      tool_calls: ['first', 'second'].map((name) => ({ id: '', function: { name, arguments: '{}' } })),
    };
    const results = ['A', 'B'].map((content) => ({ role: 'tool', tool_call_id: '', content }));
    const { steps } = runOf([
      chat(request, message),
      chat({ ...request, messages: [...request.messages, message, ...results] }, { content: 'done' }),
    ]);
    expect(steps[0].tools.map(({ name, result }) => name + result)).toEqual(['firstA', 'secondB']);
    expect(steps[1].newMessages.map(({ role }) => role)).toEqual(['assistant', 'tool', 'tool']);
  });

  test('the script starts from the draft, and an empty message gives its reaction to the one before', () => {
    const run = runOf(
      executor([['append_messages', { messages: [...texts(1), { type: 'msg', text: ' ', react: ['❤'] }] }]], {
        script: { messages: texts(2) },
      }),
    );
    expect(run.script.messages.map(({ react }) => react)).toEqual([undefined, undefined, ['❤']]);
  });
});

describe('pictures', () => {
  test('grids are planned and cut as the app does', () => {
    expect([4, 5, 9, 10].map((slots) => Object.values(planGrid(slots)).join('×'))).toEqual([
      '2×2',
      '3×3',
      '3×3',
      '3×4',
    ]);
    const { x, y, width, height } = cellArea({ cols: 3, rows: 4 }, 10);
    expect([x * 300, y * 400, width * 300, height * 400].map(Math.round)).toEqual([108, 308, 84, 84]);
  });

  test.each([
    ['green', [0, 200, 0], [0, 128, 255]],
    ['blue', [0, 0, 200], [255, 255, 255]],
  ])('with %s corners', (_, colour, alphas) => {
    const data = new Uint8ClampedArray(
      Array(400)
        .fill([...colour, 255])
        .flat(),
    );
    data[210 * 4] = 70;
    data[211 * 4] = 95;
    removeGreen({ data, width: 20, height: 20 });
    expect([0, 210, 211].map((pixel) => data[pixel * 4 + 3])).toEqual(alphas);
  });

  test('a description is seen at the step that lost it', () => {
    const picture = (imgDesc) => ({ type: 'msg', kind: 'image', imgDesc });
    const run = runOf(
      [
        ...executor([['apply_script', { messages: [picture(), picture('a dog'), picture('a cow')] }]]),
        art(['(照片):(依脈絡發揮)', '(照片):a dog'], '[{"cell":1,"prompt":"p"}]'),
      ],
      { screenplay: '[圖片:a cat] [圖片:a dog] [圖片:a cow] [貼圖:a hen]' },
    );
    expect(tracePictures(run, mainBatch(run.pictures)).map(({ note, lostAt }) => [note, lostAt])).toEqual([
      ['a cat', 2],
      ['a dog', 5],
      ['a cow', 3],
      ['a hen', 2],
    ]);
  });

  test('a cell drawn again does not replace the grid', () => {
    const { pictures } = runOf([
      art(['(照片):a']),
      ...job(),
      ...job({ prompt: 'one cell', id: 'second-job', picture: GRID.slice(0, 99) }),
    ]);
    expect([mainBatch(pictures).picture.length, pictures.regenerations[0].picture.length]).toEqual([GRID.length, 99]);
  });
});

test('the timeline keeps overlaps and shrinks the user’s pauses', () => {
  const run = runOf([
    writer('a', { at: 5000, ms: 100 }),
    writer('b', { at: 5050, ms: 100 }),
    critic('', { at: 900_000, ms: 10 }),
  ]);
  expect(timelineOf(run).map(({ start }) => start)).toEqual([0, 50, 650]);
});

test('a recording with no actions is given them, each with its calls and log rows', () => {
  const run = runOf([writer('a'), critic(verdict(9, 9)), ...executor([])], {
    logs: ['|earlier', 'prompt|開始製作:', '|step'],
  });
  const { actions, exchanges } = withActions(run);
  expect(actions.map(({ kind, logRows }) => `${kind} ${logRows}`)).toEqual(['write 1', 'build 2']);
  expect(exchanges.map(({ action }) => action)).toEqual([0, 0, 1]);
});

test('comparing shows a new field, a new score and a finding that went away', () => {
  const withField = (call) => ({
    ...call,
    req: call.req.replace('"parameters":{}', '"parameters":{"properties":{"imgDesc":{}}}'),
  });
  const before = runOf([critic(verdict(9, 9)), ...executor([['append_messages', { messages: texts(9) }]])]);
  const after = runOf([
    critic(verdict(9, 9, { scores: { arc: 6, real: 6, logic: 6 } })),
    ...executor([]).map(withField),
  ]);
  expect(compareRuns(before, after).highlights.map(({ en }) => en)).toEqual([
    'The tool schema gained imgDesc',
    'Findings that went away: batch-too-large',
    'The critic gained a score, making 3: logic',
  ]);
  expect(compareRuns(before, before).highlights).toEqual([]);
});

describe('real recordings', needs(hasReal), () => {
  test('the unreadable verdict of run-a85f broke on a raw line break, and can be repaired', () => {
    const { text } = readRun(readRunFile(readFileSync(real('recordings', 'run-a85f.json'))).recording).reviews[0].call
      .reply;
    expect(text[findBreakage(text).at]).toBe('\n');
    expect(Object.keys(repairVerdict(text).scores)).toHaveLength(6);
  });
});
