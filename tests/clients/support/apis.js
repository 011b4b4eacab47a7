// The scripted replies of the test provider. The same request always gets the same reply.
import { crc32 } from 'node:zlib';

export const WORDS = ['Hello ', 'from ', '測試'];
export const TEXT = WORDS.join('');

const json = (value) => ({ type: 'application/json', pieces: [JSON.stringify(value)] });
const stream = (pieces) => ({ type: 'text/event-stream', pieces });
const data = (value) => `data: ${JSON.stringify(value)}\n\n`;
const named = (value) => `event: ${value.type}\n${data(value)}`;

function chat({ model = 'gpt-4o', stream: isStream }) {
  const head = { id: 'chatcmpl-1', created: 1, model };
  const usage = { prompt_tokens: 5, completion_tokens: 3, total_tokens: 8 };
  const choice = { index: 0, message: { role: 'assistant', content: TEXT }, finish_reason: 'stop' };
  if (!isStream) return json({ ...head, object: 'chat.completion', choices: [choice], usage });
  const chunk = (delta, finish_reason, rest) =>
    data({ ...head, object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason }], ...rest });
  const words = WORDS.map((content) => chunk({ role: 'assistant', content }, null));
  return stream([...words, chunk({}, 'stop', { usage }), 'data: [DONE]\n\n']);
}

function responses({ model = 'gpt-4o', stream: isStream, background }) {
  const part = { type: 'output_text', text: TEXT, annotations: [] };
  const item = { id: 'msg_1', type: 'message', role: 'assistant', status: 'completed', content: [part] };
  const queued = { id: 'resp_1', object: 'response', created_at: 1, model, status: 'queued', output: [] };
  const usage = { input_tokens: 5, output_tokens: 3, total_tokens: 8 };
  const done = { ...queued, status: 'completed', output: [item], usage };
  if (!isStream) return json(background ? queued : done);
  const place = { item_id: item.id, output_index: 0, content_index: 0 };
  const events = [
    { type: 'response.created', response: queued },
    { type: 'response.output_item.added', output_index: 0, item: { ...item, content: [] } },
    { type: 'response.content_part.added', ...place, part: { ...part, text: '' } },
    ...WORDS.map((delta) => ({ type: 'response.output_text.delta', ...place, delta })),
    { type: 'response.output_item.done', output_index: 0, item },
    { type: 'response.completed', response: done },
  ];
  return stream(events.map((event, sequence_number) => named({ ...event, sequence_number })));
}

function messages({ model, stream: isStream }) {
  const message = {
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    model,
    usage: { input_tokens: 5, output_tokens: 3 },
  };
  if (!isStream) return json({ ...message, content: [{ type: 'text', text: TEXT }], stop_reason: 'end_turn' });
  const events = [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    ...WORDS.map((text) => ({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } })),
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 3 } },
    { type: 'message_stop' },
  ];
  return stream(events.map(named));
}

const gemini = (text, isLast) => ({
  candidates: [{ index: 0, content: { role: 'model', parts: [{ text }] }, ...(isLast && { finishReason: 'STOP' }) }],
  usageMetadata: { promptTokenCount: 5, candidatesTokenCount: 3, totalTokenCount: 8 },
});

/** One message of AWS's binary event stream. */
export function awsEvent(name, value, type = 'event') {
  const fields = { [`:${type}-type`]: name, ':content-type': 'application/json', ':message-type': type };
  const header = ([key, text]) => [key.length, ...Buffer.from(key), 7, 0, text.length, ...Buffer.from(text)];
  const [head, body] = [Buffer.from(Object.entries(fields).flatMap(header)), Buffer.from(JSON.stringify(value))];
  const frame = Buffer.concat([Buffer.alloc(12), head, body, Buffer.alloc(4)]);
  frame.writeUInt32BE(frame.length, 0);
  frame.writeUInt32BE(head.length, 4);
  frame.writeUInt32BE(crc32(frame.subarray(0, 8)), 8);
  frame.writeUInt32BE(crc32(frame.subarray(0, -4)), frame.length - 4);
  return frame;
}

