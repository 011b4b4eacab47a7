import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readRunFile } from '../../../src/apps/read-file.ts';
import { journalFile } from '../../../src/formats/journal/file.ts';
import { recordingToJson } from '../../../src/formats/recording/write.ts';
import { plainLedger } from '../../../src/model/ledger.ts';
import { hasReal, REAL_RUNS, ROOT, real } from '../../support/files.js';
import { needs } from '../../support/tags.js';

const recordingIn = (file) => readRunFile(readFileSync(file)).recording;

function expectRoundTrip(recording) {
  const { recording: back, notes } = readRunFile(journalFile(recording));
  expect(notes).toEqual([]);
  expect(recordingToJson(back)).toEqual(recordingToJson(recording));
}

test('a journal of a whole run holds all that the flat file does, with calls out of the order of their times', () => {
  const recording = recordingIn(path.join(ROOT, 'tests/fixtures/format-1.json'));
  expect(recording.actions.length).toBeGreaterThan(0);
  const exchanges = recording.exchanges.map((exchange, at) => ({ ...exchange, at: at % 3 ? 9000 - at : null }));
  const note = { id: 'n', text: 'Look', target: { kind: 'call' }, changedAt: 1, order: 0, orderedAt: 0 };
  expectRoundTrip({
    ...recording,
    exchanges,
    ledger: plainLedger(recording, 0),
    notes: [{ ...note, calls: [{ key: 'k', index: 1, at: 8999 }] }],
    foreign: { saved: { by: 'another tool' }, call: 1 },
  });
});

test('every real run comes back from a journal', needs(hasReal), () => {
  for (const name of REAL_RUNS) expectRoundTrip(recordingIn(real('recordings', name)));
});
