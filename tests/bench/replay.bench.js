// Matching must cost what is new: an agent that repeats its history in every request, at 50 and 500 steps.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { readRun } from '../../src/apps/index.ts';
import { ReplaySession } from '../../src/replay/session.ts';
import { agentExchanges, agentRecording } from '../support/long-agent.js';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

function heldBytes() {
  collectGarbage();
  return process.memoryUsage().heapUsed;
}

const withId = (digit) => `You are a surveyor, on job ${digit.repeat(8)}-5d0a-4c57-9f0e-3a1b2c3d4e5f.`;

/** The time is the processor's, and only that of the session. */
async function replay(steps, opening) {
  const recording = agentRecording('openai-chat', steps, { opening: withId('1') });
  const before = heldBytes();
  const session = new ReplaySession(recording, readRun);
  let [microseconds, sentBytes, index] = [0, 0, 0];
  for (const { url, req, at } of agentExchanges('openai-chat', steps, { opening })) {
    const body = Buffer.from(req).toString();
    const began = process.cpuUsage();
    const { call } = await session.decide({ method: 'POST', url, headers: [], body, at });
    const { user, system } = process.cpuUsage(began);
    expect(call).toBe(index++);
    microseconds += user + system;
    sentBytes += body.length;
  }
  const held = heldBytes() - before;
  expect(session.unused).toEqual([]);
  return `${(microseconds / 1000).toFixed(0)} ms for ${(sentBytes / 1e6).toFixed(0)} MB sent, ${(held / 1e6).toFixed(1)} MB held`;
}

test.each([
  ['unchanged', withId('1')],
  ['another id in the prompt', withId('2')],
  ['a changed prompt', withId('1').replace('surveyor', 'cartographer')],
])('%s', async (name, opening) => {
  await replay(5, opening);
  console.log(`| Matching, ${name} | ${await replay(50, opening)} | ${await replay(500, opening)} |`);
});
