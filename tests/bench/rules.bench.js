import { expect, test } from 'vitest';
import { findingsOf, hintsOf } from '../../src/index.ts';
import { conversation, pipelineRun } from '../support/pipelines.js';
import { interleave, reportGrowth } from './measure.js';

const ask = (system, user, text) => conversation('openai-chat', { system, user }, [{ text }]);
const draft = (round, price) =>
  `Dish ${round} is carrots roasted with honey and thyme for table ${round * 7}. It costs ${price} euros with the yoghurt and bread of day ${round}.`;

/** Each round of five calls has a placeholder, a rejected draft that goes on, a changed price and a tool that fails. */
const faultyRounds = (rounds) =>
  Array.from({ length: rounds }, (_, round) => [
    ask('You write a menu.', `Order ${round} for {guest}`, draft(round, 40)),
    ask('You are a strict reviewer.', draft(round, 40), 'REJECTED: too sweet.'),
    conversation('openai-chat', { system: 'You cook.', user: draft(round, 40), tools: [{ name: 'oven' }] }, [
      { tools: [{ name: 'oven', result: 'Error executing tool: cold' }] },
      { text: 'Sorry.' },
    ]),
    ask('You print the bill.', draft(round, 4), 'Printed.'),
  ]).flat(2);

test('findings and hints in ten times the calls', async () => {
  const sampler = (calls) => () => {
    const began = performance.now();
    const run = pipelineRun(calls);
    const rules = new Set([...findingsOf(run), ...hintsOf(run)].map(({ rule }) => rule));
    const ms = performance.now() - began;
    expect([...rules].sort()).toEqual(['handoff-changed', 'rejected-work-used', 'template-unfilled', 'tool-failed']);
    return { ms };
  };
  const samples = await interleave({ small: sampler(faultyRounds(200)), large: sampler(faultyRounds(2000)) }, 3);
  reportGrowth('Reading a run with its findings and hints, 1,000 calls to 10,000', samples, 12, ['ms']);
});
