import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { globSync } from 'tinyglobby';
import { defineConfig } from 'vitest/config';

// Test files share their workers, which load the source once. A file that replaces a module or a global gets its own.
const UNIT = 'tests/unit/**/*.test.js';
const mocking = globSync(UNIT).filter((file) => /\bvi\.(mock|stubGlobal)\(/.test(readFileSync(file, 'utf8')));

const SHARED_OPTIONS = {
  isolate: false,
  // These limits only end a test that hangs. A busy machine must stay well within them.
  testTimeout: 180_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000, interval: 100 } },
};

const project = (name, options) => ({ test: { ...SHARED_OPTIONS, name, ...options } });

export default defineConfig({
  test: {
    tags: [{ name: 'slow', description: 'Runs in `npm run test:full`, and not in `npm test`.' }],
    // Browser and command-line tests often wait, so one more worker than cores keeps the cores busy.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    projects: [
      project('unit', { include: [UNIT], exclude: mocking }),
      project('unit-mocking', { include: mocking, isolate: true }),
      project('component', { include: ['tests/component/**/*.test.js'], environment: 'happy-dom', isolate: true }),
      project('cli', { include: ['tests/cli/**/*.test.js'] }),
      // Without cached bytecode, Python compiles each SDK again at every start, which takes most of a test's time.
      project('clients', { include: ['tests/clients/*.test.js'], env: { PYTHONDONTWRITEBYTECODE: '' } }),
      project('e2e', {
        include: ['tests/e2e/**/*.test.js'],
        globalSetup: 'tests/support/find-browsers.js',
        setupFiles: 'tests/support/browser-setup.js',
        // Chromium itself can crash while it loads an extension. No other failure is tried again.
        retry: { count: 1, condition: /^Connection closed/ },
      }),
    ],
  },
});
