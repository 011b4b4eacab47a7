import { describe, expect, test } from 'vitest';
import { MEASURES, meanOf } from '../../../src/analysis/trends/measures.ts';
import { pipelinesOf, roleNamed } from '../../../src/analysis/trends/pipelines.ts';
import { sampleOf } from '../../../src/analysis/trends/run-sample.ts';
import { shiftsOf } from '../../../src/analysis/trends/shifts.ts';
import { inOrderSeen, versionsOf } from '../../../src/analysis/trends/versions.ts';
import { evidenceText } from '../../../src/analysis/trends/wording.ts';
import { readRun } from '../../../src/apps/index.ts';
import { conversation, DINNER_PROMPTS, pipelineRecording } from '../../support/pipelines.js';
import { dinner, MENDED, pantryTool } from '../../support/trends.js';

const entriesOf = (recordings) => recordings.map((one) => ({ id: one.id, sample: sampleOf(readRun(one)) }));
const days = (...options) => options.flat().map((one, at) => dinner(at + 1, one));
const times = (length, options) => Array.from({ length }, () => options);
function versionsIn(recordings, by) {
  const pipelines = pipelinesOf(entriesOf(recordings));
  expect(pipelines).toHaveLength(1);
  return versionsOf(pipelines[0], by && roleNamed(pipelines[0], by));
}
const sizes = (versions) => versions.map(({ runs }) => runs.length);
const planning = (more, user) => ({ planner: `${DINNER_PROMPTS.planner} ${more}`, user });
const failures = (recordings) => shiftsOf(versionsIn(recordings)).filter(({ rule }) => rule === 'tool-failed');

describe('a version', () => {
  test.each([
    ['Today is Monday, 6 January 2025.', 'Today is Friday, 14 March 2025.'],
    ['Today is Monday.', 'Today is Friday.'],
    ['Now: 2025-01-06T10:00:00Z', 'Now: 2025-03-14T23:10:05Z'],
    ['You are helping Alice.', 'You are helping Mary Ann Smith.'],
    ["The user's name is bob.", "The user's name is Carol."],
    ['Serve customer 48213 (a@b.example).', 'Serve customer 99120 (cd@e.example).'],
    ['\nTopic: cats\nBe brief.', '\nTopic: the history of tea\nBe brief.'],
    ['The topic is "cats".', 'The topic is "old dogs".'],
    ['Write a story about cats.', 'Write a story about two old dogs.'],
    ['<context>Leeks are green.</context>', '<context>Rice is white. Use it.</context>'],
    [
      '\nDocuments:\nLeeks are green.\n\nAnswer briefly.',
      '\nDocuments:\nRice is white.\nIt is dry.\n\nAnswer briefly.',
    ],
    ['Reply as {"a":1,"b":{"c":2,"d":3}}.', 'Reply as {"b":{"d":3,"c":2},"a":1}.'],
    ['今天是2025年1月6日。你正在協助王小明規劃晚餐。', '今天是2025年3月14日。你正在協助李四規劃晚餐。'],
    ['主題：貓咪', '主題：辦公室的午餐'],
  ])('is not made by filling in: %s', (a, b) => {
    expect(sizes(versionsIn(days(planning(a), planning(b))))).toEqual([2]);
  });

  test('is not made by the user’s words, wherever they stand', () => {
    const cooking = (dish) => planning(`Cook ${dish} tonight.`, dish);
    expect(sizes(versionsIn(days(cooking('leek soup'), cooking('a pie'))))).toEqual([2]);
  });

  test.each([
    ['Keep it short.', 'Keep it long.'],
    ['Use at most 3 steps.', 'Use at most 5 steps.'],
    ['Write about 100 words.', 'Write about 200 words.'],
    ['Answer in French.', 'Answer in German.'],
    ['End with "done".', 'End with "over".'],
    ['\nTone: formal', '\nTone: casual'],
    ['\nThe menu is formal.', '\nThe menu is casual.'],
    ['Be careful about salt.', 'Be careful about sugar.'],
    ['Pass when total>=48.', 'Pass when total>48.'],
    ['\nTopic: cats\nThe menu is formal.', '\nTopic: cats\nThe menu is casual.'],
    ['Today is 2025-01-06. Be brief.', 'Today is 2025-01-07. Be thorough.'],
    ['請寫得簡短。', '請寫得詳細。'],
  ])('is made by one word: %s', (a, b) => {
    const versions = versionsIn(days(planning(a), planning(b)));
    expect(versions.map(({ changes }) => changes.map(({ what }) => what.en))).toEqual([
      [],
      ['PLANNER: the prompt changed'],
    ]);
  });

  test('is made by a schema field, and not by the order of keys', () => {
    const reordered = { tool: pantryTool({ shelf: { type: 'number' }, item: { type: 'string' } }) };
    const versions = versionsIn(days({}, MENDED, reordered));
    expect(sizes(versions)).toEqual([1, 2]);
    expect(versions[1].changes[0].what.en).toBe('WORKER: pantry gained shelf');
  });

  test('is rejoined, and a run that skips a role stays with the one in use', () => {
    const versions = versionsIn(days({ worker: null }, {}, MENDED, { worker: null }, {}));
    expect(versions.map(({ runs }) => runs.map(({ id }) => id))).toEqual([
      ['day-1', 'day-2', 'day-5'],
      ['day-3', 'day-4'],
    ]);
  });

  test('of one role follows it through edits, by any of its ids', () => {
    const rewritten = { worker: 'You cook. Look in the pantry, then name a dish.' };
    const recordings = days({}, planning('Be brief.'), rewritten, { worker: null });
    expect(sizes(versionsIn(recordings, 'worker'))).toEqual([2, 1]);
    expect(sizes(versionsIn(recordings, readRun(recordings[2]).roles[1].id))).toEqual([2, 1]);
  });
});