const AWS_USAGE = { usage: { inputTokens: 5, outputTokens: 3, totalTokens: 8 }, metrics: { latencyMs: 1 } };
const converse = () =>
  json({ output: { message: { role: 'assistant', content: [{ text: TEXT }] } }, stopReason: 'end_turn', ...AWS_USAGE });
const converseStream = () => ({
  type: 'application/vnd.amazon.eventstream',
  pieces: [
    awsEvent('messageStart', { role: 'assistant' }),
    ...WORDS.map((text) => awsEvent('contentBlockDelta', { contentBlockIndex: 0, delta: { text } })),
    awsEvent('contentBlockStop', { contentBlockIndex: 0 }),
    awsEvent('messageStop', { stopReason: 'end_turn' }),
    awsEvent('metadata', AWS_USAGE),
  ],
});

function gateway(_body, headers) {
  const usage = { inputTokens: { total: 5 }, outputTokens: { total: 3 } };
  const ending = { finishReason: { unified: 'stop', raw: 'stop' }, usage };
  if (headers['ai-language-model-streaming'] !== 'true')
    return json({ content: [{ type: 'text', text: TEXT }], warnings: [], ...ending });
  const words = WORDS.map((delta) => ({ type: 'text-delta', id: '0', delta }));
  const events = [{ type: 'text-start', id: '0' }, ...words, { type: 'text-end', id: '0' }];
  return stream([...events, { type: 'finish', ...ending }].map(data));
}

function ollama({ model, stream: isStream = true }) {
  const line = (content, done) => `${JSON.stringify({ model, message: { role: 'assistant', content }, done })}\n`;
  if (!isStream) return { type: 'application/json', pieces: [line(TEXT, true)] };
  return { type: 'application/x-ndjson', pieces: [...WORDS.map((word) => line(word, false)), line('', true)] };
}

const batch = (id, status) => json({ id, status, processing_status: status });

/** Searched in the method and the path. */
const ROUTES = [
  [/^POST .*\/chat\/completions$/, chat],
  [/^POST .*\/responses$/, responses],
  [/^GET .*\/responses\/resp_1$/, responses],
  [/\/embeddings$/, () => json({ object: 'list', data: [{ index: 0, embedding: [0.5, 0.25] }], usage: {} })],
  [/\/audio\/transcriptions$/, () => json({ text: TEXT })],
  [/\/images\/(edits|generations)$/, () => json({ created: 1, data: [{ b64_json: 'AAEC' }] })],
  [/^POST .*\/files$/, () => json({ id: 'file-1', object: 'file' })],
  [/^POST .*\/batches$/, () => batch('batch_1', 'in_progress')],
  [/^GET .*\/batches\/batch_1$/, () => batch('batch_1', 'ended')],
  [/^POST .*\/messages$/, messages],
  [/:generateContent$/, () => json(gemini(TEXT, true))],
  [/:streamGenerateContent$/, () => stream(WORDS.map((word) => data(gemini(word, word === WORDS.at(-1)))))],
  [/\/converse$/, converse],
  [/\/converse-stream$/, converseStream],
  [/\/model\/.+\/invoke$/, () => messages({ model: 'claude' })],
  [/\/language-model$/, gateway],
  [/\/api\/chat$/, ollama],
  // A tool's web service, which is no model.
  [/^\w+ \/weather$/, () => json({ sky: 'clear' })],
];

/** The reply's content type and its pieces, or undefined for a path that no API has. */
export function replyTo({ method, url, headers, body }) {
  const [, reply] = ROUTES.find(([route]) => route.test(`${method} ${url.replace(/\?.*/, '')}`)) ?? [];
  return reply?.(body[0] === '{'.charCodeAt(0) ? JSON.parse(body) : {}, headers);
}
