// A Go program calls a scripted provider over https: bare, through our proxy, and through mitmproxy.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CertificateAuthority } from '../../src/capture/proxy/authority.ts';
import { onPath } from '../../src/cli/paths.ts';
import { median } from '../../src/util/statistics.ts';
import { CLI, scratch } from '../support/files.js';
import { portOf } from '../support/proxy.js';
import { interleave, ratio, report, showRatio } from './measure.js';

const ROUNDS = Number(process.env.ROUNDS ?? 21);
const COMMAND_ROUNDS = Math.ceil(ROUNDS / 3);
const MITMDUMP = process.env.MITMDUMP || onPath('mitmdump');
const [NONE, OURS, PEER] = ['no recorder', 'Crew Recorder', 'mitmproxy'];

const TASKS = {
  'instant 5': 'first token, sent at once',
  'thinking 1': 'first token, sent after 20 ms',
  'long 1': '10,000 events',
  'plain 20': '20 calls',
  'connect 5': '5 calls, each on a new connection',
};

const here = (file) => path.join(import.meta.dirname, file);

/** The children get none of the machine's proxies or certificates. */
function start([command, ...args], env) {
  const child = spawn(command, args, { env: { PATH: process.env.PATH, ...env } });
  onTestFinished(() => child.kill());
  const said = text(child.stderr);
  const ended = once(child, 'close').then(([code]) => code);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function read() {
    const { done, value } = await lines.next();
    if (done) throw new Error(`${command} failed:\n${await said}`);
    return JSON.parse(value);
  }
  return {
    child,
    ended,
    read,
    do(task) {
      child.stdin.write(`${task}\n`);
      return read();
    },
    async end() {
      child.stdin.end();
      expect(await ended, await said).toBe(0);
    },
  };
}

async function freePort() {
  const server = createServer();
  const port = await portOf(server);
  await once(server.close(), 'close');
  return port;
}

function isListening(port) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}

/** Gives the provider's process, and for each contender a function that starts the program in a mode. */
async function setUp() {
  const authority = new CertificateAuthority();
  const folder = scratch({ 'ca.pem': authority.certificate });
  const file = (name) => path.join(folder, name);
  execFileSync('go', ['build', '-o', file('program'), here('proxy-program.go')]);
  const identity = JSON.stringify(authority.identityFor('127.0.0.1'));
  const provider = start([process.execPath, here('node-provider.js'), identity]);
  const program = [file('program'), `https://127.0.0.1:${await provider.read()}`];
  const env = { SSL_CERT_FILE: file('ca.pem') };
  let recordings = 0;

  function ours(mode) {
    const run = file(`run-${mode === 'record' ? ++recordings : recordings}.json`);
    const flags = mode === 'record' ? ['--proxy', '--out', run] : [run, '--strict'];
    return start([process.execPath, CLI, mode, ...flags, '--', ...program], env);
  }

  /** It prints nothing, passes streams on as they come, and keeps them. Its authority is made once, and kept. */
  async function mitmproxy(mode) {
    const port = await freePort();
    const settings = [
      `confdir=${file('mitmproxy')}`,
      // The provider speaks HTTP/1.1, and so do all contenders.
      'http2=false',
      `ssl_verify_upstream_trusted_ca=${file('ca.pem')}`,
      ...(mode === 'record'
        ? [`save_stream_file=${file('flows')}`, 'stream_large_bodies=1', 'store_streamed_bodies=true']
        : [`server_replay=${file('flows')}`, 'server_replay_extra=kill', 'connection_strategy=lazy']),
    ];
    const listening = ['--quiet', '--listen-host', '127.0.0.1', '--listen-port', String(port)];
    const proxy = start([MITMDUMP, ...listening, ...settings.flatMap((setting) => ['--set', setting])]);
    while (!(await isListening(port))) {
      expect(proxy.child.exitCode).toBe(null);
      await sleep(10);
    }
    const SSL_CERT_FILE = file('mitmproxy/mitmproxy-ca-cert.pem');
    const running = start(program, { SSL_CERT_FILE, HTTPS_PROXY: `http://127.0.0.1:${port}` });
    return { ...running, end: () => running.end().then(() => proxy.child.kill() && proxy.ended) };
  }

  return { provider, contenders: { [NONE]: () => start(program, env), [OURS]: ours, [PEER]: mitmproxy } };
}

const namesIn = (mode) => [...(mode === 'record' ? [NONE] : []), OURS, PEER];
const each = (mode, make) => Object.fromEntries(namesIn(mode).map((name) => [name, make(name)]));

function compare(mode, what, samples) {
  const ms = (name) => `${median(samples[name]).toFixed(2)} ms`;
  for (const other of namesIn(mode).filter((name) => name !== OURS)) {
    const measured = ratio(samples[OURS], samples[other]);
    const row = [
      `Proxy, ${mode}, ${what}: against ${other}`,
      `${showRatio(measured)}, ${ms(OURS)} against ${ms(other)}`,
    ];
    if (other === PEER) report(...row, '< ×1', measured.value < 1);
    else console.log(`| ${row.join(' | ')} | | |`);
  }
}

describe.skipIf(!MITMDUMP || !onPath('go'))('the proxy beside mitmproxy, which needs go and mitmdump 12', () => {
  test('what a running program waits for', async () => {
    const { provider, contenders } = await setUp();
    const digests = new Set();
    for (const mode of ['record', 'replay']) {
      const programs = {};
      for (const name of namesIn(mode)) {
        programs[name] = await contenders[name](mode);
        await programs[name].do('plain 100');
      }
      for (const [task, what] of Object.entries(TASKS)) {
        const sampler = (name) => async () => {
          const sample = await programs[name].do(task);
          // A recorder works on a long reply after the program has it, and the next contender must not pay for that.
          await sleep(task.startsWith('long') && name !== NONE && mode === 'record' ? 250 : 10);
          return sample;
        };
        const samples = await interleave(each(mode, sampler), ROUNDS);
        if (mode === 'record' || !task.startsWith('thinking')) compare(mode, what, samples);
      }
      for (const program of Object.values(programs)) {
        digests.add(await program.do('digest'));
        await program.end();
      }
      // The replays must do without it.
      provider.child.kill();
    }
    expect(digests.size).toBe(1);
  });

  test('a whole command, from its start until it has saved and ended', async () => {
    const { contenders } = await setUp();
    for (const mode of ['record', 'replay']) {
      const sampler = (name) => async () => {
        const began = performance.now();
        const program = await contenders[name](mode);
        await program.do('plain 100');
        await program.end();
        return performance.now() - began;
      };
      compare(mode, 'a whole command of 100 calls', await interleave(each(mode, sampler), COMMAND_ROUNDS));
    }
  });
});
