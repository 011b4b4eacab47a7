import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLI, callsIn, cli, readJson, run, scratch } from '../support/files.js';
import { asking, promptsOf, provider, recorded } from '../support/recorded-program.js';
import { SLOW } from '../support/tags.js';

const record = (...command) => ['record', '--out', 'run.json', '--', ...command];
const WAIT = { timeout: 20_000, interval: 5 };

/** Starts a recorder in a process group of its own, which `kill` ends with its program. */
function startRecorder(cwd) {
  const recorder = spawn(process.execPath, [CLI, ...record('node', 'main.mjs')], { cwd, detached: true });
  const exit = once(recorder, 'exit');
  const kill = () => {
    if (recorder.exitCode === null && recorder.signalCode === null) process.kill(-recorder.pid, 'SIGKILL');
    return exit;
  };
  onTestFinished(kill);
  return { recorder, kill };
}

test('a recorder that is killed at any moment leaves every call that it had written, and no lock', SLOW, async () => {
  const program = "for (let n = 0; ; n++) await (await ask('echo', n + ' ' + 'word '.repeat(n * 50))).text();";
  const cwd = scratch({ 'main.mjs': asking((await provider()).url) + program });
  const moments = fc.sample(fc.integer({ min: 1, max: 40 }), { seed: 20, numRuns: 4 });
  let first;
  for (const [round, name] of ['run.json', 'run.new.json', 'run.new-2.json', 'run.new-3.json'].entries()) {
    const [file, { kill }] = [path.join(cwd, name), startRecorder(cwd)];
    const written = await vi.waitFor(() => {
      const { length } = callsIn(file);
      if (length < moments[round]) throw new Error('Too few calls so far.');
      return length;
    }, WAIT);
    await kill();
    const calls = callsIn(file);
    expect(calls.length).toBeGreaterThanOrEqual(written);
    expect(promptsOf(calls)).toEqual(calls.map((_, n) => `${n} ${'word '.repeat(n * 50)}`));
    expect(calls.map(({ res }) => JSON.parse(res).got)).toEqual(calls.map(({ req }) => req));
    first ??= readFileSync(file, 'utf8');
  }
  expect(readFileSync(path.join(cwd, 'run.json'), 'utf8')).toBe(first);
});

test('a file is read while it is written, and a second record to it is refused before its program starts', async () => {
  const program = "await (await ask('plain')).text(); await ask('silent');";
  const cwd = scratch({ 'main.mjs': asking((await provider()).url) + program });
  startRecorder(cwd);
  await vi.waitFor(() => expect(callsIn(path.join(cwd, 'run.json'))).toHaveLength(1), WAIT);
  const second = await cli(record('node', '-p', '"started"'), { cwd });
  expect(second).toMatchObject({ code: 1, out: '', err: expect.stringContaining('Another command is recording') });
  await cli(['convert', 'run.json', '--to', 'recording', '--out', 'flat.json'], { cwd });
  expect(readJson(path.join(cwd, 'flat.json')).rec).toEqual(callsIn(path.join(cwd, 'run.json')));
});

test('a command that fails leaves both recordings and says where, and one that succeeds replaces the earlier', async () => {
  const program = "await (await ask('plain', process.argv[2] ?? 'good')).text(); process.exit(process.argv[3]);";
  const { cwd, file } = await recorded({ 'main.mjs': program });
  const failed = await cli(record('node', 'main.mjs', 'bad', '3'), { cwd });
  expect(failed.err).toMatch(/earlier run.json was left as it was. The new recording is in run.new.json/);
  expect([file, path.join(cwd, 'run.new.json')].map((name) => promptsOf(callsIn(name)))).toEqual([['good'], ['bad']]);
  const better = await cli(record('node', 'main.mjs', 'better'), { cwd });
  expect([better.code, promptsOf(callsIn(file))]).toEqual([0, ['better']]);
  expect(readdirSync(cwd)).toEqual(['main.mjs', 'run.json', 'run.new.json']);
});

test.skipIf(process.platform === 'win32')('a disk that takes no more is named while the program runs', async () => {
  const program = `await (await ask('plain', 'small')).text();
    await (await ask('plain', Array.from({ length: 9000 }, (_, n) => n).join())).text();
    await new Promise((resolve) => process.stdin.once('data', resolve));
    process.exit();`;
  const cwd = scratch({ 'main.mjs': asking((await provider()).url) + program });
  const limited = ['-c', 'ulimit -f 16; exec "$@"', 'sh', process.execPath, CLI, ...record('node', 'main.mjs')];
  const recorder = spawn('sh', limited, { cwd, env: { ...process.env, NODE_DISABLE_COMPILE_CACHE: '1' } });
  const [line] = await once(createInterface(recorder.stderr), 'line');
  recorder.stdin.write('\n');
  expect(line).toMatch(/Error: run.json: The file is as large as the system allows/);
  expect(await once(recorder, 'exit')).toEqual([1, null]);
  expect(await run(process.execPath, [CLI, 'inspect', 'run.json'], { cwd })).toMatchObject({ code: 0, err: '' });
  expect(promptsOf(callsIn(path.join(cwd, 'run.json')))).toEqual(['small']);
});

test('a token that the program reads from .env is masked, and is no difference in a replay', async () => {
  const program = `const { readFileSync } = await import('node:fs');
    await (await ask('plain', 'Use ' + readFileSync('.env', 'utf8').split('=')[1])).text();`;
  const { calls, cwd } = await recorded({ 'main.mjs': program, '.env': 'SHOP_TOKEN=rye4oat7bun2loaf9crumb' });
  expect(promptsOf(calls)).toEqual(['Use [key]']);
  expect(await cli(['replay', 'run.json', '--strict', '--', 'node', 'main.mjs'], { cwd })).toMatchObject({ code: 0 });
  expect(existsSync(path.join(cwd, 'run.new.json'))).toBe(false);
});
