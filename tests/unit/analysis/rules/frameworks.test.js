import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findingsOf, hintsOf, readRun, readRunFile } from '../../../../src/index.ts';
import { ROOT } from '../../../support/files.js';

const FOLDER = path.join(ROOT, 'tests/fixtures/frameworks');
const TRUTH = Object.entries(JSON.parse(readFileSync(path.join(FOLDER, 'truth.json'), 'utf8')));
const runOf = (file) => readRun(readRunFile(readFileSync(path.join(FOLDER, file)), file).recording);

/** These send the model only the exception's message, with nothing that marks it as an error. */
const UNMARKED = ['ai-sdk-tool-error.jsonl', 'autogen-tool-error.jsonl', 'llamaindex-tool-error.jsonl'];

test.each(TRUTH)('%s has its own findings, and no hint', (file, truth) => {
  const run = runOf(file);
  const findings = findingsOf(run);
  expect([findings.map(({ rule }) => rule), hintsOf(run).map(({ what }) => what.en)]).toEqual([truth.findings, []]);
  const failed = findings.filter(({ rule }) => rule === 'tool-failed');
  expect(failed.map(({ calls, what }) => [calls[0].index, what.en])).toEqual(
    (truth.failedTools ?? []).map(({ call, tool }) => [call, expect.stringContaining(tool)]),
  );
});

test('each of the eleven frameworks has a healthy run, a tool that throws and a loop', () => {
  const programs = new Set(TRUTH.map(([, { program }]) => program));
  const kindsIn = (wanted) =>
    TRUTH.filter(([, { program }]) => program === wanted).map(([, { findings }]) =>
      `${findings}`.replace(/handoff-loop|tool-call-repeated/, 'loop'),
    );
  expect(programs.size).toBe(11);
  for (const program of programs) expect(new Set(kindsIn(program))).toEqual(new Set(['', 'tool-failed', 'loop']));
});

test.each(UNMARKED)('%s claims nothing without what the hook saw', (file) => {
  const { recording } = runOf(file);
  const run = readRun({ ...recording, exchanges: recording.exchanges.map(({ failedResults: _, ...rest }) => rest) });
  const results = run.threads.flatMap(({ turns }) => turns.flatMap(({ tools }) => tools));
  expect(results.at(-1)).toMatchObject({ result: 'the billing database did not answer', isError: false });
  expect(findingsOf(run)).toEqual([]);
});
