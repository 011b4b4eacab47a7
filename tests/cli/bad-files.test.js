import { truncateSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { MAX_FILE_BYTES } from '../../src/util/limits.ts';
import { cli, filesIn, SITE_FILES, scratch } from '../support/files.js';
import { fileOf, fullRun, writer } from '../support/runs.js';

const whole = JSON.stringify(fileOf([writer('晚安')]));

test.each([
  ['half a file', whole.slice(0, 80), /cut short/],
  ['an empty file', '', /empty/],
  ['the site’s runs.json', SITE_FILES['data/runs.json'], /data\/runs.json, not a recording/],
  ['a newer format', JSON.stringify(fullRun({ version: 2 })), /version 2, newer/],
  ['other JSON', '[1]', /not a recording/],
  ['an HTML page', '<html>secret</html>', /not valid JSON \(Unexpected token '<'\)/],
  ['an archive', Buffer.from('PK\x03\x04\xff', 'latin1'), /is a zip. Unzip it/],
  ['UTF-16', Buffer.from(`\uFEFF${whole}`, 'utf16le'), /UTF-16/],
  ['a call of the wrong shape', JSON.stringify(fileOf([{ url: 5 }])), /"rec.0.url" is wrong: expected string/],
  ['nesting past the limit', '['.repeat(100_000), /deeper than the limit of 200/],
  ['a HAR with no AI call', '{"log":{"entries":[]}}', /no AI call/],
])('%s gets a message that names the file and the cause, and nothing is written', async (_, content, cause) => {
  const cwd = scratch({ 'bad.json': content });
  const { code, err } = await cli(['convert', 'bad.json', '--to', 'har', '--out', 'out.har'], { cwd });
  expect([code, err]).toEqual([1, expect.stringMatching(/^Error: bad.json: .*\n$/)]);
  expect(err).toMatch(cause);
  expect(Object.keys(filesIn(cwd))).toEqual(['bad.json']);
});

test('a file past the size limit is refused without being read', async () => {
  const cwd = scratch({ 'big.json': '' });
  truncateSync(path.join(cwd, 'big.json'), MAX_FILE_BYTES * 10);
  expect(await cli(['inspect', 'big.json'], { cwd })).toMatchObject({
    code: 1,
    err: expect.stringContaining('the limit is 1,000 MB'),
  });
});
