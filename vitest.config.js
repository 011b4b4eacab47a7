import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { defineConfig } from 'vitest/config';

// Unit tests share their workers, which loads the source once. A file that replaces a module or a global gets its own.
const UNIT = 'tests/unit/**/*.test.js';
const mocking = globSync(UNIT).filter((file) => /\bvi\.(mock|stubGlobal)\(/.test(readFileSync(file, 'utf8')));

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      { test: { name: 'unit', include: [UNIT], exclude: mocking, isolate: false, testTimeout: 60_000 } },
      { test: { name: 'unit-mocking', include: mocking, testTimeout: 60_000 } },
      {
        test: {
          name: 'component',
          include: ['tests/component/**/*.test.js'],
          environment: 'happy-dom',
          testTimeout: 60_000,
        },
      },
      { test: { name: 'cli', include: ['tests/cli/**/*.test.js'], testTimeout: 60_000 } },
      { test: { name: 'clients', include: ['tests/clients/*.test.js'], testTimeout: 120_000 } },
      {
        test: {
          name: 'e2e',
          include: ['tests/e2e/**/*.test.js'],
          globalSetup: 'tests/support/find-browsers.js',
          maxWorkers: 2,
          // Chromium itself can crash while it loads an extension. No other failure is tried again.
          retry: { count: 1, condition: /^Connection closed/ },
          sequence: { groupOrder: 1 },
          testTimeout: 180_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 30_000, interval: 100 } },
        },
      },
    ],
  },
});
