// What is said of the app is what the app did, on scripted recordings.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { findingsOf } from '../../../../src/analysis/findings/index.ts';
import { inspect } from '../../../../src/analysis/inspect.ts';
import { withActions } from '../../../../src/apps/line-chat-maker/analysis/actions.ts';
import { unfinishedWork } from '../../../../src/apps/line-chat-maker/analysis/unfinished.ts';
import { readRunFile } from '../../../../src/apps/read-file.ts';
import { summaryLines } from '../../../../src/cli/reports/summary.ts';
import { readRun } from '../../../../src/index.ts';
import { hasReal, REAL_RUNS, real } from '../../../support/files.js';
import {
  art,
  completion,
  critic,
  executor,
  job,
  rewrite,
  runOf,
  texts,
  verdict,
  writer,
} from '../../../support/runs.js';
import { needs } from '../../../support/tags.js';

const realRun = (name) => readRun(readRunFile(readFileSync(real('recordings', name))).recording);
const rulesOf = (run) => findingsOf(run).map(({ rule }) => rule);
const append = (...messages) => ['append_messages', { messages }];
const mine = (text, more) => ({ type: 'msg', side: 'right', text, ...more });
const photo = (img) => ({ type: 'msg', kind: 'image', side: 'right', img });
const chatAfter = (steps, options) => runOf(executor(steps, options)).script;
const failing = (call, status, message) => ({ ...call, status, res: JSON.stringify({ error: { message } }) });
const ending = (call, state) => ({ ...call, state, status: null, res: null });

describe('the tools', () => {
  test.each([
    ['(略)', [{ type: 'skip', text: '⋯⋯(略)⋯⋯' }]],
    ['(高潮) (略)', [{ type: 'skip', text: '⋯⋯(略)⋯⋯' }]],
    ['（略）', [mine('（略）')]],
    ['(轉折) 回家', [mine('回家')]],
    ['（轉折）回家', [mine('（轉折）回家')]],
    ['(高潮)', []],
    [0, []],
    ['@img4', []],
  ])('the text %s', (text, messages) => {
    expect(chatAfter([append(mine(text))]).messages).toEqual(messages);
  });

  test.each([
    [{ title: '家族(3)' }, { title: '家族', members: 3 }],
    [
      { title: '家族 (3)', members: 8 },
      { title: '家族', members: 8 },
    ],
    [{ title: '家族（3）' }, { title: '家族（3）' }],
    [{ title: '(3)' }, { title: '(3)' }],
  ])('the settings %j', (settings, right) => {
    expect(chatAfter([['apply_script', { settings }]]).settings).toEqual(right);
  });

  test('a message with no side is the last left speaker’s, and an empty cast gets a friend', () => {
    const people = [{ id: 'a' }, { id: 2, name: 'B', avatar: 'https://example.org/b.png', age: 3 }];
    const messages = [{ type: 'msg', text: 'x', personId: '2' }, mine('y'), { type: 'msg', text: 'z' }];
    const { steps } = runOf(
      executor([
        ['apply_script', { people, messages }],
        ['apply_script', { people: [] }],
      ]),
    );
    const speakers = ({ after }) => after.messages.map(({ side, personId }) => personId ?? side);
    expect(steps[0].after.people).toEqual([
      { id: 'a', name: '朋友', avatar: null },
      { id: '2', name: 'B', avatar: null },
    ]);
    expect(steps.slice(0, 2).map(speakers)).toEqual([
      ['2', 'right', '2'],
      ['p1', 'right', 'p1'],
    ]);
  });

  test('a picture keeps one name however it is numbered, and an invented number is no picture', () => {
    const script = { settings: {}, people: [], messages: [photo('@img0'), photo('@img1')] };
    const shown = { ...script, messages: [photo('@img2'), photo('@img3')] };
    const { messages } = chatAfter(
      [append(), ['get_script', {}, shown], ['apply_script', { messages: ['@img3', '@img0', '@img4'].map(photo) }]],
      { script },
    );
    expect(messages.map(({ img }) => img)).toEqual(['@img1', '@img0', null]);
  });

  test.each([
    [{ ok: true, badAvatars: 1 }, null],
    [{ ok: true }, 'data:image/png;base64,AA'],
  ])('an avatar that the model spelled out, answered by %j', (result, avatar) => {
    const people = [{ id: 'a', avatar: 'data:image/png;base64,AA' }];
    expect(chatAfter([['apply_script', { people }, result]]).people[0].avatar).toBe(avatar);
  });

  test('arguments that come as an object are not read', () => {
    const [call] = executor([append()]);
    const toolCall = { function: { name: 'apply_script', arguments: { messages: texts(2) } } };
    expect(runOf([{ ...call, res: completion({ tool_calls: [toolCall] }) }]).script.messages).toEqual([]);
  });

  test('an edit by hand in mid-build shows once the app reports it', () => {
    const edited = { settings: {}, people: [], messages: [mine('edited')] };
    const { messages } = chatAfter([append(mine('a')), ['get_script', {}, edited], append(mine('b'))]);
    expect(messages).toEqual([mine('edited'), mine('b')]);
  });

  test.each([[[0]], [[1]], [[0, 1]]])('steps %j, made during a pause, still reach the chat', (missed) => {
    const calls = executor([0, 1, 2].map((from) => append(...texts(1, from))));
    const run = runOf(calls.filter((_, position) => !missed.includes(position)));
    expect([run.script.messages, run.steps.at(-1).loop]).toEqual([texts(3), 0]);
  });

  test('a pause that ends in another build joins nothing to the first', () => {
    const [first] = executor([append(mine('a'))]);
    const [, ...second] = executor([append(mine('b'))], { task: 'another' });
    const { steps, script } = runOf([first, ...second]);
    expect([steps.map(({ loop }) => loop), steps[0].tools[0].result]).toEqual([[0, 1], null]);
    expect(script.messages).toEqual([mine('b')]);
  });
});

