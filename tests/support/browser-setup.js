// Runs before each file of browser tests.
import { afterEach, expect, test } from 'vitest';
import { closeIdleBrowsers } from './browser-pool.js';
import { takeCrashes } from './crashed-views.js';

afterEach(() => expect(takeCrashes(), 'views that crashed').toEqual([]));

// A fixture with the scope of a worker is cleaned up after that worker's last file.
test
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads the fixtures that this one needs from the pattern.
  .extend('pool', { scope: 'worker' }, ({}, { onCleanup }) => onCleanup(closeIdleBrowsers))
  .beforeAll(({ pool: _pool }) => {});
