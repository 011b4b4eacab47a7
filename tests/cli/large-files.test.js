// @module-tag slow
import { createHash } from 'node:crypto';
import { createReadStream, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { expect, test } from 'vitest';
import { recordingFromJson } from '../../src/formats/recording/read.ts';
import { recordingFile } from '../../src/formats/recording/write.ts';
import { newExchange, newRecording } from '../../src/model/recording.ts';
import { MAX_CALLS, MEGABYTE } from '../../src/util/limits.ts';
import { cli, scratch } from '../support/files.js';
import { CHAT_URL, fullRun } from '../support/runs.js';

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
  expect(() => recordingFile({ ...recordingFromJson(fullRun()), pageState: script })).toThrow(/deeper than the limit/);
});
