import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { median } from '../../src/util/statistics.ts';
import { scratch } from '../support/files.js';
import { interleave, ratio, report, showRatio } from './measure.js';
import { CONTENDERS, NONE, startProvider, WRAPPED } from './node-contenders.js';

// One round's ratio is off by a tenth or more, and so is the target.
const ROUNDS = Number(process.env.ROUNDS ?? 61);
const COMMAND_ROUNDS = Math.ceil(ROUNDS / 6);
const FLAT_BYTES = 2e6;

const TASKS = {
  'instant 5': 'first token, sent at once',
  'thinking 1': 'first token, sent after 20 ms',
  long: '10,000 events',
  'plain 20': '20 calls',
};
const MOST_OVER_NONE = { 'instant 5': 1.1, 'thinking 1': 1.05, long: 1.1 };
const REPLAYED_TASKS = ['long', 'plain 20'];

/** With `ONLY=NAME,NAME`, the others are left out. */
const NAMES = Object.keys(CONTENDERS).filter((name) => process.env.ONLY?.split(',').includes(name) ?? true);
const RECORDERS = NAMES.filter((name) => name !== NONE);
const PEERS = { [WRAPPED]: ['nock', 'Polly.js'] };

const each = (names, make) => Object.fromEntries(names.map((name) => [name, make(name)]));

function compare(what, samples, { mostOverNone } = {}) {
  const ms = (name) => `${median(samples[name]).toFixed(2)} ms`;
  for (const ours of Object.keys(PEERS).filter((name) => samples[name])) {
    for (const other of [NONE, ...PEERS[ours]].filter((name) => samples[name])) {
      const measured = ratio(samples[ours], samples[other]);
      const row = [`${what}: ${ours} against ${other}`, `${showRatio(measured)}, ${ms(ours)} against ${ms(other)}`];
      if (other !== NONE) report(...row, '< ×1', measured.value < 1);
      else if (mostOverNone && ours === WRAPPED) report(...row, `≤ ×${mostOverNone}`, measured.value <= mostOverNone);
      else console.log(`| ${row.join(' | ')} | | |`);
    }
  }
}

/** Keeps a program running for each contender, and gives each task's samples and a digest of all that each read. */
async function race(names, setting) {
  const programs = {};
  await Promise.all(
    names.map(async (name) => {
      programs[name] = await CONTENDERS[name](setting(name));
      // A program's first hundred calls also time the compiler.
      await programs[name].do('plain 100');
    }),
  );
  const samples = {};
  for (const task of Object.keys(TASKS)) {
    const sampler = (name) => async () => {
      const sample = await programs[name].do(task);
      // Ours masks a long reply after the program has it, and the next contender must not pay for that.
      await sleep(task === 'long' && name in PEERS && setting(name).mode === 'record' ? 600 : 15);
      return sample;
    };
    samples[task] = await interleave(each(names, sampler), ROUNDS);
  }
  const digests = await Promise.all(names.map((name) => programs[name].do('digest')));
  await Promise.all(names.map((name) => programs[name].end()));
  return { samples, digests };
}

test('what a running program waits for', async () => {
  const { origin, served } = await startProvider();
  const folders = each(NAMES, () => scratch());
  const recording = await race(NAMES, (name) => ({ mode: 'record', folder: folders[name], origin }));
  for (const [task, what] of Object.entries(TASKS))
    compare(`Recording, ${what}`, recording.samples[task], { mostOverNone: MOST_OVER_NONE[task] });

  const servedBefore = await served();
  const replaying = await race(RECORDERS, (name) => ({ mode: 'replay', folder: folders[name], origin }));
  for (const task of REPLAYED_TASKS) compare(`Replaying, ${TASKS[task]}`, replaying.samples[task]);
  // Every contender really kept every reply, and really answered from its file.
  expect(new Set([...recording.digests, ...replaying.digests]).size).toBe(1);
  expect(await served()).toBe(servedBefore);
});

test('a whole command, from its start until it has saved and ended', async () => {
  const { origin } = await startProvider();
  const folders = each(NAMES, () => scratch());
  for (const mode of ['record', 'replay']) {
    const sampler = (name) => async () => {
      const start = performance.now();
      const program = await CONTENDERS[name]({ mode, folder: folders[name], origin });
      await program.do('plain 100');
      await program.end();
      return performance.now() - start;
    };
    const samples = await interleave(each(mode === 'record' ? NAMES : RECORDERS, sampler), COMMAND_ROUNDS, false);
    compare(`${mode === 'record' ? 'Recording' : 'Replaying'}, a whole command of 100 calls`, samples);
  }
});

test.skipIf(process.platform === 'win32')('memory from call 200 to call 2,000', async () => {
  const { origin } = await startProvider();
  const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
  async function measure(name, mode, folder) {
    const isProbed = name in PEERS;
    const program = await CONTENDERS[name]({ mode, folder, origin, isProbed });
    const after = async (calls) => {
      await program.do(`plain ${calls}`);
      return { program: await program.do('memory'), ...(isProbed && { recorder: await program.recorderMemory() }) };
    };
    const [early, late] = [await after(200), await after(1800)];
    await program.end();
    for (const part of Object.keys(early)) {
      const row = [`Memory of the ${part}, ${mode}: ${name}`, `${megabytes(early[part])} → ${megabytes(late[part])}`];
      // The journal keeps each new text, so that a later call can refer to it.
      const followsNewText = part === 'recorder' && mode === 'record';
      if (isProbed && !followsNewText)
        report(...row, `grows ≤ ${megabytes(FLAT_BYTES)}`, late[part] - early[part] <= FLAT_BYTES);
      else console.log(`| ${row.join(' | ')} | | |`);
    }
    if (isProbed) console.log(`| Peak of the recorder, ${mode}: ${name} | ${megabytes(await program.result())} | | |`);
  }
  // No time is taken here, so they can run side by side.
  await Promise.all(
    NAMES.filter((name) => name === NONE || name in PEERS).map(async (name) => {
      const folder = scratch();
      await measure(name, 'record', folder);
      if (name === WRAPPED) await measure(name, 'replay', folder);
    }),
  );
});
