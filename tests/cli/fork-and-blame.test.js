import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { loadRecording } from '../../src/cli/files.ts';
import { CLI, callsIn, cli, scratch } from '../support/files.js';
import { serving } from '../support/served.js';
import { serve } from '../support/server.js';
import { SLOW } from '../support/tags.js';
import { until } from '../support/wait.js';

const program = (url) => `
async function ask(system, content) {
  const messages = [{ role: 'system', content: system }, { role: 'user', content }];
  const response = await fetch('${url}/v1/chat/completions', { method: 'POST', body: JSON.stringify({ model: 'm', messages }) });
  return (await response.json()).choices[0].message.content;
}
const plan = await ask('You are the planner. List what a trip needs.', 'A trip');
const city = await ask('You are the picker. Choose one city to visit.', plan);
const text = await ask('You are the writer. Describe the place in one line.', city);
console.log(text);
process.exitCode = text.includes('Paris') ? 0 : 1;`;

/** Records a run in which the picker chose badly. Asked again, it chooses well unless the test says otherwise. */
async function failingRun() {
  const model = { city: 'Atlantis', asked: [], answer: null };
  const server = await serve({
    '/v1/': (response, { body }) => {
      const [system, input] = JSON.parse(body).messages.map(({ content }) => content);
      const role = /the (\w+)\./.exec(system)[1];
      model.asked.push(role);
      if (model.answer?.(response, role)) return undefined;
      const content = { planner: 'A city', picker: model.city, writer: `${input} is lovely` }[role];
      return JSON.stringify({ choices: [{ message: { content }, finish_reason: 'stop' }] });
    },
  });
  onTestFinished(server.close);
  const cwd = scratch({
    'main.mjs': program(server.url),
    'reply.txt': '\uFEFFParis\r\n',
    'system.txt': 'You are the picker. Choose a real city.\n',
  });
  const argsOf = (args) => [...args, '--', process.execPath, 'main.mjs'];
  const command = (...args) => cli(argsOf(args), { cwd });
  expect((await command('record', '--out', 'run.json')).code).toBe(1);
  Object.assign(model, { city: 'Paris', asked: [] });
  return { model, cwd, command, argsOf, file: (name) => path.join(cwd, name) };
}

test('a fork with a written reply pays only for the call that it reaches, and knows its parent', async () => {
  const { model, command, file } = await failingRun();
  const { code, out, err } = await command(
    'fork',
    'run.json',
    '--call',
    '1',
    '--reply',
    'reply.txt',
    '--out',
    'f.json',
  );
  expect([code, out, model.asked], err).toEqual([0, 'Paris is lovely\n', ['writer']]);
  const [parent, fork] = await Promise.all(['run.json', 'f.json'].map((name) => loadRecording(file(name))));
  expect(fork.parent).toEqual({ id: parent.id, name: 'run', fork: { call: 1, changed: ['reply'] } });
  expect(fork.exchanges.map(({ replayed }) => replayed)).toEqual([true, true, undefined]);
});

test('repeats of a fork say how often the outcome changed, and store the request as it was sent', async () => {
  const { model, command, file } = await failingRun();
  const flags = ['--call', '1', '--system', 'system.txt', '--repeats', '2', '--out', 'f.json'];
  const { code, err } = await command('fork', 'run.json', ...flags);
  expect([code, model.asked], err).toEqual([0, ['picker', 'writer', 'picker', 'writer']]);
  expect(err).toMatch(
    /On the recorded replies, the command fails\. In 2 forks:\n {2}It passed instead +2\/2 .* 34–100%/,
  );
  expect(callsIn(file('f-2.json'))[1].req).toContain('Choose a real city');
});

test('repeats claim no change of outcome if the recording cannot answer the command', SLOW, async () => {
  const { command, file } = await failingRun();
  await command('record', '--out', 'run.json');
  const extraCall = `\nawait ask('You are the planner. List what a trip needs.', 'A trip');`;
  writeFileSync(file('main.mjs'), readFileSync(file('main.mjs')) + extraCall);
  const { err } = await command('fork', 'run.json', '--call', '1', '--repeats', '2', '--out', 'f.json');
  expect(err).toMatch(/outcome with no change is unknown\. In 2 forks:\n {2}It passed +2\/2/);
});

