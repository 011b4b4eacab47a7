import { expect, test } from 'vitest';
import { applyPassTest, parsePassTest } from '../../../src/analysis/verdicts/pass-test.ts';

test.each([
  ['ok', '{"ok":true}', true],
  ['ok', '{"ok":"false"}', false],
  ['ok', '{"ok":"perhaps"}', null],
  ['ok', '{"fine":true}', null],
  ['verdict=accept', 'Here:\n```json\n{"verdict":"Accept"}\n```', true],
  ['verdict == "needs work"', 'I say {"verdict":"needs work"}, sadly.', true],
  ['verdict!=reject', '{"verdict":"reject"}', false],
  ['verdict!=reject', '{"verdict":null}', null],
  ['verdict!=reject', 'I reject it.', null],
  ['pass=true', '{"pass":true}', true],
  ['score>=4', '{"score":4}', true],
  ['score>4', '{"score":"4"}', false],
  ['score>=4', '{"score":"high"}', null],
  ['score=4', '{"score":"4.0"}', true],
  ['score>=4', 'The form is {"score":0}. Mine: {"score":5}', true],
  ['a.b[1].risk<0.5', '{"a":{"b":[{"risk":1},{"risk":0.2}]}}', true],
  ['$[0]["a.b"] ≤ -1', '[{"a.b":-1}]', true],
  ['結果=通過', '{"結果":"通過"}', true],
  ['constructor', '{}', null],
])('%s on %s gives %s', (source, reply, pass) => {
  expect(applyPassTest(parsePassTest(source), reply)?.pass ?? null).toBe(pass);
});

test.each(['', '>=4', 'score>=', 'score=>4', 'score>=high', 'a..b', 'a[', 'a=1 && b=2', 'score is 4'])(
  '"%s" is refused',
  (source) => expect(() => parsePassTest(source)).toThrow('is not a pass test'),
);
