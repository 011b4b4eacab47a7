import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findingsOf } from '../../../../src/analysis/findings/index.ts';
import { inspect } from '../../../../src/analysis/inspect.ts';
import { RULES } from '../../../../src/apps/index.ts';
import { siteEntry } from '../../../../src/apps/line-chat-maker/publishing/entry.ts';
import { recordingFromJson } from '../../../../src/formats/recording/read.ts';
import { readRun } from '../../../../src/index.ts';
import { ROOT } from '../../../support/files.js';
import {
  art,
  CHAT_URL,
  chat,
  completion,
  critic,
  executor,
  fullRun,
  job,
  rewrite,
  runOf,
  texts,
  verdict,
  writer,
} from '../../../support/runs.js';

const sticker = { type: 'msg', kind: 'sticker', side: 'right' };
const reads = (length) => Array(length).fill(['get_script', {}]);
const answers = (model, more) => [writer('a', { res: completion({ content: 'a' }, { model }), ...more })];

/** Each is [name, calls, the rules that fire, words in their messages, the rest of the file]. */
const CASES = [
  [
    'bad JSON from the critic',
    [critic('{"total": 18, "pass": true, "feedback": "a\nb"}')],
    ['critic-unparsed'],
    /raw line break.*Repaired, the verdict is 18/,
  ],
  ['a verdict with no total', [critic('{"feedback": "fine"}')], ['critic-unparsed'], /no number under "total"/],
  [
    'a 429 at the critic',
    [critic('', { status: 429, res: '{"error":"spent"}' })],
    ['critic-unparsed', 'call-failed'],
    /unjudged. The provider answered 429/,
  ],
  [
    'a stop at the critic',
    [critic('', { state: 'stopped', err: 'AbortError', status: null, res: null })],
    ['critic-unparsed'],
    /user stopped/,
  ],
  ['a reload at the critic', [critic('', { state: 'interrupted', status: null, res: null })], []],
  [
    'a critic’s reply that the exporter cut',
    [critic('', { res: '{"cho', resGap: 'exporter' })],
    ['body-damaged'],
    /cut by the exporter/,
  ],
  ['a pass below the total', [critic(verdict(7, 7, { pass: true }))], ['critic-rule-broken'], /total 14.*total ≥ 16/],
  ['a pass with a low score', [critic(verdict(12, 5))], ['critic-rule-broken'], /real 5/],
  ['a rejection above the line', [critic(verdict(9, 9, { pass: false }))], ['critic-rule-broken'], /rejected/],
  [
    '"pass": "false"',
    [critic(verdict(3, 3, { pass: 'false' }))],
    ['critic-rule-broken'],
    /wrote "false".*took it as a pass/,
  ],
  ['a wrong sum', [critic(verdict(9, 9, { total: 19 }))], ['critic-sum-wrong'], /19.*18/],
  [
    'three rejections',
    [writer('a'), critic(verdict(3, 3)), rewrite('b'), critic(verdict(5, 5)), rewrite('c'), critic(verdict(4, 4))],
    ['critic-gave-up'],
    /draft 2/,
  ],
  ['a rejection so far', [writer('a'), critic(verdict(3, 3))], []],
  ['41 messages', executor([['apply_script', { messages: texts(41) }]]), ['script-too-long'], /41/],
  [
    '40 messages and a batch of 8',
    executor([
      ['apply_script', { messages: texts(32) }],
      ['append_messages', { messages: texts(8) }],
    ]),
    [],
  ],
  ['a batch of 9', executor([['append_messages', { messages: texts(9) }]]), ['batch-too-large'], /9 messages/],
  [
    'the script sent twice more',
    executor(Array(3).fill(['apply_script', { messages: texts(9) }])),
    ['script-resent'],
    /2 times.*220 tokens/,
  ],
  [
    'people first, then the script',
    executor([
      ['apply_script', { people: [] }],
      ['apply_script', { messages: texts(20) }],
    ]),
    [],
  ],
  [
    'dropped messages',
    executor([['apply_script', { messages: [{ text: 'a' }] }, { messages: 0, dropped: 1 }]]),
    ['messages-dropped'],
    /1 had no "type"/,
  ],
  [
    'a sticker with no description',
    executor([['apply_script', { messages: [sticker] }]]),
    ['image-description-lost'],
    /schema has no imgDesc/,
  ],
  [
    'a sticker that was described later',
    executor([
      ['apply_script', { messages: [sticker] }],
      ['apply_script', { messages: [{ ...sticker, imgDesc: 'x' }] }],
    ]),
    [],
  ],
  [
    'a sticker that the draft already had',
    executor([['apply_script', { messages: [sticker] }]], { script: { messages: [sticker] } }),
    [],
  ],
  [
    'an avatar on a new sticker',
    executor([['apply_script', { messages: [{ ...sticker, imgDesc: 'a cat', img: '@img0' }] }]], {
      script: { people: [{ id: 'p1', name: 'Left', avatar: '@img0' }], messages: [] },
    }),
    ['picture-reused'],
    /1 new message.*no\. 1.*avatar/,
  ],
  [
    'a picture that came as a link',
    [{ url: 'https://example.org/v1/images/generations', method: 'POST', status: 200, res: '{"data":[{"url":"a"}]}' }],
    ['picture-missing'],
    /only a link/,
  ],
  [
    'the limit, in the log',
    executor(reads(3), { closes: false }),
    ['loop-limit'],
    /3 steps/,
    { logs: ['warn|已達迴圈上限(3)'] },
  ],
  [
    'the default limit, with no log',
    executor(reads(30), { closes: false }),
    ['loop-limit', 'tool-call-repeated'],
    /30 steps/,
  ],
  ['a loop that the user stopped', executor(reads(3), { closes: false }), []],
  ['prose from the art director', [art(['(照片):a'], 'Sure!')], ['art-unparsed'], /could not read/],
  ['a missing cell', [art(['(照片):a', '(貼圖):b'], '[{"cell":1,"prompt":"p"}]')], ['art-unparsed'], /cell 2/],
  ['another model', answers('other'), ['model-swapped'], /other answered/],
  ['a smaller model of the same name', answers('m-mini'), ['model-swapped']],
  [
    'a swap told only in the header',
    answers('m', { resHeaders: { 'x-lcm-upstream': 'groq:openai/other' } }),
    ['model-swapped'],
    /free proxy/,
  ],
  ['dated versions', ['m-2026-01-31', 'vendor/m-0613', 'M:latest'].flatMap((model) => answers(model)), []],
  [
    'the token limit',
    [writer('', { res: completion({ content: 'a' }).replace('stop', 'length') })],
    ['reply-truncated'],
  ],
  [
    'reasoning and no answer',
    [writer('', { res: completion({ content: '', reasoning_content: 'hm' }) })],
    ['reply-empty'],
    /on reasoning/,
  ],
  [
    'a refused tool call',
    [
      chat(
        {},
        {},
        { status: 400, res: '{"error":{"code":"tool_use_failed","message":"bad","failed_generation":"{oops"}}' },
      ),
    ],
    ['call-failed'],
    /model's mistake.*\{oops/,
  ],
  ['a network failure', [{ url: CHAT_URL, err: 'TypeError: Failed to fetch' }], ['call-failed'], /network/],
  ['a stop by the user', [{ url: CHAT_URL, err: 'AbortError: aborted' }], []],
  [
    'a picture stored as text',
    [...job().slice(0, 2), { url: 'https://example.org/images/file', status: 200, res: '\uFFFDPNG\r\n' }],
    ['body-damaged'],
    /destroyed/,
  ],
];

