import { expect, test } from 'vitest';
import { planSummary } from '../../../../../src/apps/line-chat-maker/publishing/plan-summary.ts';
import { RUNS_PATH } from '../../../../../src/apps/line-chat-maker/publishing/site.ts';
import { siteWarnings } from '../../../../../src/apps/line-chat-maker/publishing/warnings.ts';
import { runOf, writer } from '../../../../support/runs.js';

const [a, b, c] = ['A', 'B', 'C'].map((label) => ({ file: `run-${label}.json`, label, why: '' }));

test.each([
  [[a, b, c], ['Adds “C”.']],
  [[b], ['Unpublishes “A”.']],
  [[b, a], ['New order: B → A']],
  [
    [{ ...a, label: 'Z', why: 'Look' }, b],
    ['Renames “A” to “Z”.', 'Changes what to look at in “Z”.'],
  ],
  [[a, { ...b, grid: 'assets/grid-B.jpg' }], ['Updates the content of “B”.']],
])('a change of the site is described in words: %#', (runs, sentences) => {
  const content = new TextEncoder().encode(JSON.stringify({ runs, bench: {} }));
  const plan = { site: { data: { runs: [a, b], bench: {} } }, changes: [{ path: RUNS_PATH, content }] };
  expect(planSummary(plan).map(({ en }) => en)).toEqual(sentences);
});

test('the site’s build script is warned of only for a run that it would drop', () => {
  const script = `const GRIDS = { 'run-B.json': 'b.jpg' }, KEEP = { 'run-A.json': { label: 'A' } };`;
  const warns = (entry) =>
    siteWarnings(runOf([writer('A')]), entry, script).some(({ en }) => en.includes('build-data'));
  expect([a, b, c].map(warns)).toEqual([false, true, true]);
});
