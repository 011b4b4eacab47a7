// Each peer as its manual sets it up to record to a file and replay from it. It gives the function that saves.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

export const PEERS = {
  async nock(mode, folder) {
    const { back } = require('nock');
    back.fixtures = folder;
    back.setMode(mode === 'record' ? 'update' : 'lockdown');
    return (await back('nock.json')).nockDone;
  },
  'Polly.js'(mode, folder) {
    const { Polly } = require('@pollyjs/core');
    const polly = new Polly('bench', {
      mode,
      adapters: [require('@pollyjs/adapter-fetch')],
      persister: require('@pollyjs/persister-fs'),
      persisterOptions: { fs: { recordingsDir: folder } },
      recordIfMissing: false,
      logLevel: 'silent',
    });
    return () => polly.stop();
  },
};
