import { expect, test } from 'vitest';
import { handoffsOf } from '../../src/analysis/handoffs/index.ts';
import { conversation, pipelineRun } from '../support/pipelines.js';
import { interleave, reportGrowth } from './measure.js';

const FILLER = 'Roast the carrots with honey and thyme until their edges darken, then spoon the yoghurt over them.';
const draft = (round) => `Dish ${round}. ${FILLER} Serve it at table ${round * 7} with ${round % 13} spoons. ${FILLER}`;

/** Each call is handed the reply before it, and all replies are alike, which is the hardest case for the index. */
const relay = (calls) =>
  pipelineRun(
    Array.from({ length: calls }, (_, round) =>
      conversation('openai-chat', { system: 'You improve a dish.', user: round ? draft(round - 1) : 'Begin' }, [
        { text: draft(round) },
      ]),
    ).flat(),
  );

test('hand-offs in ten times the calls', async () => {
  const sampler = (run) => () => {
    const began = performance.now();
    // A new list of threads, since the answer is kept for each.
    const { length } = handoffsOf({ ...run, threads: [...run.threads] });
    const ms = performance.now() - began;
    expect(length).toBe(run.calls.length - 1);
    return { ms };
  };
  const samples = await interleave({ small: sampler(relay(2000)), large: sampler(relay(20_000)) }, 3);
  reportGrowth('Hand-offs, 2,000 calls to 20,000', samples, 12, ['ms']);
});
