import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { APPS } from '../../../src/apps/index.ts';
import { benchFromJson } from '../../../src/experiments/read-bench.ts';
import { recordingFromJson } from '../../../src/formats/recording/read.ts';
import { fileFormat } from '../../../src/formats/versioning.ts';
import { ROOT } from '../../support/files.js';
import { fullRun } from '../../support/runs.js';

const format = fileFormat(
  (file) => file.version,
  [({ title }) => ({ version: 2, name: title }), ({ name }) => ({ version: 3, names: [name] })],
);

test.each([
  { version: 1, title: 'a' },
  { version: 2, name: 'a' },
  { version: 3, names: ['a'] },
])('a file of version $version takes each later step, in order', (file) =>
  expect(format.upgrade(file)).toEqual({ version: format.version, names: ['a'] }),
);

test.each([0, -1, 1.5, '1', undefined])('%s is no version, and takes no step', (version) =>
  expect(format.upgrade({ version, title: 'a' })).toEqual({ version, title: 'a' }),
);

test('a newer recording or bench is refused as newer, whatever its shape has become', () => {
  const newer = /version 2, newer than the version 1 .* Update Crew Recorder/;
  expect(() => recordingFromJson({ crewRecorder: { version: 2 } })).toThrow(newer);
  expect(() => benchFromJson({ crewRecorderBench: 3 }, APPS)).toThrow(/version 3, newer than the version 2 /);
});

test('a version that never existed is named', () => {
  const bench = JSON.parse(readFileSync(path.join(ROOT, 'tests/fixtures/bench-1.json')));
  expect(() => benchFromJson({ ...bench, crewRecorderBench: 0 }, APPS)).toThrow('"crewRecorderBench" is wrong');
  expect(() => recordingFromJson(fullRun({ version: 0 }))).toThrow('"crewRecorder.version" is wrong');
});
