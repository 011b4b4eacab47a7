import { test } from 'vitest';
import { expectRoundTrip } from '../support/archive.js';
import { report } from './measure.js';

test('a run too large for one string is archived, restored, downloaded and read by the CLI', async () => {
  const began = performance.now();
  await expectRoundTrip(135);
  const seconds = ((performance.now() - began) / 1000).toFixed(0);
  report('A run of 566 MB, through an archive and the CLI', `${seconds} s`, 'comes back whole', true);
});
