import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { APPS } from '../../../src/apps/index.ts';
import { newBench, readCases } from '../../../src/experiments/bench.ts';
import { benchFromJson } from '../../../src/experiments/read-bench.ts';
import { resultsOf } from '../../../src/experiments/results.ts';
import { waitAskedBy } from '../../../src/experiments/retry-after.ts';
import { runBench } from '../../../src/experiments/runner.ts';
import { fisher, trialsToSettle, wilson } from '../../../src/util/statistics.ts';
import { hasReal, ROOT, readJson, real } from '../../support/files.js';
import { CRITIC_PROMPT, completion, verdict } from '../../support/runs.js';
import { needs } from '../../support/tags.js';

const of = (k, n = 6) => ({ k, n });
describe('statistics', () => {
  test.each([
    [81, 263, 0.2553, 0.3662],
    [15, 148, 0.0624, 0.1605],
    [0, 20, 0, 0.1611],
    [1, 29, 0.0061, 0.1718],
  ])('Wilson for %i of %i', (k, n, low, high) => {
    expect(wilson({ k, n })).toEqual({ low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) });
  });

  test.each([
    [of(3), of(5), 0.5455],
    [of(3, 4), of(1, 4), 0.4857],
    [of(1, 10), of(11, 14), 0.0028],
    [of(0), of(4), 0.0606],
    [of(2), of(2), 1],
  ])('Fisher for %j against %j', (a, b, p) => {
    expect([fisher(a, b), fisher(b, a)]).toEqual([expect.closeTo(p, 4), expect.closeTo(p, 4)]);
  });

  test('the trials said to settle a difference do settle it', () => {
    expect([trialsToSettle(of(3), of(5)), trialsToSettle(of(2), of(2))]).toEqual([36, null]);
    expect(fisher(of(18, 36), of(30, 36))).toBeLessThan(0.05);
  });
});

test.each([
  [{}, '{"error":{"details":[{"quotaId":"RequestsPerMinute"},{"retryDelay":"2.5s"}]}}', 2500],
  [{}, 'Please try again in 1m2.5s.', 62_500],
  [{}, 'Please try again in 250ms', 250],
  [{ 'retry-after': '3' }, '', 3000],
  [{ 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' }, '', 0],
  [{}, 'slow down', null],
  [{}, 'tokens per day (TPD). Please try again in 9s', 'allowance'],
  [{}, '今天的額度用完了', 'allowance'],
  [{ 'retry-after': '86400' }, '', 'allowance'],
])('a 429 with %j and %j asks for %j', (headers, body, wait) => {
  expect(waitAskedBy(headers, body)).toBe(wait);
});

test('a stop keeps the calls under way, and a case with no expectation has only its pass rate', async () => {
  const stopper = new AbortController();
  let asked = 0;
  async function send() {
    if (++asked === 2) stopper.abort();
    return { status: 200, headers: {}, body: completion({ content: verdict(3, 3, { pass: true }) }) };
  }
  const plan = {
    model: 'm',
    baseUrl: '',
    repeats: 9,
    prompts: [{ name: 'p', text: CRITIC_PROMPT }],
    cases: [{ name: 'c', trap: '', script: 's' }],
  };
  const { bench: stopped } = await runBench(newBench(plan), {
    apps: APPS,
    send,
    stop: stopper.signal,
    save: async () => {},
  });
  expect(resultsOf(stopped)).toMatchObject({
    prompts: [{ caught: of(0, 0), passRuleBroken: 2, cases: [{ passed: of(2, 2) }] }],
    comparisons: [],
  });
});

test('a bench file of format version 1 opens whole', () => {
  const { results, ...file } = readJson(path.join(ROOT, 'tests/fixtures/bench-1.json'));
  expect([benchFromJson(file, APPS), resultsOf(benchFromJson(file, APPS))]).toMatchObject([
    { ...file, crewRecorderBench: 2 },
    results,
  ]);
});

test.each(['cases.json', 'cases-draft.json', 'cases-logic.json', 'critic-bench.json'])(
  'the site’s %s reads as cases',
  needs(hasReal),
  (name) => {
    expect(readCases(readFileSync(real('bench', name))).length).toBeGreaterThanOrEqual(2);
  },
);
