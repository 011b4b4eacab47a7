import { createHash } from 'node:crypto';
import { createReadStream, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseInPieces, writeLargeJsonFile } from '../../../src/core/large-json.ts';
import { MAX_CALLS, MEGABYTE } from '../../../src/core/limits.ts';
import { recordingFromJson } from '../../../src/core/recording/read.ts';
import { newExchange, newRecording } from '../../../src/core/recording/types.ts';
import { recordingFile } from '../../../src/core/recording/write.ts';
import { cli, scratch } from '../../support/files.js';
import { CHAT_URL, fullRun } from '../../support/runs.js';

const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\uFEFFa', '\ud83d', '"}]\\', '晚安\n'));
const value = fc
  .jsonValue({ maxDepth: 3 })
  .chain((inner) => fc.record({ inner: fc.constant(inner), texts: fc.array(text) }));

test('any value is written as JSON.stringify writes it, and read back wherever the pieces end', () =>
  fc.assert(
    fc.asyncProperty(value, fc.integer({ min: 1, max: 40 }), async (one, pieceBytes) => {
      const content = writeLargeJsonFile(one);
      expect(Buffer.from(content).toString()).toBe(JSON.stringify(one, null, 1));
      expect(JSON.stringify(await parseInPieces(content, pieceBytes))).toBe(JSON.stringify(one));
    }),
    { seed: 3, numRuns: 500 },
  ));

test('read in pieces, a file may have a byte-order mark and CRLF', async () => {
  expect(await parseInPieces(Buffer.from('\uFEFF{\r\n\t"a": ["晚安"]\r\n}\r\n'), 2)).toEqual({ a: ['晚安'] });
});

test('read in pieces, a file that is cut anywhere is never taken for whole', async () => {
  const whole = Buffer.from('{"rec":[{"a":"晚\\"}"},{"b":[1]}],"c":2}');
  for (let length = 1; length < whole.length; length++)
    await expect(parseInPieces(whole.subarray(0, length), 4)).rejects.toThrow('cut short');
});

test.each([
  ['nesting past the limit', Buffer.from('['.repeat(1000)), /deeper than the limit/],
  ['UTF-16', Buffer.from('\uFEFF{"a":1}', 'utf16le'), /not UTF-8/],
  ['other text', Buffer.from('{"a":secret}'), /not valid JSON \(Unexpected token 's'\)\.$/],
])('read in pieces, %s is named', (_, content, cause) => expect(parseInPieces(content, 4)).rejects.toThrow(cause));

const runOf = (replies, res) =>
  newRecording({
    id: 'large',
    exchanges: Array.from({ length: replies }, (_, at) => newExchange({ url: CHAT_URL, status: 200, at, res })),
  });
const reply = () => JSON.stringify({ choices: [{ message: { content: 'word '.repeat((4 * MEGABYTE) / 5) } }] });

test.each([105, 135])(
  'the CLI reads back a run of %i replies of 4 MB, byte for byte',
  { timeout: 300_000 },
  async (replies) => {
    const cwd = scratch();
    const content = recordingFile(runOf(replies, reply()));
    expect(content.length).toBeGreaterThan(replies * 4 * MEGABYTE);
    writeFileSync(path.join(cwd, 'in.json'), content);
    const converted = await cli(['convert', 'in.json', '--to', 'recording', '--out', 'out.json'], { cwd });
    expect(converted).toMatchObject({ code: 0, err: '' });
    const written = createHash('sha1');
    await pipeline(createReadStream(path.join(cwd, 'out.json')), written);
    expect(written.digest('hex')).toBe(createHash('sha1').update(content).digest('hex'));
  },
);

test('what could not be read back is not written', () => {
  expect(() => recordingFile(runOf(251, reply()))).toThrow(/over the limit of 1,000 MB.*Split the run/);
  expect(() => recordingFile(runOf(MAX_CALLS + 1, ''))).toThrow(/over 20,000 calls.*Split the run/);
  const script = JSON.parse(`${'{"a":'.repeat(199)}1${'}'.repeat(199)}`);
  expect(() => recordingFile({ ...recordingFromJson(fullRun()), script })).toThrow(/deeper than the limit/);
});
