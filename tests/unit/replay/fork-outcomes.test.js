import { expect, test } from 'vitest';
import { isUnfinished, resultOutcome } from '../../../src/replay/fork-outcomes.ts';
import { conversation, pipelineRun } from '../../support/pipelines.js';

const callsEndingIn = (step) => conversation('openai-chat', { system: 'You pick a city.', user: 'Pick one' }, [step]);

test('a result that is given through a tool call is compared too', () => {
  const answering = (answer) => pipelineRun(callsEndingIn({ tools: [{ name: 'final_answer', args: { answer } }] }));
  const forks = ['Paris', 'Atlantis', 'Rome'].map(answering);
  expect(resultOutcome(answering('Atlantis'), forks).tally).toEqual({ k: 2, n: 3 });
});

test('a fork whose call was cut off is unfinished, unless its parent was cut off too', () => {
  const [call] = callsEndingIn({ text: 'Paris' });
  const whole = pipelineRun([call]);
  const cutOff = pipelineRun([{ ...call, state: 'stopped', status: null, res: null }]);
  expect(isUnfinished(whole, cutOff)).toBe(true);
  expect(isUnfinished(whole, whole)).toBe(false);
  expect(isUnfinished(cutOff, cutOff)).toBe(false);
});
