// The user's program. Each line of its input names a task, and it prints the result.
import { createHash } from 'node:crypto';
import { createInterface } from 'node:readline';
import { memoryHeld } from './node-memory.js';

const [peer, mode, folder] = process.argv.slice(2);
const finish = peer ? await (await import('./node-peers.js')).PEERS[peer](mode, folder) : null;

const SYSTEM = 'You answer questions about a garden, in plain words and in good order. '.repeat(40);
const replies = createHash('sha256');
let asked = 0;

function ask(model) {
  const question = `Question ${++asked}: ${'what grows well in the shade of a wall? '.repeat(40)}`;
  const messages = [
    { role: 'system', content: SYSTEM },
    { role: 'user', content: question },
  ];
  return fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: 'Bearer scripted-key-for-the-benchmark' },
    body: JSON.stringify({ model, stream: model !== 'plain', messages }),
  });
}

/** Parses each event as it comes, as an SDK does. */
async function streamed(model) {
  const start = performance.now();
  let [first, rest, text] = [undefined, '', ''];
  const decoder = new TextDecoder();
  for await (const bytes of (await ask(model)).body) {
    const events = (rest + decoder.decode(bytes, { stream: true })).split('\n\n');
    rest = events.pop();
    for (const event of events) {
      if (event !== 'data: [DONE]') text += JSON.parse(event.slice(6)).choices[0].delta.content ?? '';
      first ??= performance.now() - start;
    }
  }
  const whole = performance.now() - start;
  replies.update(text);
  return { first, whole };
}

async function firstToken(model, calls) {
  const times = [];
  while (times.length < calls) times.push((await streamed(model)).first);
  return times.sort((a, b) => a - b)[calls >> 1];
}

const TASKS = {
  instant: (calls) => firstToken('instant', calls),
  thinking: (calls) => firstToken('thinking', calls),
  long: async () => (await streamed('long')).whole,
  async plain(calls) {
    const start = performance.now();
    for (let call = 0; call < calls; call++)
      replies.update((await (await ask('plain')).json()).choices[0].message.content);
    return performance.now() - start;
  },
  memory: memoryHeld,
  digest: () => replies.copy().digest('hex'),
};

for await (const line of createInterface({ input: process.stdin })) {
  const [task, calls] = line.split(' ');
  console.log(`result ${JSON.stringify(await TASKS[task](Number(calls)))}`);
}
await finish?.();
