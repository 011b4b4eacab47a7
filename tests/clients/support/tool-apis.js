// One exchange in each of the less common APIs: the model asks for the weather, gets it, and answers.
// A model whose name holds "missing" is refused.
import { awsEvent, TEXT, WORDS } from './apis.js';

export const [INPUT, OUTPUT] = [1000, 200];
export const CITY = { city: '台南' };
export const WEATHER = 'Sunny, 28 degrees';
export const REFUSAL = 'No such model.';

const ARGUMENTS = ['{"city":', '"台南"}'];
const json = (value, more) => ({ type: 'application/json', pieces: [JSON.stringify(value)], ...more });
const binary = (pieces) => ({ type: 'application/vnd.amazon.eventstream', pieces });
const events = (list) => ({
  type: 'text/event-stream',
  pieces: list.map((event) => `event: ${event.type ?? event.event_type}\ndata: ${JSON.stringify(event)}\n\n`),
});

function converse({ url, isDone }) {
  const toolUse = { toolUseId: 'use_1', name: 'weather' };
  const stopReason = isDone ? 'end_turn' : 'tool_use';
  const usage = {
    inputTokens: INPUT - 100,
    cacheReadInputTokens: 100,
    outputTokens: OUTPUT,
    totalTokens: INPUT + OUTPUT,
  };
  const content = [isDone ? { text: TEXT } : { toolUse: { ...toolUse, input: CITY } }];
  if (!url.endsWith('stream')) return json({ output: { message: { role: 'assistant', content } }, stopReason, usage });
  const deltas = isDone ? WORDS.map((text) => ({ text })) : ARGUMENTS.map((input) => ({ toolUse: { input } }));
  return binary([
    awsEvent('messageStart', { role: 'assistant' }),
    ...(isDone ? [] : [awsEvent('contentBlockStart', { contentBlockIndex: 0, start: { toolUse } })]),
    ...deltas.map((delta) => awsEvent('contentBlockDelta', { contentBlockIndex: 0, delta })),
    awsEvent('contentBlockStop', { contentBlockIndex: 0 }),
    awsEvent('messageStop', { stopReason }),
    awsEvent('metadata', { usage }),
  ]);
}

export const invokeStream = (chunks) =>
  chunks.map((chunk) => awsEvent('chunk', { bytes: Buffer.from(JSON.stringify(chunk)).toString('base64') }));

function claude({ url, isDone }) {
  const usage = { input_tokens: INPUT, output_tokens: OUTPUT };
  const message = { id: 'msg_1', type: 'message', role: 'assistant', model: 'claude-opus-4-6', usage };
  const use = { type: 'tool_use', id: 'use_1', name: 'weather' };
  const stop_reason = isDone ? 'end_turn' : 'tool_use';
  const content = [isDone ? { type: 'text', text: TEXT } : { ...use, input: CITY }];
  if (!url.endsWith('stream')) return json({ ...message, content, stop_reason });
  const deltas = isDone
    ? WORDS.map((text) => ({ type: 'text_delta', text }))
    : ARGUMENTS.map((partial_json) => ({ type: 'input_json_delta', partial_json }));
  return binary(
    invokeStream([
      { type: 'message_start', message: { ...message, content: [] } },
      { type: 'content_block_start', index: 0, content_block: isDone ? { type: 'text', text: '' } : use },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index: 0, delta })),
      { type: 'message_delta', delta: { stop_reason }, usage },
      { type: 'message_stop' },
    ]),
  );
}

function gateway({ headers, isDone }) {
  const call = { type: 'tool-call', toolCallId: 'use_1', toolName: 'weather', input: ARGUMENTS.join('') };
  const ending = {
    finishReason: { unified: isDone ? 'stop' : 'tool-calls' },
    usage: { inputTokens: { total: INPUT }, outputTokens: { total: OUTPUT } },
    providerMetadata: { gateway: { cost: '0.0045' } },
  };
  if (headers['ai-language-model-streaming'] !== 'true')
    return json({ content: [isDone ? { type: 'text', text: TEXT } : call], warnings: [], ...ending });
  const words = WORDS.map((delta) => ({ type: 'text-delta', id: '0', delta }));
  const parts = isDone ? [{ type: 'text-start', id: '0' }, ...words, { type: 'text-end', id: '0' }] : [call];
  return events([...parts, { type: 'finish', ...ending }]);
}

