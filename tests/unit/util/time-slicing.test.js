import { expect, test } from 'vitest';
import { runInSlices, runToEnd } from '../../../src/util/time-slicing.ts';

function* until(isOver) {
  while (!isOver()) yield;
  return 'done';
}

test('steps give the same result at once and in slices', async () => {
  const thrice = (left = 3) => until(() => left-- === 0);
  expect(runToEnd(thrice())).toBe('done');
  expect(await runInSlices(thrice(), new AbortController().signal)).toBe('done');
});

test('other tasks run between slices', async () => {
  let hasRun = false;
  setTimeout(() => (hasRun = true));
  const steps = until(() => hasRun);
  expect(await runInSlices(steps, new AbortController().signal)).toBe('done');
});

test('an abort ends work that is under way', async () => {
  const endless = until(() => false);
  await expect(runInSlices(endless, AbortSignal.timeout(1))).rejects.toMatchObject({ name: 'TimeoutError' });
});
