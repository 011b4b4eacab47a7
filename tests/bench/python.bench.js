import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { median } from '../../src/util/statistics.ts';
import { hasPython, PYTHON } from '../clients/support/python.js';
import { CLI, cli, scratch } from '../support/files.js';
import { interleave, ratio, report, showRatio } from './measure.js';
import { NONE, startProgram, startProvider, WRAPPED } from './node-contenders.js';

const ROUNDS = Number(process.env.ROUNDS ?? 31);
const FEW_ROUNDS = Math.ceil(ROUNDS / 6);
const PROGRAM = path.join(import.meta.dirname, 'python-program.py');
const PEER = 'vcrpy';

const ours = (mode, folder, python = PYTHON) => {
  const file = path.join(folder, 'run.json');
  return [...(mode === 'record' ? ['record', '--out', file] : ['replay', file, '--strict']), '--', python];
};

const CONTENDERS = {
  [NONE]: (origin) => startProgram([PROGRAM], origin, PYTHON),
  [WRAPPED]: (origin, mode, folder) => startProgram([CLI, ...ours(mode, folder), PROGRAM], origin),
  [PEER]: (origin, mode, folder) => startProgram([PROGRAM, mode, folder], origin, PYTHON),
};
const MODES = {
  record: { label: 'Recording', names: [NONE, WRAPPED, PEER] },
  replay: { label: 'Replaying', names: [WRAPPED, PEER] },
};

const each = (names, make) => Object.fromEntries(names.map((name) => [name, make(name)]));

function compare(what, samples, mostOverNone) {
  const ms = (name) => `${median(samples[name]).toFixed(1)} ms`;
  for (const other of [NONE, PEER].filter((name) => samples[name])) {
    const measured = ratio(samples[WRAPPED], samples[other]);
    const row = [`Python, ${what}: against ${other}`, `${showRatio(measured)}, ${ms(WRAPPED)} against ${ms(other)}`];
    if (other === PEER) report(...row, '< ×1', measured.value < 1);
    else if (mostOverNone) report(...row, `≤ ×${mostOverNone}`, measured.value <= mostOverNone);
    else console.log(`| ${row.join(' | ')} | | |`);
  }
}

describe.skipIf(!hasPython)('Python', () => {
  test('what a running program waits for', async () => {
    const { origin, served } = await startProvider();
    const folder = scratch();
    const tasks = [
      ['thinking 1', 'first token, sent after 20 ms', ROUNDS, 1.05],
      ['plain 20', '20 calls', FEW_ROUNDS],
      ['long', '10,000 events', FEW_ROUNDS],
    ];
    const [digests, counts] = [new Set(), []];
    for (const [mode, { label, names }] of Object.entries(MODES)) {
      const programs = each(names, (name) => CONTENDERS[name](origin, mode, folder));
      await Promise.all(names.map((name) => programs[name].do('plain 20')));
      for (const [task, what, rounds, mostOverNone] of tasks) {
        // What the recorder's process does after a call must not slow the next contender.
        const sampler = (name) => () => programs[name].do(task).finally(() => sleep(task === 'long' ? 200 : 15));
        compare(`${label}, ${what}`, await interleave(each(names, sampler), rounds), mostOverNone);
      }
      for (const name of names) digests.add(await programs[name].do('digest'));
      await Promise.all(names.map((name) => programs[name].end()));
      counts.push(await served());
    }
    // Every contender really kept every reply, and really answered from its file.
    expect(digests.size).toBe(1);
    expect(counts[1]).toBe(counts[0]);
  });

  test("a whole command, and Python's own start", async () => {
    const { origin } = await startProvider();
    const folders = {};
    for (const [mode, { label, names }] of Object.entries(MODES)) {
      const sampler = (name) => async () => {
        if (mode === 'record') folders[name] = scratch();
        const start = performance.now();
        const program = CONTENDERS[name](origin, mode, folders[name]);
        await program.do('plain 100');
        await program.end();
        return performance.now() - start;
      };
      compare(`${label}, a whole command of 100 calls`, await interleave(each(names, sampler), FEW_ROUNDS, false));
    }
    // An installed package can slow every start of Python, which would hide the hook's share.
    const emptyEnvironment = scratch();
    execFileSync(PYTHON, ['-m', 'venv', '--without-pip', emptyEnvironment]);
    const timing = [path.join(import.meta.dirname, 'python-start.py'), String(ROUNDS * 6)];
    for (const [mode, { label }] of Object.entries(MODES)) {
      const command = ours(
        mode,
        mode === 'record' ? scratch() : folders[WRAPPED],
        path.join(emptyEnvironment, 'bin/python'),
      );
      const { out } = await cli([...command, ...timing]);
      const [hooked, bare] = JSON.parse(out);
      compare(`${label}, the start of Python`, { [WRAPPED]: hooked, [NONE]: bare }, 1.2);
    }
  });
});
