import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findingsOf, hintsOf, readRun, readRunFile } from '../../../../src/index.ts';
import { hasReal, real, SHARED } from '../../../support/files.js';
import { needs } from '../../../support/tags.js';
import { hasTrip, TRIP_SDKS, tripRun } from '../../../support/trip.js';

const TRAFFIC = path.join(SHARED, 'traffic');
const CREWS = path.join(SHARED, 'crews');
const INPUTS = path.join(SHARED, 'inputs');
const brief = ({ rule, calls, causedBy }) =>
  `${rule} ${calls.map(({ index }) => index)}${causedBy ? ` from ${causedBy.rule}` : ''}`;

const runIn = (folder, file) => readRun(readRunFile(readFileSync(path.join(folder, file)), file).recording);

const reportedIn = (run) => [...findingsOf(run).map(brief), ...hintsOf(run).map((hint) => `hint ${brief(hint)}`)];

function hitsIn(folder, isWanted = () => true) {
  const files = readdirSync(folder).filter((file) => /\.har$|^run-.*\.json$/.test(file));
  const hits = files.map((file) => [file, reportedIn(runIn(folder, file)).filter(isWanted)]);
  return Object.fromEntries(hits.filter(([, found]) => found.length > 0));
}

const refused = (calls) => [`tool-arguments-invalid ${calls}`, `tool-failed ${calls} from tool-arguments-invalid`];
const UNKNOWN_THEN_REFUSED = [
  'tool-unknown 0',
  'tool-arguments-invalid 1',
  'tool-failed 0 from tool-unknown',
  'tool-failed 1 from tool-arguments-invalid',
];

const failed = (call) => `call-failed ${call}`;
const cut = (call) => `reply-truncated ${call}`;

/** Model-labelled: every finding and hint was read against its traffic, and each is true. */
const REVIEWED = {
  'anthropic-004.har': [failed(0)],
  'gemini-180.har': [failed(0)],
  'gemini-189.har': [failed(0)],
  'gemini-218.har': refused('0'),
  'gemini-219.har': refused('0,2'),
  'gemini-222.har': [cut(0), ...UNKNOWN_THEN_REFUSED],
  'gemini-223.har': [failed(2), ...refused('0')],
  'gemini-225.har': refused('0'),
  'gemini-226.har': refused('0'),
  'gemini-227.har': UNKNOWN_THEN_REFUSED,
  'gemini-229.har': refused('0'),
  'gemini-230.har': [cut(0), failed(3), ...UNKNOWN_THEN_REFUSED],
  'openai-chat-064.har': [failed(0)],
  'openai-chat-072.har': ['tool-failed 0'],
  'openai-chat-096.har': [failed(0)],
  'openai-chat-116.har': [cut(0), cut(1)],
  'openai-chat-271.har': [cut(0)],
  'openai-chat-272.har': [cut(0)],
  'openai-chat-273.har': [cut(0)],
  'openai-chat-287.har': [cut(0)],
  'openai-chat-313.har': [cut(0), cut(1), failed(2)],
  'openai-responses-121.har': [failed(0)],
  'openai-responses-134.har': [failed(1)],
};

test('real crews have the reviewed hits, and no other', needs(existsSync(CREWS)), () =>
  expect(hitsIn(CREWS)).toEqual({
    'crewai-tool-error.har': ['tool-failed 1'],
    'crewai-unfilled-topic.har': ['hint template-unfilled 0', 'hint template-unfilled 1'],
  }),
);

test.each([
  ['ping-pong.har', ['handoff-loop 0,1,2,3,4,5,6']],
  ['tool-call-as-text.har', ['tool-call-as-text 0']],
  ['value-changed.json', ['handoff-changed 1,0']],
  ['verdict-in-words.json', ['rejected-work-used 2,1']],
  ['context-not-passed.har', ['handoff-dropped 1,0']],
  ['delegate-error-in-words.har', ['tool-failed 0,1']],
  ['single-brace.har', ['hint template-unfilled 0']],
  ['merge-tags.json', []],
  ['word-undefined.json', []],
  ['one-token-router.json', []],
  ['polling.json', []],
  ['empty-after-tool.json', []],
])('%s gives %j', needs(existsSync(INPUTS)), (file, expected) =>
  expect(reportedIn(runIn(INPUTS, file))).toEqual(expected),
);

test('each of nine unfilled prompts is pointed at', needs(existsSync(INPUTS)), () => {
  const run = runIn(INPUTS, 'unfilled.json');
  expect(new Set([...findingsOf(run), ...hintsOf(run)].map(({ calls }) => calls[0])).size).toBe(9);
});

test('real traffic has the reviewed hits, and no other', needs(existsSync(TRAFFIC)), () =>
  expect(hitsIn(TRAFFIC)).toEqual(REVIEWED),
);

test('of the real runs, one reads an unchanged script four times', needs(hasReal), () =>
  expect(hitsIn(real('recordings'), (hit) => /^(hint|tool-|handoff-|reply-not-json|template-)/.test(hit))).toEqual({
    'run-buy.json': ['tool-call-repeated 13,15,18,21 from script-resent'],
  }),
);

test.each(TRIP_SDKS)("trip's faults are found on the %s path, and nothing else", needs(hasTrip), async (sdk) => {
  for (const dynamic of [false, true])
    expect(findingsOf(readRun(await tripRun(sdk, { dynamic }))).map(brief)).toEqual([
      'tool-unknown 2',
      'reply-not-json 12',
      'tool-arguments-invalid 1',
      'tool-failed 1 from tool-arguments-invalid',
      // Vercel's SDK answers an unknown tool in plain words.
      ...(sdk === 'vercel' ? [] : ['tool-failed 2 from tool-unknown']),
      'tool-failed 3,4,5',
      'tool-call-repeated 3,4,5 from tool-failed',
    ]);
});
