// A scripted provider in a process of its own. It prints its port, and the model's name picks the reply.
// Given `{cert, key}` as JSON in its argument, it speaks https.
import http from 'node:http';
import https from 'node:https';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const event = (delta, finish = null) =>
  `data: ${JSON.stringify({ id: 'c', object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason: finish }] })}\n\n`;
const END = `${event({}, 'stop')}data: [DONE]\n\n`;
const LONG = Array.from({ length: 10_000 }, (_, position) => event({ content: ` word${position}` }));
const SSE = { 'content-type': 'text/event-stream' };

/** The gap after the first token shows a recorder that holds a stream back. */
async function shortStream(response, waitMs) {
  if (waitMs) await sleep(waitMs);
  response.writeHead(200, SSE).write(LONG[0]);
  await sleep(5);
  response.end(LONG.slice(1, 20).join('') + END);
}

const REPLIES = {
  instant: (response) => shortStream(response, 0),
  thinking: (response) => shortStream(response, 20),
  long(response) {
    response.writeHead(200, SSE);
    for (const one of LONG) response.write(one);
    response.end(END);
  },
  plain(response, { messages }) {
    const [, number] = /Question (\d+)/.exec(messages[1].content);
    const content = Array.from({ length: 300 }, (_, word) => `reply${number}x${word}`).join(' ');
    const choices = [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }];
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ id: 'c', choices, usage: { prompt_tokens: 900, completion_tokens: 300 } }));
  },
};

let served = 0;
const identity = process.argv[2] && JSON.parse(process.argv[2]);
const server = (identity ? https : http).createServer(
  { keepAliveTimeout: 120_000, ...identity },
  async (request, response) => {
    if (request.url === '/served') return response.end(String(served));
    served++;
    const body = await json(request);
    await REPLIES[body.model](response, body);
  },
);
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
