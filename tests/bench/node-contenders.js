import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import { onPath } from '../../src/cli/paths.ts';
import { CLI } from '../support/files.js';

const here = (file) => path.join(import.meta.dirname, file);
const PROGRAM = ['--expose-gc', here('node-program.js')];
const PROBE = ['--expose-gc', '--import', pathToFileURL(here('node-probe.js')).href];

export const MITMDUMP = process.env.MITMDUMP || onPath('mitmdump');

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

const ours =
  (...flags) =>
  ({ mode, folder, origin, isProbed }) => {
    const file = path.join(folder, 'run.json');
    const command = mode === 'record' ? ['record', '--out', file] : ['replay', file, '--strict'];
    return startProgram(
      [...(isProbed ? PROBE : []), CLI, ...command, ...flags, '--', process.execPath, ...PROGRAM],
      origin,
    );
  };

const inProgram =
  (peer) =>
  ({ mode, folder, origin }) =>
    startProgram([...PROGRAM, peer, mode, folder], origin);

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

function isListening(port) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}

/** A reverse proxy that prints nothing, passes streams on as they come, and keeps them. */
async function mitmproxy({ mode, folder, origin }) {
  const [port, flows] = [await freePort(), path.join(folder, 'flows')];
  const settings =
    mode === 'record'
      ? [`save_stream_file=${flows}`, 'stream_large_bodies=1', 'store_streamed_bodies=true']
      : [`server_replay=${flows}`, 'server_replay_extra=kill', 'connection_strategy=lazy'];
  const { child, ended, failure } = start(MITMDUMP, [
    ...['--quiet', '--mode', `reverse:${origin}`, '--listen-host', '127.0.0.1', '--listen-port', String(port)],
    ...[`confdir=${path.join(folder, 'settings')}`, ...settings].flatMap((setting) => ['--set', setting]),
  ]);
  while (!(await isListening(port))) {
    if (child.exitCode !== null) throw failure();
    await sleep(10);
  }
  const program = startProgram(PROGRAM, `http://127.0.0.1:${port}`);
  return { ...program, end: () => program.end().then(() => child.kill() && ended) };
}

export const [NONE, WRAPPED, PROXIED] = ['no recorder', 'Crew Recorder', 'Crew Recorder --proxy'];

/** Each starts the same program, given `{mode, folder, origin}`. */
export const CONTENDERS = {
  [NONE]: ({ origin }) => startProgram(PROGRAM, origin),
  [WRAPPED]: ours(),
  nock: inProgram('nock'),
  'Polly.js': inProgram('Polly.js'),
  [PROXIED]: ours('--proxy'),
  ...(MITMDUMP && { mitmproxy }),
};
