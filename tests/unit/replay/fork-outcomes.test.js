import { expect, test } from 'vitest';
import { resultOutcome } from '../../../src/replay/fork-outcomes.ts';
import { stoppedShort } from '../../../src/replay/stopped-short.ts';
import { conversation, pipelineRun } from '../../support/pipelines.js';

const callsEndingIn = (step) => conversation('openai-chat', { system: 'You pick a city.', user: 'Pick one' }, [step]);

test('a result that is given through a tool call is compared too', () => {
  const answering = (answer) => pipelineRun(callsEndingIn({ tools: [{ name: 'final_answer', args: { answer } }] }));
  const forks = ['Paris', 'Atlantis', 'Rome'].map(answering);
  expect(resultOutcome(answering('Atlantis'), forks).tally).toEqual({ k: 2, n: 3 });
});

test('a fork whose call was cut off stopped short, unless its parent was cut off too', () => {
  const [call] = callsEndingIn({ text: 'Paris' });
  const whole = pipelineRun([call]);
  const cutOff = pipelineRun([{ ...call, state: 'stopped', status: null, res: null }]);
  expect(stoppedShort(whole, cutOff)).toBe(true);
  expect(stoppedShort(whole, whole)).toBe(false);
  expect(stoppedShort(cutOff, cutOff)).toBe(false);
});

const JOBS = {
  writer: 'You write a short poem about the topic.',
  critic: 'You judge whether a draft is good enough.',
  fixer: 'You mend the lines that were faulted.',
  printer: 'You lay out a finished page for print.',
  lawyer: 'You explain why a request must be declined.',
};
const runOfRoles = (roles) =>
  pipelineRun(
    roles
      .split(' ')
      .flatMap((role, at) =>
        conversation('openai-chat', { system: JOBS[role], user: `${role} ${at}` }, [{ text: role }]),
      ),
  );

test.each([
  ['writer', true],
  ['writer critic fixer', true],
  ['writer critic fixer printer', false],
  ['writer critic printer', false],
  ['writer critic lawyer', false],
])('beside a run of writer, critic, fixer and printer, a fork of "%s" stopped short: %s', (roles, expected) => {
  expect(stoppedShort(runOfRoles('writer critic fixer printer'), runOfRoles(roles))).toBe(expected);
});

test('an agent that waits for a tool stopped short, and one that gave its answer through a tool did not', () => {
  const endingIn = (step) => pipelineRun(callsEndingIn(step));
  const [answered, waiting] = [endingIn({ text: 'Paris' }), endingIn({ tools: [{ name: 'look_up' }] })];
  expect(stoppedShort(answered, waiting)).toBe(true);
  expect(stoppedShort(waiting, waiting)).toBe(false);
  expect(stoppedShort(answered, endingIn({ tools: [{ name: 'final_answer', args: { answer: 'Rome' } }] }))).toBe(false);
});