describe('blame', SLOW, () => {
  const blamed = async ({ command }, ...flags) => {
    const result = await command('blame', 'run.json', '--json', ...flags);
    return { ...result, answer: result.out ? JSON.parse(result.out) : null };
  };

  test('names the deciding call, with both replies, and counts every live call', async () => {
    const run = await failingRun();
    const before = readFileSync(run.file('run.json'));
    const { answer, err } = await blamed(run);
    expect(answer, err).toMatchObject({ call: 1, role: 'picker', after: { k: 0 }, liveCalls: run.model.asked.length });
    expect(err).toMatch(/Its recorded reply:\n {2}Atlantis\nIts reply in a run that passed:\n {2}Paris/);
    expect(err).toMatch(/on the map: crew-recorder open run\.blame.failed\.json\n/);
    const { blame } = await loadRecording(run.file('run.blame/failed.json'));
    expect(blame).toEqual({ call: 1, before: answer.before, after: answer.after });
    expect(readFileSync(run.file('run.json'))).toEqual(before);
  });

  test('says so where the failure comes whatever the models answer', async () => {
    const run = await failingRun();
    run.model.city = 'Narnia';
    expect((await blamed(run)).answer).toMatchObject({ call: null, outcome: 'fails-anyway' });
  });

  test('says so where the replay does not fail, and spends nothing', async () => {
    const run = await failingRun();
    await run.command('record', '--out', 'run.json');
    run.model.asked = [];
    expect((await blamed(run)).answer).toMatchObject({ call: null, outcome: 'replay-passes', liveCalls: 0 });
    expect(run.model.asked).toEqual([]);
  });

  test('never passes --max-calls, and goes on when it is raised', async () => {
    const run = await failingRun();
    expect((await blamed(run, '--max-calls', '4')).answer).toMatchObject({ call: null, outcome: 'over-budget' });
    expect(run.model.asked.length).toBeLessThanOrEqual(4);
    expect((await blamed(run)).answer).toMatchObject({ call: 1, liveCalls: run.model.asked.length });
  });

  test("does not take a provider's refusal for a failure of the run", async () => {
    const run = await failingRun();
    run.model.answer = (response) => response.writeHead(401).end('{}');
    const { code, err, answer } = await blamed(run);
    expect([code, answer]).toEqual([1, null]);
    expect(err).toContain('status 401');
  });

  test('goes on after Ctrl+C, and pays twice only for the call that was cut off', async () => {
    const whole = await failingRun();
    await blamed(whole);
    const run = await failingRun();
    const child = spawn(process.execPath, [CLI, ...run.argsOf(['blame', 'run.json'])], {
      cwd: run.cwd,
      stdio: 'ignore',
    });
    run.model.answer = (_, role) => role === 'writer' && run.model.asked.at(-2) === 'picker' && child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
    run.model.answer = null;
    expect((await blamed(run)).answer.call).toBe(1);
    const asked = ({ model }, role) => model.asked.filter((one) => one === role).length;
    expect([asked(run, 'picker'), asked(run, 'writer')]).toEqual([asked(whole, 'picker'), asked(whole, 'writer') + 1]);
  });
});

