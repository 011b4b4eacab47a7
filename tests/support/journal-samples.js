// Scripted calls for the journal's tests and benchmark.
import { createHash } from 'node:crypto';
import { newExchange } from '../../src/model/recording.ts';

const noise = (seed, length) =>
  createHash('shake256', { outputLength: length }).update(seed).digest('base64url').slice(0, length);
const words = (seed, length) =>
  noise(seed, length)
    .toLowerCase()
    .replace(/[\d_-]/g, ' ');
const tokensOf = (text) => text.match(/ ?\S{1,4}|\s/g);
const data = (event) => `data: ${JSON.stringify(event)}\n\n`;
const named = (event) => `event: ${event.type}\n${data(event)}`;
const asPython = (value) =>
  JSON.stringify(value).replace(/[^ -~]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`);

const SYSTEM = words('system', 20_000);
const TOOLS = Array.from({ length: 20 }, (_, at) => ({
  type: 'function',
  name: `tool_${at}`,
  description: words(`tool ${at}`, 420),
  parameters: { type: 'object', properties: { query: { type: 'string' } } },
}));

/** As the providers wrap them: OpenAI pads each event with random letters, and its Responses repeat the prompt and tools. */
const STREAMS = {
  chat(text, id) {
    const chunk = (delta, at, finish_reason = null) =>
      data({
        id: `chatcmpl-${id}`,
        object: 'chat.completion.chunk',
        created: 1800000000,
        model: 'scripted',
        system_fingerprint: 'fp_0123456789',
        choices: [{ index: 0, delta, logprobs: null, finish_reason }],
        obfuscation: noise(id + at, 1 + (at % 12)),
      });
    const deltas = tokensOf(text).map((content, at) => chunk({ content }, at));
    return [chunk({ role: 'assistant', content: '' }, 0), ...deltas, chunk({}, 0, 'stop'), 'data: [DONE]\n\n'].join('');
  },
  responses(text, id) {
    const response = (status, output) => ({
      id: `resp_${id}`,
      object: 'response',
      status,
      instructions: SYSTEM,
      output,
      tools: TOOLS,
    });
    const item = { id: `msg_${id}`, type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] };
    const place = { item_id: item.id, output_index: 0, content_index: 0 };
    return [
      { type: 'response.created', response: response('in_progress', []) },
      { type: 'response.in_progress', response: response('in_progress', []) },
      ...tokensOf(text).map((delta, at) => ({
        type: 'response.output_text.delta',
        ...place,
        delta,
        obfuscation: noise(id + at, 16 - delta.length),
      })),
      { type: 'response.output_text.done', ...place, text },
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response: response('completed', [item]) },
    ]
      .map((event, sequence_number) => named({ ...event, sequence_number }))
      .join('');
  },
  anthropic: (text, id) =>
    [
      {
        type: 'message_start',
        message: { id: `msg_${id}`, role: 'assistant', content: [], usage: { input_tokens: 9 } },
      },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      { type: 'ping' },
      ...tokensOf(text).map((text) => ({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } })),
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 300 } },
      { type: 'message_stop' },
    ]
      .map(named)
      .join(''),
};

const REQUESTS = {
  chat: (history) => ['/v1/chat/completions', { messages: [{ role: 'system', content: SYSTEM }, ...history] }],
  responses: (input) => ['/v1/responses', { instructions: SYSTEM, input }],
  anthropic: (messages) => ['/v1/messages', { system: SYSTEM, messages }],
};

/** The prompt, the tools, and a question and a reply of each step. */
export const newTextOf = (steps) => 30_000 + steps * 3000;

/** An agent with 30 KB of prompt and tools. Each step adds 2 KB of input, and a streamed reply of 1 KB. */
export function* streamedAgent(api, steps) {
  const history = [];
  for (let at = 0; at < steps; at++) {
    history.push({ role: 'user', content: words(`question ${at}`, 2000) });
    const [text, [path, request]] = [words(`reply ${at}`, 1000), REQUESTS[api](history)];
    const req = JSON.stringify({ model: 'scripted', stream: true, ...request, tools: TOOLS });
    const res = STREAMS[api](text, noise(`id ${at}`, 29));
    yield newExchange({ url: `https://models.test${path}`, status: 200, at: 1.8e12 + at * 1000, ms: 900, req, res });
    history.push({ role: 'assistant', content: text });
  }
}

/** The calls of `tests/fixtures/journal-1.jsonl`, with every kind of line and part. Never change them. */
export function sampleCalls() {
  const system = { role: 'system', content: `You are a patient guide.\n${words('guide', 1100)}` };
  const greeting = `早安，今天想去哪裡？\n${'我可以推薦幾個適合散步的地方。'.repeat(5)}`;
  const first = [system, { role: 'user', content: 'Lisbon' }];
  const second = [...first, { role: 'assistant', content: greeting }, { role: 'user', content: '好' }];
  const third = [{ ...system, content: `${system.content} Be brief.` }];
  const counted = ['a', 'b', 'c'].map((response, n) => `${JSON.stringify({ n, response })}\n`).join('');
  return [
    {
      req: asPython({ messages: first }),
      res: STREAMS.chat(greeting, 'one'),
      resHeaders: { 'content-type': 'text/event-stream', 'x-request-id': 'r1' },
    },
    { req: asPython({ messages: second }), res: `{"text":"${'\\u003cb\\u003e '.repeat(9)}"}`, replayed: true },
    { req: asPython({ messages: third }), res: counted, state: 'stopped', error: 'AbortError', resGap: 'limit' },
    { url: 'https://models.test/v1/audio/speech', req: Uint8Array.of(255, 1), res: Uint8Array.of(254, 0, 2) },
    { url: 'https://models.test/v1/batches/1', method: 'GET', status: null, state: 'interrupted' },
  ].map((known, at) =>
    newExchange({ url: 'https://models.test/v1/chat/completions', status: 200, at: 1.8e12 + at, ms: 5, ...known }),
  );
}
