// A scripted provider of three APIs, strict enough in its replies for the real SDKs.
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { listen } from './proxy.js';
import { eventStream, piecesOf } from './wire.js';

const usage = { input_tokens: 3, output_tokens: 5 };

function chat(content, stream) {
  if (!stream) return { choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }] };
  const choices = [
    ...piecesOf(content).map((content) => ({ delta: { content } })),
    { delta: {}, finish_reason: 'stop' },
  ];
  const events = choices.map((choice) => JSON.stringify({ choices: [{ index: 0, ...choice }] }));
  return [...events, '[DONE]'].map((data) => `data: ${data}\n\n`).join('');
}

function responses(text, stream) {
  const output = [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }];
  const response = { id: 'resp_1', object: 'response', status: 'completed', output, usage };
  const deltas = piecesOf(text).map((delta) => ({ type: 'response.output_text.delta', output_index: 0, delta }));
  return stream ? eventStream([...deltas, { type: 'response.completed', response }]) : response;
}

function messages(text, stream) {
  const message = { id: 'msg_1', type: 'message', role: 'assistant', model: 'm', content: [], usage };
  if (!stream) return { ...message, content: [{ type: 'text', text }], stop_reason: 'end_turn' };
  return eventStream([
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    ...piecesOf(text).map((text) => ({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } })),
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage },
    { type: 'message_stop' },
  ]);
}

const APIS = { completions: chat, responses, messages };

/** `exchanges` keeps the text of each. A whole reply is compressed. */
export async function scriptedProvider() {
  const exchanges = [];
  const provider = await listen(async (asked, response) => {
    const req = await text(asked);
    const { stream } = JSON.parse(req);
    const reply = APIS[asked.url.split('/').at(-1)](`Reply ${exchanges.length}: 你好 🌊.`, stream);
    const res = stream ? reply : JSON.stringify(reply, null, 1);
    exchanges.push({ url: provider.url + asked.url, req, res });
    if (stream) response.writeHead(200, { 'content-type': 'text/event-stream' }).end(res);
    else response.writeHead(200, { 'content-type': 'application/json', 'content-encoding': 'gzip' }).end(gzipSync(res));
  });
  return { ...provider, exchanges };
}