test('another pipeline is kept apart', () => {
  const asked = conversation('anthropic', { system: 'Translate the text into French.', user: 'Hi' }, [
    { text: 'Salut' },
  ]);
  const pipelines = pipelinesOf(entriesOf([dinner(1), pipelineRecording(asked), dinner(2)]));
  expect(sizes(pipelines)).toEqual([2, 1]);
});

test('time orders the runs only where each has one', () => {
  const [late, early] = entriesOf([dinner(2), dinner(1)]);
  expect(inOrderSeen([late, early])).toEqual({ order: 'recorded', entries: [early, late] });
  const timeless = { id: 'x', sample: { ...late.sample, at: null } };
  expect(inOrderSeen([late, timeless, early])).toEqual({ order: 'given', entries: [late, timeless, early] });
});

test('a run with unknown usage counts in the mean, which is then a lower bound', () => {
  const mean = (...options) => meanOf(entriesOf(days(...options)), MEASURES.tokens);
  expect(mean({}, { usage: null })).toEqual({ mean: 300, n: 2, isPartial: true });
  expect(mean({}, {})).toEqual({ mean: 360, n: 2, isPartial: false });
  expect(meanOf(entriesOf(days({})), MEASURES.dollars)).toBeNull();
});

describe('a shift', () => {
  test('pools small versions, and names the change that it coincides with', () => {
    const [shift] = failures(days(times(5, {}), times(2, MENDED), times(2, { ...MENDED, ...planning('Be brief.') })));
    expect(shift.outcome).toBe('went-away');
    expect(evidenceText(shift).en).toBe(
      '5 of 5 runs in version 1, then 0 of 4 runs in versions 2–3 (Fisher’s test, p = 0.0079). That coincides with version 2 (WORKER: pantry gained shelf).',
    );
  });

  test('is not claimed of three runs against three', () => {
    expect(failures(days(times(3, {}), times(3, MENDED)))).toMatchObject([{ outcome: 'too-few' }]);
  });

  test('that came and went is told twice', () => {
    const found = failures(days(times(6, { fails: false }), times(6, planning('Hurry.')), times(6, MENDED)));
    expect(found.map(({ outcome, at }) => [outcome, at.number])).toEqual([
      ['came', 2],
      ['went-away', 3],
    ]);
  });

  test('rests neither on copies nor on runs that never reached the role at fault', () => {
    const copies = [...times(6, dinner(1)), ...times(6, dinner(2, MENDED))];
    expect(failures(copies)).toMatchObject([{ outcome: 'too-few', leftOut: 10 }]);
    const stopped = days(times(6, {}), times(6, { ...planning('Hurry.'), worker: null }));
    expect(failures(stopped)).toMatchObject([{ outcome: 'too-few', after: { n: 0 } }]);
  });
});
