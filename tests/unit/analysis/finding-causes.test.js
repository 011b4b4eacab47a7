import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { effectsIn, groupFindings } from '../../../src/analysis/findings/groups.ts';
import { findingsOf } from '../../../src/analysis/findings/index.ts';
import { inspect } from '../../../src/analysis/inspect.ts';
import { findingLines } from '../../../src/cli/reports/findings.ts';
import { madePublic } from '../../../src/export/private-mask.ts';
import { recordingFromJson } from '../../../src/formats/recording/read.ts';
import { readRun } from '../../../src/index.ts';
import { say } from '../../../src/util/text.ts';
import { hasReal, readJson, real } from '../../support/files.js';
import {
  art,
  completion,
  critic,
  executor,
  JOB_ID,
  job,
  rewrite,
  runOf,
  texts,
  verdict,
  writer,
} from '../../support/runs.js';
import { needs } from '../../support/tags.js';

const cutOff = (content) => ({ res: completion({ content }).replace('stop', 'length') });
const quoteOnly = { type: 'msg', side: 'right', quote: { name: 'A', text: 'the black one' } };
const withDrop = ['apply_script', { messages: [...texts(9), quoteOnly] }, { messages: 9, dropped: 1 }];
const whole = (length) => ['apply_script', { messages: texts(length) }];
const failedJob = (error) => {
  const [order, poll] = job();
  return [order, { ...poll, res: JSON.stringify({ id: JOB_ID, status: 'failed', error }) }];
};

test.each([
  ['a 429', [critic('', { status: 429, res: '{"error":"spent"}' })], 'critic-unparsed', 'call-failed', ['spent']],
  ['a cut verdict', [critic('', cutOff('{"total'))], 'critic-unparsed', 'reply-truncated', ['{"total']],
  [
    'another call’s failure',
    [writer('', { status: 500, res: '{"error":"x"}' }), critic('no')],
    'critic-unparsed',
    null,
    ['no'],
  ],
  ['a cut plan', [{ ...art(['(照片):a']), ...cutOff('[{"cell') }], 'art-unparsed', 'reply-truncated', ['[{"cell']],
  ['a limit before any answer', [writer('', cutOff(''))], 'reply-empty', 'reply-truncated'],
  ['a failed job', failedJob('no GPU'), 'picture-missing', 'call-failed', ['no GPU']],
  ['a pass by the true sum', [critic(verdict(9, 9, { total: 12 }))], 'critic-rule-broken', 'critic-sum-wrong'],
  ['a pass by neither sum', [critic(verdict(7, 7, { total: 12, pass: true }))], 'critic-rule-broken', null],
  ['an empty rewrite', [writer('a'), critic(verdict(3, 3)), rewrite('')], 'critic-gave-up', 'reply-empty', ['notes']],
  ['a drop, sent again', executor([withDrop, withDrop, whole(10)]), 'script-resent', 'messages-dropped'],
  ['the dropped quote', executor([withDrop, withDrop]), 'messages-dropped', null, ['the black one']],
  ['a drop only in the last sending', executor([whole(9), withDrop]), 'script-resent', null],
  ['a drop long since mended', executor([withDrop, whole(10), whole(11)]), 'script-resent', null],
  ['a drop in an earlier build', [...executor([withDrop]), ...executor([whole(10)])], 'script-resent', null],
  [
    'a break in a long verdict',
    [critic(`{"feedback": "${'a'.repeat(99)}\n${'b'.repeat(99)}"}`)],
    'critic-unparsed',
    null,
    [`${'a'.repeat(40)}\n${'b'.repeat(39)}`, expect.stringContaining('feedback')],
  ],
  ['two too many', executor([whole(42)]), 'script-too-long', null, ['line 40', 'line 41']],
])('the cause and the evidence: %s', (_name, calls, rule, causedBy, evidence) => {
  const found = inspect(runOf(calls)).findings.filter((finding) => finding.rule === rule);
  expect(found).toMatchObject([{ causedBy, ...(evidence && { evidence }) }]);
});

const run = runOf([writer('a'), writer('b'), writer('c')]);
const words = say('words', '字');
const fault = (indexes, follows = [], evidence = []) => {
  const calls = indexes.map((index) => run.calls[index]);
  return { what: words, why: words, cost: words, advice: words, evidence, calls, follows: { rules: follows, calls } };
};
const ruleOf = (id, faults, more) => ({ id, severity: 'warning', title: words, find: () => faults, ...more });
const ids = (findings) => findings.map(({ id }) => id);

