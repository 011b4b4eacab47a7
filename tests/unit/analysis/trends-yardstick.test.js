import { expect, test } from 'vitest';
import { pipelinesOf } from '../../../src/analysis/trends/pipelines.ts';
import { sampleOf } from '../../../src/analysis/trends/run-sample.ts';
import { isClear, shiftsOf } from '../../../src/analysis/trends/shifts.ts';
import { rulesOf, tallyOf, versionsOf } from '../../../src/analysis/trends/versions.ts';
import { readRun } from '../../../src/apps/index.ts';
import { trendLines } from '../../../src/cli/reports/trends.ts';
import { chat, recordingOf, verdict } from '../../support/runs.js';

const JOB = 'You are the reviewer of harbour surveys. Weigh each survey for accuracy, clarity and coverage.';
const format = (schema) => ({ response_format: { type: 'json_schema', json_schema: { name: 'review', schema } } });
const SETUPS = [
  { system: `${JOB} Reply in JSON.` },
  { system: `${JOB} Your reply is parsed by a program, so it must be valid JSON.` },
  { system: `${JOB} Be brief.` },
  { system: `${JOB} Give a mark.`, ...format({ type: 'object', required: ['mark'] }) },
  { system: `${JOB} Give a note.`, ...format({ type: 'object', required: ['note'] }) },
];
const REPLIES = ['Looks fine.', '{"mark":3}', '{"note":"ok"}', ''];

/** One version for each setup, and in each one run for each reply. */
function trendOf(setups, replies, { checks, profile = 'general' } = {}) {
  const entries = setups.flatMap(({ system, ...request }, version) =>
    replies.map((content, position) => {
      const messages = [
        { role: 'system', content: system },
        { role: 'user', content: 'Survey' },
      ];
      const call = chat({ messages, ...request }, { content }, { at: 1000 * version + position });
      return {
        id: `${version}-${position}`,
        sample: sampleOf(readRun({ ...recordingOf([call]), appId: profile }, checks)),
      };
    }),
  );
  const [pipeline] = pipelinesOf(entries);
  const versions = versionsOf(pipeline);
  expect(versions).toHaveLength(setups.length);
  return { pipeline, versions, shifts: shiftsOf(versions) };
}
const tallies = ({ versions }, rule) => versions.map(({ runs }) => tallyOf(runs, rule));
const five = (reply) => Array(5).fill(reply);
const [ALL, NONE] = [
  { k: 5, n: 5 },
  { k: 0, n: 0 },
];

test('a new wording of the demand for JSON does not make the fault go away', () => {
  expect(tallies(trendOf(SETUPS.slice(0, 2), five('Looks fine.')), 'reply-not-json')).toEqual([ALL, ALL]);
});

test('equal replies never give a difference, whatever the prompts', () => {
  const checks = { roles: [{ promptContains: 'Give a', replySchema: { required: ['mark'] } }] };
  let seed = 7;
  const pick = (items) => {
    seed = (seed * 48271) % 2147483647;
    return items[seed % items.length];
  };
  for (const before of SETUPS)
    for (const after of SETUPS.filter((setup) => setup !== before))
      for (const replies of [five(pick(REPLIES)), five().map(() => pick(REPLIES))]) {
        const trend = trendOf([before, after], replies, { checks });
        expect(trend.shifts.filter(isClear)).toEqual([]);
        for (const rule of rulesOf(trend.versions).keys()) {
          const checked = tallies(trend, rule).filter(({ n }) => n > 0);
          expect(checked.at(-1), rule).toEqual(checked[0]);
        }
      }
});

test.each(SETUPS.slice(1))('a check that was not made never shows as 0: $system', (after) => {
  const checks = { roles: [{ promptContains: 'Reply in JSON.', replySchema: { required: ['total'] } }] };
  const trend = trendOf([SETUPS[0], after], five('{"mark":3}'), { checks });
  expect(tallies(trend, 'check-failed')).toEqual([ALL, NONE]);
  expect(trendLines(trend).join('\n')).toMatch(/check-failed +not checked/);
});

test.each(['pass 條件:total>=2 且每項>=1。', '請從嚴。'])(
  'a critic’s fault does not go away with its pass rule: %s',
  (rule) => {
    const setups = ['pass 條件:total>=16 且每項>=6。', rule].map((line) => ({ system: `你是嚴格的評審\n${line}` }));
    const trend = trendOf(setups, five(verdict(3, 3, { pass: true })), { profile: 'line-chat-maker' });
    expect(tallies(trend, 'critic-rule-broken')).toEqual([ALL, NONE]);
  },
);
