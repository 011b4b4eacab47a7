import { expect, test } from 'vitest';
import { tokensAndTime } from '../../../../src/analysis/rules/rule.ts';
import { runOf, writer } from '../../../support/runs.js';

test.each([
  [12, /and 12 ms$/, /12 毫秒$/],
  [99, /and 99 ms$/, /99 毫秒$/],
  [3460, /and 3\.5 s$/, /3\.5 秒$/],
])('a wasted call of %i ms is never said to take 0.0 s', (ms, en, zh) => {
  const spent = tokensAndTime(runOf([writer('draft', { ms })]).calls);
  expect(spent).toEqual({ en: expect.stringMatching(en), zh: expect.stringMatching(zh) });
});
