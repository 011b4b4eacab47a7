import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/screenshots/readme.js'],
    globalSetup: 'tests/support/find-browsers.js',
    setupFiles: 'tests/support/browser-setup.js',
    testTimeout: 120_000,
  },
});
