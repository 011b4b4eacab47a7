import { defineConfig } from 'vitest/config';

// Vitest is only the runner here. A figure never fails: each is printed beside its target.
export default defineConfig({
  test: {
    // With no cached bytecode, every Python contender would be timed compiling its imports.
    env: { PYTHONDONTWRITEBYTECODE: '' },
    include: ['tests/bench/*.bench.js'],
    globalSetup: 'tests/support/find-browsers.js',
    fileParallelism: false,
    disableConsoleIntercept: true,
    testTimeout: 1_200_000,
  },
});