describe('in the served viewer', () => {
  async function viewerOf({ cwd }, ...command) {
    const served = await serving(['open', '--no-browser', 'run.json', ...command], { cwd });
    const [{ id }] = await served.ask('list', {});
    const atStage = (stage) =>
      until(async () => {
        const { latest } = await served.ask('forks', {});
        return latest.stage === stage && latest;
      }, 60_000);
    return { ...served, id, atStage };
  }

  test('repeats run the command that it was started with, and say how often the outcome changed', SLOW, async () => {
    const run = await failingRun();
    const { ask, id, atStage, stop } = await viewerOf(run, '--', process.execPath, 'main.mjs');
    const fork = { call: 1, changes: { system: 'You are the picker. Choose well.', messages: [undefined] } };
    await expect(ask('startFork', { id, fork: { call: 9 }, repeats: 1 })).rejects.toThrow('no call 9');
    await ask('startFork', { id, fork, repeats: 2, command: ['echo'] });
    const { runs, outcomes } = await atStage('done');
    expect(run.model.asked).toEqual(['picker', 'writer', 'picker', 'writer']);
    expect(runs).toMatchObject(
      ['run.fork.json', 'run.fork-2.json'].map((file) => ({ file, exitCode: 0, replayed: 1, live: 2, trouble: null })),
    );
    expect(outcomes.map(({ label, tally }) => [label.en, tally])).toEqual([
      ['It passed instead', { k: 2, n: 2 }],
      ['Its result was different', { k: 2, n: 2 }],
    ]);
    expect((await ask('list', {})).map((row) => row.id).sort()).toEqual([id, ...runs.map((one) => one.id)].sort());
    expect((await loadRecording(run.file('run.fork.json'))).parent).toMatchObject({
      id,
      fork: { call: 1, changed: ['system'] },
    });
    expect(await stop()).toEqual([0, null]);
  });

  test('what --ignore matches does not send a call before the fork live', SLOW, async () => {
    const run = await failingRun();
    writeFileSync(
      run.file('main.mjs'),
      readFileSync(run.file('main.mjs'), 'utf8').replace('A trip', 'A trip (take 2)'),
    );
    const { ask, id, atStage } = await viewerOf(run, '--ignore', ' \\(take \\d\\)', '--', process.execPath, 'main.mjs');
    await ask('startFork', { id, fork: { call: 1 }, repeats: 1 });
    await atStage('done');
    expect(run.model.asked).toEqual(['picker', 'writer']);
  });

  test('a fork that is stopped makes no further call, and a second cannot start while it runs', SLOW, async () => {
    const run = await failingRun();
    run.model.answer = () => true;
    const { ask, id, atStage } = await viewerOf(run, '--', process.execPath, 'main.mjs');
    const request = { id, fork: { call: 1 }, repeats: 3 };
    await ask('startFork', request);
    await until(() => run.model.asked.length > 0, 60_000);
    await expect(ask('startFork', request)).rejects.toThrow('Another fork is running');
    await ask('stopFork', {});
    const { runs, outcomes } = await atStage('stopped');
    expect([runs.map(({ trouble }) => trouble.en), outcomes, run.model.asked]).toEqual([
      ['The command was stopped'],
      [],
      ['picker'],
    ]);
    expect((await ask('forks', {})).refusal).toBe(null);
  });

  test.each([
    ['Stop', ({ ask }) => ask('stopFork', {})],
    ['Ctrl+C', ({ stop }) => stop()],
  ])('%s also ends a program that a launcher started', SLOW, async (_, end) => {
    const run = await failingRun();
    let isConnected = false;
    run.model.answer = (response) => {
      isConnected = true;
      return response.on('close', () => (isConnected = false));
    };
    const launcher = `require('node:child_process').spawn(process.execPath, ['main.mjs'], { stdio: 'ignore' })`;
    const viewer = await viewerOf(run, '--', process.execPath, '-e', launcher);
    await viewer.ask('startFork', { id: viewer.id, fork: { call: 1 }, repeats: 1 });
    await until(() => isConnected, 60_000);
    await end(viewer);
    await expect.poll(() => isConnected).toBe(false);
  });

  test('with no command it runs nothing, whatever the request names', async () => {
    const run = await failingRun();
    const { ask, id } = await viewerOf(run);
    const request = { id, fork: { call: 1 }, repeats: 1, command: [process.execPath, 'main.mjs'] };
    await expect(ask('startFork', request)).rejects.toThrow('started without a command');
    expect([(await ask('forks', {})).command, run.model.asked]).toEqual([null, []]);
  });
});
