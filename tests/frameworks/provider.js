// A provider on loopback that follows one story. It tells the agents apart by their phrases, and refuses a call that
// the story does not expect, so that the truth cannot drift from what a framework really sent.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';

/** A fixed port keeps the recordings' addresses the same from one run to the next. */
const PORT = 47_123;
const CREATED = 1_790_000_000;
const DIMENSIONS = 48;

export const replyId = (step) => `scripted-step-${step}-reply`;
export const holds = (json, phrase) => json.includes(JSON.stringify(phrase).slice(1, -1));

const tokensIn = (value) => Math.ceil(JSON.stringify(value).length / 4);
const halves = (whole) => [whole.slice(0, whole.length / 2), whole.slice(whole.length / 2)];
const data = (value) => `data: ${JSON.stringify(value)}\n\n`;

function chat(body, { id, callId, text, tool, input, output }) {
  const head = { id, created: CREATED, model: body.model };
  const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
  const call = tool && {
    id: callId,
    type: 'function',
    function: { name: tool[0], arguments: JSON.stringify(tool[1]) },
  };
  const finish_reason = tool ? 'tool_calls' : 'stop';
  const message = { role: 'assistant', content: text ?? null, ...(call && { tool_calls: [call] }) };
  if (!body.stream)
    return { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage };
  const chunk = (delta, finish_reason = null, rest = {}) =>
    data({ ...head, object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason }], ...rest });
  const deltas = call ? [{ tool_calls: [{ index: 0, ...call }] }] : halves(text).map((content) => ({ content }));
  const chunks = deltas.map((delta) => chunk({ role: 'assistant', ...delta }));
  return [...chunks, chunk({}, finish_reason, { usage }), 'data: [DONE]\n\n'].join('');
}

function responses(body, { id, callId, text, tool, input, output }) {
  const part = { type: 'output_text', text, annotations: [] };
  const item = tool
    ? { id: `fc_${callId}`, type: 'function_call', call_id: callId, name: tool[0], arguments: JSON.stringify(tool[1]) }
    : { id: `msg_${callId}`, type: 'message', role: 'assistant', content: [part] };
  const done = { ...item, status: 'completed' };
  const usage = {
    input_tokens: input,
    input_tokens_details: { cached_tokens: 0 },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: input + output,
  };
  const begun = { id, object: 'response', created_at: CREATED, model: body.model, status: 'in_progress', output: [] };
  const response = { ...begun, status: 'completed', output: [done], usage };
  if (!body.stream) return response;
  const place = { item_id: item.id, output_index: 0, content_index: 0 };
  const events = [
    { type: 'response.created', response: begun },
    {
      type: 'response.output_item.added',
      output_index: 0,
      item: { ...item, ...(tool ? { arguments: '' } : { content: [] }) },
    },
    ...(tool
      ? [{ type: 'response.function_call_arguments.delta', ...place, delta: item.arguments }]
      : halves(text).map((delta) => ({ type: 'response.output_text.delta', ...place, delta }))),
    { type: 'response.output_item.done', output_index: 0, item: done },
    { type: 'response.completed', response },
  ];
  return events
    .map((event, sequence_number) => `event: ${event.type}\n${data({ ...event, sequence_number })}`)
    .join('');
}

function gemini(_body, { id, text, tool, input, output }) {
  const parts = [tool ? { functionCall: { name: tool[0], args: tool[1] } } : { text }];
  return {
    candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }],
    usageMetadata: { promptTokenCount: input, candidatesTokenCount: output, totalTokenCount: input + output },
    modelVersion: 'gemini-2.5-flash',
    responseId: id,
  };
}

/** A vector counts a text's longer words, so texts that share words are near each other. */
function embeddings({ model, input, encoding_format }) {
  const vectors = [input].flat().map((one, index) => {
    const vector = new Float32Array(DIMENSIONS);
    for (const word of one.toLowerCase().match(/\w{4,}/g)) vector[crc32(word) % DIMENSIONS]++;
    const embedding = encoding_format === 'base64' ? Buffer.from(vector.buffer).toString('base64') : [...vector];
    return { object: 'embedding', index, embedding };
  });
  const tokens = tokensIn(input);
  return { object: 'list', data: vectors, model, usage: { prompt_tokens: tokens, total_tokens: tokens } };
}

const APIS = [
  [/\/chat\/completions$/, chat],
  [/\/responses$/, responses],
  [/:generateContent$/, gemini],
];

/** `requests` has the text of each step's request, and `problems` what went against the story. */
export async function startProvider({ agents, steps }) {
  const [requests, problems] = [[], []];
  function answer(url, sent) {
    const body = JSON.parse(sent);
    if (url.endsWith('/embeddings')) return embeddings(body);
    const [at, request] = [requests.length, JSON.stringify(body)];
    const step = steps[at];
    if (!step) throw new Error('The story has no more steps.');
    if (!holds(request, agents[step.agent])) throw new Error(`Step ${at} did not come from ${step.agent}.`);
    if (step.tool && !holds(JSON.stringify(body.tools ?? []), step.tool[0]))
      throw new Error(`Step ${at} has no tool ${step.tool[0]} in ${JSON.stringify(body.tools)}`);
    requests.push(request);
    const [, write] = APIS.find(([path]) => path.test(url));
    const tokens = { input: tokensIn(body), output: tokensIn(step.text ?? step.tool) };
    return write(body, { ...step, ...tokens, id: replyId(at), callId: `call_${at}` });
  }
  const server = createServer(async (request, response) => {
    try {
      const reply = answer(request.url, await text(request));
      const isStream = typeof reply === 'string';
      response.writeHead(200, { 'content-type': isStream ? 'text/event-stream' : 'application/json' });
      response.end(isStream ? reply : JSON.stringify(reply));
    } catch (error) {
      problems.push(`${request.url}: ${error.message}`);
      response
        .writeHead(400, { 'content-type': 'application/json' })
        .end(JSON.stringify({ error: { message: error.message } }));
    }
  });
  // As the examples' proxy, it stops any telemetry or download that is still on.
  server.on('connect', ({ url }, socket) => {
    problems.push(`A connection to ${url} was refused.`);
    socket.destroy();
  });
  await once(server.listen(PORT, '127.0.0.1'), 'listening');
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url: `http://127.0.0.1:${PORT}`, requests, problems, close };
}