function interactions({ body, isDone }) {
  const call = { type: 'function_call', id: 'use_1', name: 'weather' };
  const usage = { total_input_tokens: INPUT, total_output_tokens: OUTPUT - 50, total_thought_tokens: 50 };
  const head = { id: `interaction-${isDone}-${Boolean(body.stream)}`, model: body.model };
  const done = { ...head, status: isDone ? 'completed' : 'requires_action', usage };
  const step = isDone
    ? { type: 'model_output', content: [{ type: 'text', text: TEXT }] }
    : { ...call, arguments: CITY };
  if (!body.stream) return json({ ...done, steps: [{ type: 'thought', signature: 'c2ln' }, step] });
  const deltas = isDone
    ? WORDS.map((text) => ({ type: 'text', text }))
    : ARGUMENTS.map((piece) => ({ type: 'arguments_delta', arguments: piece }));
  return events([
    { event_type: 'interaction.created', interaction: { ...head, status: 'in_progress' } },
    { event_type: 'step.start', index: 0, step: isDone ? { type: 'model_output' } : { ...call, arguments: {} } },
    ...deltas.map((delta) => ({ event_type: 'step.delta', index: 0, delta })),
    { event_type: 'step.stop', index: 0 },
    { event_type: 'interaction.completed', interaction: done },
  ]);
}

const BILLED = { billed_units: { input_tokens: INPUT, output_tokens: OUTPUT }, tokens: { input_tokens: 1500 } };

function cohere({ body, isDone }) {
  const call = (written) => ({ id: 'use_1', type: 'function', function: { name: 'weather', arguments: written } });
  const ending = { finish_reason: isDone ? 'COMPLETE' : 'TOOL_CALL', usage: BILLED };
  const said = isDone ? { content: [{ type: 'text', text: TEXT }] } : { tool_calls: [call(ARGUMENTS.join(''))] };
  if (!body.stream) return json({ id: 'reply_1', message: { role: 'assistant', ...said }, ...ending });
  const piece = (type, message) => ({ type, index: 0, delta: { message } });
  const pieces = isDone
    ? WORDS.map((text) => piece('content-delta', { content: { text } }))
    : [
        piece('tool-call-start', { tool_calls: call('') }),
        ...ARGUMENTS.map((more) => piece('tool-call-delta', { tool_calls: { function: { arguments: more } } })),
      ];
  const start = { type: 'message-start', id: 'reply_1', delta: { message: { role: 'assistant' } } };
  return events([start, ...pieces, { type: 'message-end', delta: ending }]);
}

function cohereV1({ body, isDone }) {
  const said = isDone ? { text: TEXT } : { text: '', tool_calls: [{ name: 'weather', parameters: CITY }] };
  const response = { ...said, generation_id: 'reply_1', finish_reason: 'COMPLETE', meta: BILLED };
  if (!body.stream) return json(response);
  const words = (isDone ? WORDS : []).map((text) => ({ event_type: 'text-generation', text }));
  const lines = [...words, { event_type: 'stream-end', finish_reason: 'COMPLETE', response }];
  return { type: 'application/stream+json', pieces: lines.map((line) => `${JSON.stringify(line)}\n`) };
}

const VECTOR = [0.5, 0.25, 1];
const IN_BASE64 = Buffer.from(new Float32Array(VECTOR).buffer).toString('base64');
const COUNTS = { 'x-amzn-bedrock-input-token-count': INPUT, 'x-amzn-bedrock-output-token-count': OUTPUT };

const ROUTES = [
  [/\/converse/, converse],
  [/claude.*\/invoke/, claude],
  [/titan-embed.*\/invoke/, () => json({ embedding: VECTOR, inputTextTokenCount: INPUT })],
  [/mistral.*\/invoke/, () => json({ outputs: [{ text: TEXT, stop_reason: 'stop' }] }, { headers: COUNTS })],
  [/\/language-model/, gateway],
  [/\/interactions/, interactions],
  [/\/v2\/chat/, cohere],
  [/\/v1\/chat/, cohereV1],
  [/\/embeddings/, () => json({ data: [{ index: 0, embedding: IN_BASE64 }], usage: { prompt_tokens: INPUT } })],
  [/\/embedding-model/, () => json({ embeddings: [VECTOR], usage: { tokens: INPUT } })],
  [/\/v2\/embed/, () => json({ id: '1', embeddings: { float: [VECTOR] }, meta: BILLED })],
  [/:batchEmbedContents/, () => json({ embeddings: [{ values: VECTOR }], usageMetadata: { promptTokenCount: INPUT } })],
];

export function replyWithTools({ url, headers, body }) {
  if (`${url} ${headers['ai-language-model-id']} ${body}`.includes('missing')) {
    const error = /\/model\/|\/chat/.test(url) ? { message: REFUSAL } : { error: { message: REFUSAL } };
    return json(error, { status: 400, headers: { 'x-amzn-errortype': 'ValidationException' } });
  }
  const [, reply] = ROUTES.find(([route]) => route.test(url)) ?? [];
  return reply?.({ url, headers, body: JSON.parse(body), isDone: body.includes(WEATHER) });
}
