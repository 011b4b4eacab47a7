import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import { CLI } from '../support/files.js';

const here = (file) => path.join(import.meta.dirname, file);
const PROGRAM = ['--expose-gc', here('node-program.js')];
const PROBE = ['--expose-gc', '--import', pathToFileURL(here('node-probe.js')).href];

// Where it is set, every Node process spends 40 ms on certificates that no contender uses.
const { NODE_EXTRA_CA_CERTS: _certificates, ...ENVIRONMENT } = process.env;

function start(command, args, env) {
  const child = spawn(command, args, { env: { ...ENVIRONMENT, NO_PROXY: '127.0.0.1', ...env } });
  onTestFinished(() => child.kill());
  let said = '';
  child.stderr.on('data', (text) => {
    said += text;
  });
  const ended = once(child, 'close').then(([code]) => code);
  return { child, ended, failure: () => new Error(`${[command, ...args].join(' ')} failed:\n${said}`) };
}

export async function startProvider() {
  const { child } = start(process.execPath, [here('node-provider.js')]);
  const origin = `http://127.0.0.1:${Number(await once(child.stdout, 'data'))}`;
  return { origin, served: async () => Number(await (await fetch(`${origin}/served`)).text()) };
}

export function startProgram(args, origin, command = process.execPath) {
  const { child, ended, failure } = start(command, args, { OPENAI_BASE_URL: `${origin}/v1` });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function result() {
    for (;;) {
      const { done, value } = await lines.next();
      if (done) throw failure();
      if (value.startsWith('result ')) return JSON.parse(value.slice(7));
    }
  }
  return {
    result,
    do(task) {
      child.stdin.write(`${task}\n`);
      return result();
    },
    recorderMemory() {
      child.kill('SIGUSR2');
      return result();
    },
    async end() {
      child.stdin.end();
      if ((await ended) !== 0) throw failure();
    },
  };
}

const ours = ({ mode, folder, origin, isProbed }) => {
  const file = path.join(folder, 'run.json');
  const command = mode === 'record' ? ['record', '--out', file] : ['replay', file, '--strict'];
  return startProgram([...(isProbed ? PROBE : []), CLI, ...command, '--', process.execPath, ...PROGRAM], origin);
};

const inProgram =
  (peer) =>
  ({ mode, folder, origin }) =>
    startProgram([...PROGRAM, peer, mode, folder], origin);

export const [NONE, WRAPPED] = ['no recorder', 'Crew Recorder'];

/** Each starts the same program, given `{mode, folder, origin}`. */
export const CONTENDERS = {
  [NONE]: ({ origin }) => startProgram(PROGRAM, origin),
  [WRAPPED]: ours,
  nock: inProgram('nock'),
  'Polly.js': inProgram('Polly.js'),
};