describe('retries', () => {
  const build = executor([append(...texts(1))]);
  const unforced = build.map((call) => ({ ...call, req: call.req.replace('"required"', '"auto"') }));
  const refused = failing(build[0], 400, 'Tool choice is required, but model did not call a tool');
  const garbled = failing(build[0], 400, 'Failed to parse tool call arguments as JSON');

  test.each([
    ['with tool_choice auto', [refused, ...unforced], 1],
    ['after bad arguments, twice', [garbled, garbled, ...build], 1],
    ['by the user, once the app has given up', [garbled, garbled, garbled, ...build], 2],
    ['by the user, after a 429', [failing(build[0], 429, 'Slow down'), ...build], 2],
    ['by the user, after a stop', [ending(build[0], 'stopped'), ...build], 2],
  ])('%s', (_, calls, builds) => {
    const run = runOf(calls);
    expect(withActions(run).actions.map(({ kind }) => kind)).toEqual(Array(builds).fill('build'));
    expect(unfinishedWork(run)).toEqual([]);
  });
});

describe('text that is not a string under content', () => {
  const inParts = (text) => [{ type: 'text', text }];

  test('the critic is unheard, whatever it said', () => {
    const run = runOf([writer('draft'), critic(inParts(verdict(3, 3)))]);
    expect([inspect(run).verdicts, run.writings[0].adopted.text]).toEqual([[null], 'draft']);
    expect(inspect(run).findings).toMatchObject([
      { rule: 'critic-unparsed', message: expect.stringMatching(/list of parts.*verdict is 6: a rejection/) },
    ]);
  });

  test('a rewrite is empty, and the app falls back on the rejected draft', () => {
    const run = runOf([writer('first'), critic(verdict(3, 3)), rewrite(inParts('second'))]);
    expect(run.writings[0].adopted.text).toBe('first');
    expect(rulesOf(run)).toContain('reply-empty');
  });

  test('a refusal is no screenplay', () => {
    const run = runOf([writer('', { res: completion({ content: null, refusal: 'I cannot' }) })]);
    expect(run.writings[0].adopted).toBeNull();
    expect(findingsOf(run).map(({ why }) => why.en)).toEqual(['The model refused: “I cannot”.']);
  });

  test('the art director’s prompts are not read', () => {
    const run = runOf([art(['(照片):a'], inParts('[{"cell":1,"prompt":"p"}]')), ...job()]);
    expect(run.pictures.batches[0].slots[0].prompt).toBeNull();
    expect(findingsOf(run)).toMatchObject([{ rule: 'art-unparsed', why: { en: expect.stringContaining('parts') } }]);
  });
});

