import { expect, test } from 'vitest';
import { compareRuns } from '../../../src/analysis/compare/index.ts';
import { olderFirst } from '../../../src/analysis/compare/time.ts';
import { diffReport } from '../../../src/cli/reports/diff.ts';
import { chat, completion, runAs } from '../../support/runs.js';

const [MONDAY, FRIDAY] = [Date.UTC(2026, 2, 2, 9), Date.UTC(2026, 2, 6, 15)];
const ask = (system, user, reply = 'ok', more = {}) => {
  const messages = [...(system ? [{ role: 'system', content: system }] : []), { role: 'user', content: user }];
  return chat({ messages }, { content: reply }, more);
};
const runAt = (start, calls, gap = 100) =>
  runAs(
    'general',
    calls.map((call, position) => ({ ...call, at: start + position * gap })),
  );
const compare = (before, after, gap) => compareRuns(runAt(MONDAY, before, gap), runAt(FRIDAY, after, gap));
const causes = ({ steps }) => steps.map((step) => step.causes.join());
const words = ({ steps }) => steps.flatMap(({ changes }) => changes.map(({ removed, added }) => `${removed}→${added}`));

test('a role added in the middle is one new role, and the writer keeps its one changed word', () => {
  const planner = ask('You are a planner. Reply with steps.', 'Lisbon');
  const writer = (kind) => ask(`You are a travel writer. Write a ${kind} guide.`, 'The plan');
  const checker = ask('You are a fact checker. List doubtful claims.', 'The plan');
  expect(
    compare([planner, writer('short')], [planner, checker, writer('funny')]).highlights.map(({ en }) => en),
  ).toEqual(['fact checker: a new role', 'travel writer: the system prompt changed, “short” → “funny”']);
});

test('the time and an id in a prompt are no change, and a date that a person changed is one', () => {
  const call = (at, day) =>
    ask(`Plan. It is ${new Date(at).toISOString()}. Session ${crypto.randomUUID()}.`, `Arriving ${day}`);
  const same = compare([call(MONDAY, 'May 3')], [call(FRIDAY, 'May 3')]);
  expect([same.firstDifference, same.highlights, same.sameRequests]).toEqual([null, [], true]);
  expect(words(compare([call(MONDAY, 'May 3')], [call(FRIDAY, 'December 24')]))).toEqual(['May 3→December 24']);
});

test('instructions in a user message are a prompt, with their changed words', () => {
  const call = (kind) => ask('', `Write a ${kind} paragraph about this topic:\nheat pumps`);
  const comparison = compare([call('short')], [call('long')]);
  expect([causes(comparison), words(comparison)]).toEqual([['prompt'], ['short→long']]);
});

test('the runs part where the same request got another reply, and the next input follows', () => {
  const calls = (draft) => [ask('Plan.', 'go'), ask('Write.', 'ok', draft), ask('Judge.', draft)];
  const comparison = compare(calls('A red fox'), calls('A grey fox'));
  expect(causes(comparison)).toEqual(['', 'reply', 'input']);
  expect(comparison.firstDifference.step).toBe(1);
});

test('parallel calls are paired by content, in whatever order they started', () => {
  const calls = (system, cities) => cities.map((city) => ask(system, `The city of ${city}`, `${city} is fine`));
  const comparison = compare(
    calls('Describe it.', ['Oslo', 'Rome', 'Bern']),
    calls('Describe it well.', ['Bern', 'Oslo', 'Rome']),
    1,
  );
  expect(comparison.steps.map((step) => step.calls.a)).toEqual([2, 0, 1]);
  expect(causes(comparison)).toEqual(['prompt', 'prompt', 'prompt']);
});

test('a failed attempt is a call of its own, and its retry meets the other answer', () => {
  const failed = ask('Plan.', 'go', '', { status: 429, res: '{"error":{"message":"Slow down"}}' });
  expect(causes(compare([failed, ask('Plan.', 'go')], [ask('Plan.', 'go')]))).toEqual(['removed', '']);
});

test('two runs are put in order of time', () => {
  const [older, newer] = [MONDAY, FRIDAY].map((at) => runAt(at, [ask('Plan.', 'go')]));
  expect(olderFirst({ a: newer, b: older }).a).toBe(older);
  expect(olderFirst({ a: older, b: newer }).a).toBe(older);
});

test('the report has dates, says that usage is unknown, and counts no messages in a general run', () => {
  const silent = ask('Plan.', 'go', 'ok', { res: completion({ content: 'ok' }, { usage: undefined }) });
  const report = diffReport({ a: 'a', b: 'b' }, compare([silent], [silent, ask('Write.', 'ok')])).join('\n');
  expect(report).toContain('a (2026-03-02 09:00:00 UTC) → b (2026-03-06 15:00:00 UTC)');
  expect(report).toMatch(/Tokens +unknown {2}→ {2}at least 110/);
  expect(report).not.toContain('Messages');
});
