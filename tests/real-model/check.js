// Records a pipeline against a real model on loopback, stops the model, and replays it. CONTRIBUTING.md has the set-up.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const { LLAMA_SERVER = 'llama-server', PYTHON = 'python3' } = process.env;
const here = (file) => path.join(import.meta.dirname, file);
const folder = mkdtempSync(path.join(tmpdir(), 'crew-recorder-'));
process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
const [weights, recording] = ['model.gguf', 'run.json'].map((name) => path.join(folder, name));

/** Gives what a command printed. It must succeed. */
function run(command, ...args) {
  const { status, stdout, error } = spawnSync(command, args, {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  assert.equal(status, 0, error ?? `${[command, ...args].join(' ')} failed.`);
  return stdout;
}
const cli = (...args) => run(process.execPath, here('../../dist/node/cli/main.js'), ...args);

const probe = createServer().listen(0, '127.0.0.1');
await once(probe, 'listening');
const { port } = probe.address();
await once(probe.close(), 'close');
const base = `http://127.0.0.1:${port}/v1`;
const isUp = () =>
  fetch(`${base}/health`).then(
    ({ ok }) => ok,
    () => false,
  );

run(PYTHON, here('to-gguf.py'), weights);
const serving = ['--model', weights, '--host', '127.0.0.1', '--port', String(port)];
const model = spawn(
  LLAMA_SERVER,
  [...serving, '--alias', 'SmolLM2-135M-Instruct', '--ctx-size', '512', '--threads', '1'],
  { stdio: 'ignore' },
);
process.once('exit', () => model.kill());
while (!(await isUp())) {
  assert.equal(model.exitCode ?? model.signalCode, null, `${LLAMA_SERVER} ended before it served the model.`);
  await sleep(200);
}

const pipeline = ['--', PYTHON, here('pipeline.py'), base];
const recorded = cli('record', '--out', recording, ...pipeline);
assert.match(recorded, /^Writer: .*\w.*\nEditor: .*\w/s);
model.kill();
await once(model, 'exit');
assert.equal(await isUp(), false);

assert.equal(cli('replay', recording, '--strict', ...pipeline), recorded);
console.log(`\n${recorded}\nWith the model stopped, the replay printed the same.`);