test.each(CASES)('%s', (_name, calls, rules, words = /^/, more = {}) => {
  const { findings } = inspect(runOf(calls, more));
  expect(findings.map(({ rule }) => rule)).toEqual(rules);
  expect(findings.map(({ message }) => message).join(' ')).toMatch(words);
  for (const { call, evidence, advice } of findings) {
    expect(calls[call]).toBeDefined();
    // A stopped call has no text to show.
    expect(evidence.some((text) => text.trim())).toBe(calls[call].state !== 'stopped');
    expect(advice).toMatch(/\.$/);
  }
});

test('every rule has a case and is documented', () => {
  const manual = readFileSync(path.join(ROOT, 'docs/reference/findings.md'), 'utf8');
  const folder = path.join(ROOT, 'tests/unit');
  const tests = readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.test.js'))
    .map((name) => readFileSync(path.join(folder, name), 'utf8'));
  for (const { id, severity } of RULES) {
    expect(
      tests.some((source) => source.includes(`'${id}'`)),
      id,
    ).toBe(true);
    expect(manual).toContain(`| \`${id}\` | ${severity} |`);
  }
});

test('a sound run has no finding, and true counts', () => {
  expect(inspect(readRun(recordingFromJson(fullRun())))).toMatchObject({
    topic: 'topic',
    roles: { writer: 2, critic: 2, executor: 2, art: 1, image: 1 },
    verdicts: [
      { total: 10, pass: false },
      { total: 18, pass: true },
    ],
    messages: 3,
    messagesAfterEachWrite: [3],
    tokens: { input: 700, output: 70 },
    findings: [],
  });
});

test('a rule that throws stops no other', () => {
  const broken = { ...RULES[0], find: () => JSON.parse('{') };
  expect(
    findingsOf(runOf([critic(verdict(9, 9, { total: 19 }))]), [broken, ...RULES]).map(({ what }) => what.en),
  ).toEqual(['This check could not be made.', expect.stringContaining('total of 19')]);
});

test('any value in any place of a call breaks neither the reader, a rule nor the site entry', () => {
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 1 }));
  fc.assert(
    fc.property(fc.nat(), fc.constantFrom('req', 'res'), fc.nat(30), value, (pick, side, place, junk) => {
      const file = fullRun();
      const call = file.rec[pick % 8];
      let seen = 0;
      const spoil = (key, item) => {
        if (seen++ === place) return junk;
        return key === 'arguments' && typeof item === 'string' ? JSON.stringify(JSON.parse(item, spoil)) : item;
      };
      call[side] = JSON.stringify(JSON.parse(call[side], spoil));
      const run = readRun(recordingFromJson(file));
      for (const rule of RULES) rule.find(run);
      expect(siteEntry(run).topic).toBe('topic');
    }),
    { seed: 4, numRuns: 400 },
  );
});
