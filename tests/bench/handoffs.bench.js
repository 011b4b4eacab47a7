import { expect, test } from 'vitest';
import { handoffPairs, handoffsOf } from '../../src/analysis/handoffs/index.ts';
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

/** A manager sends each task to a worker inside a tool call, and then transfers the conversation. */
const delegations = (rounds) =>
  Array.from({ length: rounds }, (_, round) => {
    const [task, user] = [`Find a dish for table ${round}`, `Order ${round}`];
    const steps = [
      { tools: [{ name: 'cook', args: { task }, result: draft(round) }] },
      { tools: [{ name: 'transfer_to_waiter', result: 'ok' }] },
      { text: 'Served' },
    ];
    const [manager, waiter] = ['You manage.', 'You serve.'].map((system) =>
      conversation('openai-chat', { system, user }, steps),
    );
    const worker = conversation('openai-chat', { system: 'You cook.', user: task }, [{ text: draft(round) }]);
    return [manager[0], ...worker, manager[1], waiter[2]].map((call) => ({
      ...call,
      stack: [{ file: 'app.py', line: 1, function: 'run' }],
    }));
  }).flat();

test('roles, transfers and nested agents in ten times the calls', async () => {
  const sampler = (calls) => () => {
    const began = performance.now();
    const { length } = handoffPairs(pipelineRun(calls));
    const ms = performance.now() - began;
    expect(length).toBe((calls.length / 4) * 3);
    return { ms };
  };
  const samples = await interleave({ small: sampler(delegations(250)), large: sampler(delegations(2500)) }, 3);
  reportGrowth('Roles and hand-offs of a team, 1,000 calls to 10,000', samples, 12, ['ms']);
});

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
