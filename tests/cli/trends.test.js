import { describe, expect, test } from 'vitest';
import { cli, hasReal, REAL_RUNS, real, scratch } from '../support/files.js';
import { needs } from '../support/tags.js';
import { dinnerFiles } from '../support/trends.js';

const files = dinnerFiles();
const trends = (...args) =>
  cli(['trends', ...Object.keys(files), ...args], { cwd: scratch({ ...files, 'bad.json': '{' }) });

test('versions come in the order of time, and a file named twice counts once', async () => {
  const { order, versions } = JSON.parse((await trends('./day-9.json', '--json')).out);
  expect(order).toBe('recorded');
  expect(versions).toMatchObject([
    {
      files: [1, 2, 3, 4, 5].map((day) => `day-${day}.json`),
      changed: [],
      findings: { 'tool-failed': { k: 5, n: 5 } },
      tokens: { input: 300, output: 60 },
      dollars: null,
    },
    { changed: ['WORKER: pantry gained shelf'], findings: { 'tool-failed': { k: 0, n: 5 } } },
  ]);
});

test('a bad file is named and stops no other', async () => {
  const { out, err, code } = await trends('bad.json');
  expect([code, err]).toEqual([1, expect.stringContaining('bad.json')]);
  expect(out).toContain('* tool-failed: went away. 5 of 5 runs in version 1, then 0 of 5');
  expect(out).toMatch(/Estimated cost +unknown/);
});

test('an unknown role is refused with the list of roles', async () => {
  const { err, code } = await trends('--by', 'baker');
  expect([code, err]).toEqual([2, expect.stringMatching(/no run has the role "baker".*PLANNER.*WORKER/)]);
});

describe('real recordings', needs(hasReal), () => {
  test.each([[[]], [['--by', 'executor']]])('declaring imgDesc ended the lost descriptions %j', async (by) => {
    const { out } = await cli(['trends', ...REAL_RUNS.map((name) => real('recordings', name)), ...by]);
    expect(out.split('\n')[2]).toMatch(/^\* image-description-lost: went away\. 5 of 5 .* 0 of 4 .*imgDesc/);
  });
});