test('a rule silences another only on its own calls, and also when it is off', () => {
  const rules = [
    ruleOf('own', [fault([0])], { silences: ['general'] }),
    ruleOf('general', [fault([0]), fault([0, 1]), fault([])]),
  ];
  expect(findingsOf(run, rules).map(({ id, calls }) => [id, calls.length])).toEqual([
    ['own-1', 1],
    ['general-1', 2],
    ['general-2', 0],
  ]);
  expect(ids(findingsOf({ ...run, checks: { off: ['own'] } }, rules))).toEqual(['general-1', 'general-2']);
});

test('an effect stands alone where its cause is off', () => {
  const rules = [ruleOf('effect', [fault([0], ['cause'])]), ruleOf('cause', [fault([0])])];
  expect(findingsOf({ ...run, checks: { off: ['cause'] } }, rules)).toMatchObject([{ rule: 'effect', causedBy: null }]);
});

test('whatever rules declare, every finding is shown once', () => {
  const names = ['a', 'b', 'c'];
  const faults = fc.array(fc.tuple(fc.subarray([0, 1, 2]), fc.shuffledSubarray(names)), { maxLength: 4 });
  fc.assert(
    fc.property(fc.tuple(faults, faults, faults), (declared) => {
      const rules = names.map((name, at) =>
        ruleOf(
          name,
          declared[at].map((one) => fault(...one)),
        ),
      );
      const findings = findingsOf(run, rules);
      const shown = effectsIn([{ effects: groupFindings(findings) }]);
      expect(ids(shown).sort()).toEqual(ids(findings).sort());
    }),
    { seed: 12, numRuns: 300 },
  );
});

test('the terminal puts an effect under its cause, and a warning that led to an error first', () => {
  const rules = [
    ruleOf('other', [fault([1])]),
    ruleOf('cause', [fault([0], [], ['one\ntwo'])]),
    ruleOf('effect', [fault([0], ['cause'])], { severity: 'error' }),
  ];
  const lines = findingLines(findingsOf(run, rules));
  expect(lines.filter((line) => /\(call|>/.test(line))).toEqual([
    'warning: cause (call 0)',
    '    > one two',
    '    error: effect (call 0), caused by cause',
    'warning: other (call 1)',
  ]);
  expect(lines).toContain('  Try:  words');
});

test('the terminal shortens hundreds of findings, long lists and long texts, and says what it left out', () => {
  const evidence = Array(9).fill(`start ${'x'.repeat(5000)} end`);
  const rules = [
    ruleOf('many', [...Array(299).fill(fault([0], [], evidence)), fault([1])]),
    ruleOf('effect', [fault([1], ['many'])]),
  ];
  const lines = findingLines(findingsOf(run, rules));
  expect(lines.length).toBeLessThan(70);
  expect(lines[3]).toMatch(/^ {4}> start x{74}… x{76} end$/);
  expect(lines).toContain('    and 4 more');
  expect(lines.at(-1)).toBe('And 295 more of many, which caused 1 of effect. --json lists them all.');
});

test('a run made public has nothing private in its evidence', () => {
  const secrets = [JOB_ID, 'pictures.example.org', '/home/someone'];
  const own = runOf(failedJob(secrets.join(' ')));
  const evidenceOf = (one) => findingsOf(one).flatMap(({ evidence }) => evidence);
  expect(evidenceOf(own)).toContain(secrets.join(' '));
  for (const secret of secrets) expect(evidenceOf(madePublic(own)).join()).not.toContain(secret);
});

describe('real recordings', needs(hasReal), () => {
  test.each([
    ['run-buy.json', 'messages-dropped', /6 times.*dropped.*41% of/],
    ['run-2.json', 'messages-dropped', /6 times.*dropped.*48% of/],
    ['run-work.json', null, /2 times/],
    ['run-n-plain.json', null, /once/],
  ])('why %s sent its script again', (name, causedBy, message) => {
    const { findings } = inspect(readRun(recordingFromJson(readJson(real('recordings', name)))));
    expect(findings.find(({ rule }) => rule === 'script-resent')).toMatchObject({
      causedBy,
      message: expect.stringMatching(message),
    });
  });
});
