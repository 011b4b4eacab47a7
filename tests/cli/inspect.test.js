import { describe, expect, test } from 'vitest';
import { cli, hasReal, REAL_RUNS, readJson, real, scratch } from '../support/files.js';
import { critic, fileOf, verdict } from '../support/runs.js';
import { needs } from '../support/tags.js';

test.each([
  [[], 0],
  [['--fail-on', 'error'], 0],
  [['--fail-on', 'warning'], 1],
  [['--fail-on', 'loud'], 2],
])('inspect %j on a run with a warning exits %i', async (flags, code) => {
  const cwd = scratch({
    'run.json': JSON.stringify(fileOf([critic(verdict(9, 9, { total: 19 }))], { topic: 'a\u001b[2Jb' })),
  });
  const result = await cli(['inspect', 'run.json', ...flags], { cwd });
  expect(result.code).toBe(code);
  if (code < 2) expect(result.out).toMatch(/^Topic: a\uFFFD\[2Jb.*warning: critic-sum-wrong \(call 0\)/s);
});

/** The right answers list only the first sixteen rules. The later ones have tests of their own. */
const RULES_NOT_IN_TRUTH = [
  'picture-reused',
  'picture-missing',
  'line-lost',
  'line-changed',
  'tool-unknown',
  'tool-arguments-invalid',
  'tool-failed',
  'tool-call-repeated',
  'tool-result-missing',
  'reply-not-json',
  'handoff-cut',
  'template-unfilled',
];

describe('real recordings', needs(hasReal), () => {
  test.each(REAL_RUNS)('inspect --json on %s agrees with the right answers', async (name) => {
    const {
      topic: _topic,
      tokenUse: _tokenUse,
      handoffs: _handoffs,
      findings,
      hints: _hints,
      profile,
      output,
      calls,
      notRead,
      cost,
      ...facts
    } = JSON.parse((await cli(['inspect', real('recordings', name), '--json'])).out);
    const rules = findings.map(({ rule }) => rule).filter((rule) => !RULES_NOT_IN_TRUTH.includes(rule));
    expect({ ...facts, findings: [...new Set(rules)].sort() }).toEqual(readJson(real('truth.json'))[name]);
    expect([cost.dollars > 0, cost.unknown, cost.assumed.includes('Groq')]).toEqual([true, facts.roles.image, true]);
    expect([profile, notRead, output]).toEqual(['line-chat-maker', [], null]);
    const executorCalls = calls.filter(({ role }) => role === 'executor');
    expect(executorCalls).toHaveLength(facts.roles.executor);
  });
});
