import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { CRITIC_PROMPT, completion, verdict } from './runs.js';
import { serve } from './server.js';

export const PROMPTS = Object.fromEntries(
  ['old', 'new', 'newer'].map((name) => [`${name}.txt`, `${name}\n${CRITIC_PROMPT}`]),
);
export const CASES = [
  { name: 'bad one', trap: '', script: 'bad', expect: 'fail', max: { real: 5 } },
  { name: 'good one', trap: '', script: 'good', expect: 'pass' },
];

/** Of every six calls, how many the scripted judge rejects: the counts that the site's author saw. */
const REJECTIONS = { 'old bad': 3, 'new bad': 5, 'newer bad': 6, 'old good': 0, 'new good': 2, 'newer good': 4 };

/** `trouble` may answer the nth request in the judge's place. */
export async function scriptedJudge(trouble = () => undefined) {
  const turns = {};
  const load = { now: 0, most: 0 };
  const server = await serve({
    '/chat/completions': async (response, request) => {
      const number = server.received.length;
      load.most = Math.max(load.most, ++load.now);
      response.on('close', () => load.now--);
      await sleep(15);
      const instead = await trouble(number, response, request);
      if (instead !== undefined) return instead;
      const [system, user] = JSON.parse(request.body).messages;
      const key = `${system.content.split('\n')[0]} ${user.content}`;
      turns[key] = (turns[key] ?? -1) + 1;
      return completion({ content: turns[key] % 6 < REJECTIONS[key] ? verdict(8, 3) : verdict(9, 9) });
    },
  });
  onTestFinished(server.close);
  return { ...server, load };
}
