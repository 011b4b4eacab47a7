import { expect, test } from 'vitest';
import { fieldsIn, passesTest, problemWithTest, testFor } from '../../../viewer/bench/pass-fields.ts';

test('each field of a reply gives a pass test that can read that reply', () => {
  const json = { ok: false, verdict: 'revise', 'a.b': { c: [4, 'so "so" = good'] }, 結果: '通過', $: 'no', none: null };
  const reply = `Here it is: ${JSON.stringify(json)}`;
  expect(fieldsIn(reply).map((field) => [testFor(field), passesTest(testFor(field), reply)])).toEqual([
    ['ok', false],
    ['verdict!=revise', false],
    ['["a.b"].c[0]>=4', true],
    [`["a.b"].c[1]='so "so" = good'`, true],
    ['結果=通過', true],
    ['["$"]', false],
  ]);
  expect([fieldsIn('Fine.'), problemWithTest(' ')]).toEqual([[], null]);
  expect(problemWithTest('score>').en).toContain('nothing to compare with');
});
