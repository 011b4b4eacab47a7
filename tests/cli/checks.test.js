import path from 'node:path';
import { expect, test } from 'vitest';
import { DRAFT, IGNORED, JUDGE, write } from '../support/checks.js';
import { cli, ROOT, readJson, scratch } from '../support/files.js';
import { fileOf } from '../support/runs.js';

const inspect = (...words) =>
  cli(['inspect', ...words], {
    cwd: scratch({
      'ignored.json': JSON.stringify(fileOf(IGNORED)),
      'clean.json': JSON.stringify(fileOf([write('bridges', DRAFT)])),
      'broken.json': '{',
      'checks.json': JSON.stringify({ roles: [JUDGE] }),
      'wrong.json': '{\n"of": []}',
    }),
  });

test('several files get a section each and a total, and --fail-on covers them all', async () => {
  const { out, err, code } = await inspect(
    'ignored.json',
    'clean.json',
    '--checks',
    'checks.json',
    '--fail-on',
    'error',
  );
  expect(out).toMatch(
    /^== ignored.json ==.*Editor.*Verdicts: 2 rejected.*error: rejected-work-used.*== clean.json ==/s,
  );
  expect(out).toContain('Total: 2 files, 1 with findings (1 error, 0 warnings)');
  expect(err).toContain('clean.json: roles[0].promptContains: No role\'s prompt contains "JUDGE".');
  expect(code).toBe(1);
});

test('--json is an array for several files, and a bad one stops no other', async () => {
  const { out, err, code } = await inspect('broken.json', 'clean.json', '--json', '--checks', 'checks.json');
  expect(JSON.parse(out)).toMatchObject([{ file: 'clean.json', unchecked: [{ key: 'roles[0].promptContains' }] }]);
  expect([err.split('\n')[0], code]).toEqual([expect.stringContaining('Error: broken.json'), 1]);
  expect(JSON.parse((await inspect('clean.json', '--json')).out)).not.toHaveProperty('file');
});

test('a bad checks file is named with its line and key, and nothing is inspected', async () => {
  expect(await inspect('clean.json', '--checks', 'wrong.json')).toEqual({
    out: '',
    err: expect.stringContaining('wrong.json: Line 2, "of": Unknown key'),
    code: 1,
  });
});

test('the package holds the schema', () => {
  const shipped = readJson(path.join(ROOT, 'package.json')).exports['./checks.schema.json'];
  expect(readJson(path.join(ROOT, shipped)).title).toBe('Crew Recorder checks');
});
