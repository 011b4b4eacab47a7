import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inspect } from '../../../src/analysis/inspect.ts';
import { readRunFile } from '../../../src/apps/read-file.ts';
import { packShowcase, unpackShowcase } from '../../../src/export/showcase/pack.ts';
import { writeHar } from '../../../src/formats/har/write.ts';
import { recordingFromJson } from '../../../src/formats/recording/read.ts';
import { writeRecording } from '../../../src/formats/recording/write.ts';
import { readRun } from '../../../src/index.ts';
import { GAPS, newAction, newExchange, newRecording } from '../../../src/model/recording.ts';
import { bodyFrom } from '../../../src/util/bytes.ts';
import { ROOT } from '../../support/files.js';
import { CHAT_URL, fileOf, fullRun, writer } from '../../support/runs.js';

const text = fc.string({ unit: 'binary', maxLength: 20 });
const body = fc.option(
  fc.oneof(
    text,
    text.map((tail) => `{"same start ${tail} same end"}`),
    fc.uint8Array().map(bodyFrom),
  ),
);
const exchange = fc
  .record({
    url: fc.constantFrom(CHAT_URL, 'https://example.org/a.png?x=1'),
    method: fc.constantFrom('GET', 'POST'),
    state: fc.constantFrom('done', 'failed', 'stopped', 'interrupted'),
    status: fc.constantFrom(200, 204, 429),
    at: fc.option(fc.integer({ min: 0, max: 2e12 })),
    ms: fc.nat(),
    req: body,
    res: body,
    resGap: fc.option(fc.constantFrom(...GAPS)),
    resHeaders: fc.constantFrom({}, { 'content-type': 'text/plain' }),
    action: fc.constantFrom(0, null),
  })
  .map(newExchange);
const recording = fc
  .record({
    id: fc.constant('id'),
    name: text,
    topic: text,
    logs: fc.array(text),
    exchanges: fc.array(exchange, { maxLength: 5 }),
    actions: fc.array(
      fc
        .record({ kind: fc.constantFrom('write', 'calls', 'any-kind'), upload: fc.option(fc.uint8Array()) })
        .map(newAction),
      { minLength: 1, maxLength: 3 },
    ),
    pageState: fc.option(fc.constant({ messages: [{ text: '晚安' }] })),
    pageHtml: fc.option(text),
    picture: fc.option(fc.uint8Array()),
    foreign: fc.constantFrom({}, { keys: ['kept'] }),
  })
  .map(newRecording);

const throughPage = async (one) =>
  (await unpackShowcase(await packShowcase({ runs: [{ recording: one }] }))).runs[0].recording;

test.each([
  ['its file', (one) => readRunFile(new TextEncoder().encode(writeRecording(one))).recording],
  ['a HAR', (one) => readRunFile(writeHar(one, '1')).recording],
  ['a standalone page', throughPage],
])('any recording comes back the same from %s', (_, thereAndBack) =>
  fc.assert(
    fc.asyncProperty(recording, async (one) => void expect(await thereAndBack(one)).toEqual(one)),
    { seed: 5, numRuns: 150 },
  ),
);

test('a file of format version 1 opens whole, and is written back unchanged', () => {
  const file = readFileSync(path.join(ROOT, 'tests/fixtures/format-1.json'), 'utf8');
  const { recording: opened } = readRunFile(file);
  expect(inspect(readRun(opened))).toMatchObject({
    messages: 11,
    roles: { writer: 2, critic: 2, executor: 5, art: 1, image: 1 },
  });
  expect(JSON.parse(writeRecording(opened))).toEqual(JSON.parse(file));
});

describe.each([
  ['recording', 'json', fileOf([writer('晚安')])],
  ['HAR', 'har', JSON.parse(writeHar(recordingFromJson(fullRun()), '1'))],
])('a %s', (_, extension, value) => {
  test('with a byte-order mark, CRLF, tabs and an upper-case extension is the same run', () => {
    const saved = Buffer.from(`\uFEFF${JSON.stringify(value, null, '\t').replaceAll('\n', '\r\n')}\r\n`);
    expect(readRunFile(saved, `run-a.${extension.toUpperCase()}`)).toEqual(
      readRunFile(JSON.stringify(value), `run-a.${extension}`),
    );
  });
});

test('the site’s own cut at 400,000 characters is noticed', () => {
  expect(recordingFromJson(fileOf([writer('', { res: 'x'.repeat(400_000) })])).exchanges[0].resGap).toBe('limit');
});
