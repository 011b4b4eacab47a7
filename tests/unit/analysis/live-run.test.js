// A run that is read again as it grows must read as it would afresh.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findingsAndHintsOf, isCrash, messageOf } from '../../../src/analysis/findings/index.ts';
import { handoffsInSteps, handoffsOf, newHandoffReader } from '../../../src/analysis/handoffs/index.ts';
import { newThreadReader } from '../../../src/analysis/threads/index.ts';
import { inspectTokenUse } from '../../../src/analysis/tokens/usage.ts';
import { readRun, readRunInSteps } from '../../../src/apps/index.ts';
import { runToEnd } from '../../../src/util/time-slicing.ts';
import { hasReal, ROOT, real } from '../../support/files.js';
import { conversation, dinnerPipeline, interleaved, pipelineRecording } from '../../support/pipelines.js';
import { runOfFile } from '../../support/role-scores.js';
import { fullRun, recordingOf } from '../../support/runs.js';
import { needs } from '../../support/tags.js';

const FRAMEWORKS = path.join(ROOT, 'tests/fixtures/frameworks');

function liveReader() {
  const [readThreads, readHandoffs] = [newThreadReader(), newHandoffReader()];
  return (recording) => {
    const run = runToEnd(readRunInSteps(recording, {}, readThreads));
    runToEnd(handoffsInSteps(run, readHandoffs));
    return run;
  };
}

/** A call is given by its position in this run, so one that is left over from an earlier reading shows as -1. */
function outline(run) {
  const at = (call) => call && run.calls.indexOf(call);
  const turnOutline = ({ call, previous, tools, ...rest }) => ({
    ...rest,
    calls: [at(call), at(previous?.call)],
    tools: tools.map((tool) => ({ ...tool, resultCall: at(tool.resultCall) })),
  });
  expect(findingsAndHintsOf(run).filter(isCrash)).toEqual([]);
  return JSON.stringify({
    roles: run.roles.map((role) => ({ ...role, calls: role.calls.map(at) })),
    threads: run.threads.map(({ turns }) => turns.map(turnOutline)),
    handoffs: handoffsOf(run).map((handoff) => ({ ...handoff, from: at(handoff.from), to: at(handoff.to) })),
    findings: findingsAndHintsOf(run).map((finding) => [finding.id, messageOf(finding), finding.calls.map(at)]),
    tokens: inspectTokenUse(run),
  });
}

const underWay = (exchange) => ({ ...exchange, state: 'pending', status: null, ms: 0, res: null });

/** The run at each moment. A call is first seen `late` moments after its turn, and ends `lasts` moments after that. */
function momentsOf({ exchanges, ...rest }, timings) {
  return Array.from({ length: exchanges.length + 7 }, (_, now) => ({
    ...rest,
    exchanges: exchanges.flatMap((exchange, position) => {
      const { late, lasts } = timings[position % timings.length];
      return now < position + late ? [] : now < position + late + lasts ? underWay(exchange) : exchange;
    }),
  }));
}

const timing = fc.record({ late: fc.constantFrom(0, 0, 0, 2), lasts: fc.integer({ min: 0, max: 4 }) });

function expectReadAsAfresh(recording, numRuns) {
  const property = fc.property(fc.array(timing, { minLength: 5 }), (timings) => {
    const read = liveReader();
    const readings = momentsOf(recording, timings).map((moment) => [moment, read(moment)]);
    // The runs are compared at the end, which shows that no later reading changed an earlier one.
    for (const [moment, run] of readings) {
      const afresh = readRun({ ...moment, exchanges: moment.exchanges.map((exchange) => ({ ...exchange })) });
      expect(outline(run)).toBe(outline(afresh));
    }
  });
  fc.assert(property, { seed: 1, numRuns, endOnFailure: true });
}

test('a crew with tools, retries and faults', () => {
  const failing = conversation('openai-chat', { user: 'Try this.' }, [
    { status: 500 },
    { status: 500 },
    { text: 'Ok' },
  ]);
  expectReadAsAfresh(pipelineRecording(interleaved(dinnerPipeline(), failing, dinnerPipeline('gemini'))), 4);
});

test('line-chat-maker, which is recognised only after some calls', () => {
  expectReadAsAfresh({ ...recordingOf(fullRun().rec), appId: null }, 2);
});

test.each(readdirSync(FRAMEWORKS).filter((file) => file.endsWith('.jsonl')))('%s', (file) => {
  expectReadAsAfresh(runOfFile(path.join(FRAMEWORKS, file)).recording, 1);
});

test('a real run', needs(hasReal), () => {
  expectReadAsAfresh(runOfFile(real('recordings/run-img.json')).recording, 1);
});

const DRAFT = 'Start with leek soup, then serve the mushroom risotto with a green salad.';
const ask = (system, user, text) => conversation('openai-chat', { system, user }, [{ text }])[0];

test('an unchanged turn and its hand-offs are not worked out again', () => {
  const [read, recording] = [liveReader(), pipelineRecording(dinnerPipeline())];
  const upTo = (calls) => read({ ...recording, exchanges: recording.exchanges.slice(0, calls) });
  const [, before, after] = [upTo(9), upTo(10), upTo(13)];
  expect(after.threads[1].turns[6]).toBe(before.threads[1].turns[6]);
  expect(handoffsOf(before)).toHaveLength(3);
  for (const handoff of handoffsOf(before)) expect(handoffsOf(after)).toContain(handoff);
});

test('a call that ends hundreds of calls later is read again with all after it', () => {
  const others = Array.from({ length: 300 }, (_, at) => ask('You count.', `Number ${at}`, `${at}`));
  const recording = pipelineRecording([
    ask('You write.', 'A menu', DRAFT),
    ...others,
    ask('You judge.', DRAFT, 'Fine'),
  ]);
  const [read, [first, ...rest]] = [liveReader(), recording.exchanges];
  const waiting = { ...recording, exchanges: [underWay(first), ...rest] };
  expect([waiting, waiting].map((moment) => handoffsOf(read(moment)))).toEqual([[], []]);
  expect(handoffsOf(read(recording))).toMatchObject([{ from: { index: 0 }, to: { index: 301 } }]);
});

test('the same request, sent while the first is under way, is no retry', () => {
  const call = ask('You write.', 'A menu', DRAFT);
  const { threads } = readRun(pipelineRecording([underWay(call), underWay(call)]));
  expect(threads.map(({ turns }) => turns.map(({ isRetry }) => isRetry))).toEqual([[false], [false]]);
});