describe('dropped messages', () => {
  const said = (run) => findingsOf(run).find(({ rule }) => rule === 'messages-dropped').what.en;

  test('each is named, in the last step too', () => {
    const messages = [mine('a'), mine('', { react: ['❤'] }), { text: 'lost' }, mine('(高潮)'), mine(' '), mine('')];
    expect(said(runOf(executor([append(...messages)], { closes: false })))).toBe(
      'The app dropped 5 messages, in 1 tool call: a lone ❤, which moved to the message before; “lost”, with no "type"; a message of nothing but “(高潮)”; and 1 more.',
    );
  });

  test('one that is sent again is named once', () => {
    const steps = ['', '　'].map((text) => [...append(mine(text, { quote: { text: 'hi' } })), { dropped: 1 }]);
    expect(said(runOf(executor(steps)))).toMatch(/: a reply that only quotes “hi”, sent 2 times\.$/);
  });

  test.each(['run-buy.json', 'run-2.json'])('%s dropped one quote, six times', needs(hasReal), (name) => {
    const run = realRun(name);
    const { quote } = run.steps.flatMap(({ tools }) => tools).find(({ dropped }) => dropped).refused[0].message;
    expect(said(run).split(': ')[1]).toBe(`a reply that only quotes “${quote.text}”, sent 6 times.`);
  });
});

describe('unfinished work', () => {
  const build = executor([append(...texts(2))]);
  const fineTune = executor([append(...texts(1))], { task: '使用者的微調指令:more' });
  const stopped = [build[0], ending(build[1], 'stopped')];
  const pictures = [art(['(照片):a']), ...job()];

  test.each([
    ['a stopped build', stopped, ['build stopped']],
    ['a paused build', [build[0]], ['build unrecorded']],
    ['a reload', [build[0], ending(build[1], 'interrupted')], ['build interrupted']],
    ['a build under way', [ending(build[0], 'pending')], ['build waiting']],
    ['a 429', [build[0], failing(build[1], 429, 'Slow down')], ['build failed']],
    ['words before any tool', executor([]), ['build unrecorded']],
    ['the limit', executor(Array(30).fill(['get_script', {}]), { closes: false }), ['build limit']],
    ['a stopped build, fine-tuned', [...stopped, ...fineTune], ['build stopped']],
    ['a paused fine-tune', [...build, fineTune[0]], ['fine-tune unrecorded']],
    ['a stopped writer', [ending(writer(''), 'stopped')], ['write stopped']],
    ['a pause after a rejection', [writer('a'), critic(verdict(3, 3))], ['write unrecorded']],
    ['a job that was left', pictures.slice(0, 2), ['pictures unrecorded']],
    ['a stopped art director', [ending(pictures[0], 'stopped')], ['pictures stopped']],
    ['a build done over', [...stopped, ...build], []],
    ['a screenplay, not yet built', [writer('a'), critic(verdict(9, 9))], []],
    ['a whole run', [writer('a'), critic(verdict(9, 9)), ...build, ...pictures], []],
  ])('%s', (_, calls, right) => {
    expect(unfinishedWork(runOf(calls)).map(({ work, cause }) => `${work} ${cause}`)).toEqual(right);
  });

  test('a stop between polls is told by the log', () => {
    const logs = ['prompt|AI 補圖:共 1 格', 'err|已停止。', 'warn|later'];
    expect(unfinishedWork(runOf(pictures.slice(0, 2), { logs }))).toMatchObject([{ cause: 'stopped' }]);
  });

  test('the command line says so, and it is no finding', () => {
    const run = runOf(stopped);
    expect(summaryLines(run).slice(-4, -2)).toEqual([
      'The build is unfinished: the user stopped it. (call 1)',
      'Findings: 0',
    ]);
    expect(inspect(run).unfinished).toMatchObject([{ work: 'build', cause: 'stopped', call: 1 }]);
    expect(inspect(runOf(build))).not.toHaveProperty('unfinished');
  });

  test.each(REAL_RUNS)('%s is finished', needs(hasReal), (name) => {
    expect(unfinishedWork(realRun(name))).toEqual([]);
  });
});
