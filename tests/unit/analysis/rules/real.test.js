import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findingsOf, readRun, readRunFile } from '../../../../src/index.ts';
import { hasReal, real, SHARED } from '../../../support/files.js';
import { needs } from '../../../support/tags.js';
import { hasTrip, TRIP_SDKS, tripRun } from '../../../support/trip.js';

const TRAFFIC = path.join(SHARED, 'traffic');
const GENERAL = /^(tool-|reply-not-json|template-unfilled)/;
const brief = ({ rule, calls, causedBy }) =>
  `${rule} ${calls.map(({ index }) => index)}${causedBy ? ` from ${causedBy.rule}` : ''}`;

function hitsIn(folder) {
  const files = readdirSync(folder).filter((file) => /\.har$|^run-.*\.json$/.test(file));
  const hits = files.map((file) => {
    const run = readRun(readRunFile(readFileSync(path.join(folder, file)), file).recording);
    return [
      file,
      findingsOf(run)
        .filter(({ rule }) => GENERAL.test(rule))
        .map(brief),
    ];
  });
  return Object.fromEntries(hits.filter(([, found]) => found.length > 0));
}

const refused = (calls) => [`tool-arguments-invalid ${calls}`, `tool-failed ${calls} from tool-arguments-invalid`];
const UNKNOWN_THEN_REFUSED = [
  'tool-unknown 0',
  'tool-arguments-invalid 1',
  'tool-failed 0 from tool-unknown',
  'tool-failed 1 from tool-arguments-invalid',
];

/** Model-labelled: each hit was read, and in each the app's own answer confirms the fault. */
const REVIEWED = {
  'gemini-218.har': refused('0'),
  'gemini-219.har': refused('0,2'),
  'gemini-222.har': UNKNOWN_THEN_REFUSED,
  'gemini-223.har': refused('0'),
  'gemini-225.har': refused('0'),
  'gemini-226.har': refused('0'),
  'gemini-227.har': UNKNOWN_THEN_REFUSED,
  'gemini-229.har': refused('0'),
  'gemini-230.har': UNKNOWN_THEN_REFUSED,
};

test('real traffic has the reviewed hits, and no other', needs(existsSync(TRAFFIC)), () =>
  expect(hitsIn(TRAFFIC)).toEqual(REVIEWED),
);

test('of the real runs, one reads an unchanged script four times', needs(hasReal), () =>
  expect(hitsIn(real('recordings'))).toEqual({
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
