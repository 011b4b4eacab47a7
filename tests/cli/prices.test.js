import { expect, test } from 'vitest';
import { cli, scratch } from '../support/files.js';
import { PARTLY_PRICED } from '../support/prices.js';
import { fileOf } from '../support/runs.js';

test("inspect prices a run by the list and the user's file, and names a bad file's line", async () => {
  const cwd = scratch({
    'run.json': JSON.stringify(fileOf(PARTLY_PRICED)),
    'prices.json': '{"house-model": {"call": 0.25}}',
    'bad.json': '{\n"house-model": {"each": 1}}',
  });
  const inspect = (...flags) => cli(['inspect', 'run.json', ...flags], { cwd });
  expect((await inspect()).out).toMatch(/Cost: at least \$0\.07\n.*1 call to house-model.*That wasted about \$0\.035/s);
  const { cost } = JSON.parse((await inspect('--json', '--prices', 'prices.json')).out);
  expect(cost).toMatchObject({ dollars: expect.closeTo(0.32, 9), unknown: 0, sources: ['list', 'own'] });
  expect(await inspect('--prices', 'bad.json')).toMatchObject({
    code: 1,
    out: '',
    err: expect.stringMatching(/bad\.json.*Line 2.*each/),
  });
});
