import { expect, test } from 'vitest';
import { loadRecording } from '../../../src/store/load.ts';
import { reverseRegrouping, splitRunAtCall } from '../../../src/store/regroup.ts';
import { listRunIds } from '../../../src/store/runs.ts';
import { importRecording } from '../../../src/store/save.ts';
import { reviewLoop } from '../../support/review-loop.js';
import { newStore } from '../../support/store.js';

const rates = { before: { k: 5, n: 6 }, after: { k: 0, n: 6 } };
const blamed = (call) => ({ ...reviewLoop(), blame: { call, ...rates } });
const blameIn = async (store, id = 'loop') => (await loadRecording(store, id)).blame;

test('a stored run takes blame’s answer from a file, and a later answer replaces it', async () => {
  const store = newStore();
  await importRecording(store, reviewLoop());
  expect((await importRecording(store, blamed(1))).outcome).toBe('updated');
  expect((await importRecording(store, blamed(1))).outcome).toBe('same');
  await importRecording(store, reviewLoop());
  expect(await blameIn(store)).toEqual({ call: 1, ...rates });
  await importRecording(store, blamed(3));
  expect(await blameIn(store)).toEqual({ call: 3, ...rates });
});

test('the answer stays on its call through a split and its undoing', async () => {
  const store = newStore();
  await importRecording(store, blamed(3));
  const split = await splitRunAtCall(store, 'loop', 2);
  const tail = (await listRunIds(store)).find((id) => id !== 'loop');
  expect([await blameIn(store), await blameIn(store, tail)]).toEqual([undefined, { call: 1, ...rates }]);
  await reverseRegrouping(store, split.id);
  expect(await blameIn(store)).toEqual({ call: 3, ...rates });
});
