import { describe, expect, test } from 'vitest';
import { defaultBudget, nextStep } from '../../../src/experiments/blame/search.ts';
import { fisher } from '../../../src/util/statistics.ts';
import { simulate } from '../../support/blame-simulation.js';
import { SLOW } from '../../support/tags.js';

/** Runs a search in which a try from a place passes, or not, every time. */
function search(calls, passesFrom) {
  const tallies = Array.from({ length: calls + 1 }, () => ({ k: 0, n: 0 }));
  for (let step = nextStep(tallies); ; step = nextStep(tallies)) {
    if (step.kind !== 'try') return { step, tallies };
    tallies[step.place].n++;
    if (passesFrom(step.place)) tallies[step.place].k++;
  }
}

test.each([
  [1, 0],
  [2, 0],
  [6, 0],
  [6, 3],
  [6, 5],
])('of %i calls it names call %i, on two rates that bear it out', (calls, deciding) => {
  const { step, tallies } = search(calls, (place) => place <= deciding);
  expect(step).toEqual({ kind: 'found', place: deciding });
  expect(fisher(tallies[deciding], tallies[deciding + 1])).toBeLessThan(0.05);
});

test('a run that nothing saves is given no call, and only after tries from its start', () => {
  const { step, tallies } = search(6, () => false);
  expect(step).toEqual({ kind: 'fails-anyway' });
  expect(tallies[0].n).toBeGreaterThanOrEqual(8);
});

describe('in a seeded simulation of pipelines of 5 to 40 calls', SLOW, () => {
  const simulated = (cause, pipelines) => simulate({ cause, pipelines, seed: 1, budgetFor: defaultBudget });

  test('it names the planted call in 95%, a wrong one in under 3%, for a quarter of six tries at every call', () => {
    const { right, wrong, liveCalls, sixAtEveryCall } = simulated('planted', 200);
    expect(right).toBeGreaterThanOrEqual(190);
    expect(wrong).toBeLessThan(6);
    expect(liveCalls).toBeLessThanOrEqual(sixAtEveryCall / 4);
  });

  test.each([
    ['none', 200],
    ['gradual', 60],
  ])('with the cause "%s" it names a call in under one in twenty', (cause, pipelines) => {
    expect(simulated(cause, pipelines).wrong).toBeLessThan(pipelines / 20);
  });
});
