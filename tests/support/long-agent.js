// A scripted agent with 30 KB of prompt and tools that adds 3 KB a step, in each of the five APIs.

import { newExchange, newRecording } from '../../src/model/recording.ts';
import { PieceTable } from '../../src/model/request-pieces/table.ts';

/** Made-up words, the same for the same seed. */
function prose(length, seed) {
  let [text, state] = ['', seed * 7919 + 1];
  const next = (below) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) % below;
  };
  while (text.length < length) text += (next(5000) * 104729 + 46656).toString(36) + (next(12) ? ' ' : '.\n');
  return text.slice(0, length);
}

const TOOLS = Array.from({ length: 20 }, (_, at) => ({
  name: `tool_${at}`,
  description: prose(400, 1e6 + at),
  parameters: { type: 'object', properties: { query: { type: 'string' } } },
}));
const TASK = 'Survey the archive, and report on it.';

const chatTools = TOOLS.map((tool) => ({ type: 'function', function: tool }));
const chatRequest = (system, history) => ({
  model: 'scripted',
  messages: [{ role: 'system', content: system }, { role: 'user', content: TASK }, ...history],
  tools: chatTools,
});

/** `said` and `answered` give the items that a step adds to the history. */
const APIS = {
  'openai-chat': {
    path: '/v1/chat/completions',
    request: chatRequest,
    said: ({ text, id, name, input }) => [
      {
        role: 'assistant',
        content: text,
        tool_calls: [{ id, type: 'function', function: { name, arguments: JSON.stringify(input) } }],
      },
    ],
    answered: ({ id, result }) => ({ role: 'tool', tool_call_id: id, content: result }),
    reply: ([message], tokens) => ({
      choices: [{ message, finish_reason: 'tool_calls' }],
      usage: { prompt_tokens: tokens, completion_tokens: 100 },
    }),
  },
  'openai-responses': {
    path: '/v1/responses',
    request: (instructions, history) => ({
      model: 'scripted',
      instructions,
      input: [{ role: 'user', content: TASK }, ...history],
      tools: TOOLS.map((tool) => ({ type: 'function', ...tool })),
    }),
    said: ({ text, id, name, input }) => [
      { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] },
      { type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) },
    ],
    answered: ({ id, result }) => ({ type: 'function_call_output', call_id: id, output: result }),
    reply: (output, tokens) => ({
      object: 'response',
      status: 'completed',
      output,
      usage: { input_tokens: tokens, output_tokens: 100 },
    }),
  },
  anthropic: {
    path: '/v1/messages',
    request: (system, history) => ({
      model: 'scripted',
      max_tokens: 1000,
      system: [{ type: 'text', text: system }],
      messages: [{ role: 'user', content: TASK }, ...history],
      tools: TOOLS.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })),
    }),
    said: ({ text, id, name, input }) => [
      {
        role: 'assistant',
        content: [
          { type: 'text', text },
          { type: 'tool_use', id, name, input },
        ],
      },
    ],
    answered: ({ id, result }) => ({
      role: 'user',
      content: [{ type: 'tool_result', tool_use_id: id, content: result }],
    }),
    reply: ([message], tokens) => ({
      type: 'message',
      ...message,
      stop_reason: 'tool_use',
      usage: { input_tokens: tokens, output_tokens: 100 },
    }),
  },
  gemini: {
    path: '/v1beta/models/scripted:generateContent',
    request: (system, history) => ({
      systemInstruction: { parts: [{ text: system }] },
      contents: [{ role: 'user', parts: [{ text: TASK }] }, ...history],
      tools: [{ functionDeclarations: TOOLS }],
    }),
    said: ({ text, name, input }) => [{ role: 'model', parts: [{ text }, { functionCall: { name, args: input } }] }],
    answered: ({ name, result }) => ({ role: 'user', parts: [{ functionResponse: { name, response: { result } } }] }),
    reply: ([content], tokens) => ({
      candidates: [{ content, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 100 },
    }),
  },
  ollama: {
    path: '/api/chat',
    request: (system, history) => ({ ...chatRequest(system, history), stream: false }),
    said: ({ text, name, input }) => [
      { role: 'assistant', content: text, tool_calls: [{ function: { name, arguments: input } }] },
    ],
    answered: ({ name, result }) => ({ role: 'tool', tool_name: name, content: result }),
    reply: ([message], tokens) => ({
      model: 'scripted',
      message,
      done: true,
      prompt_eval_count: tokens,
      eval_count: 100,
    }),
  },
};

export const AGENT_APIS = Object.keys(APIS);

/** The words that only this step's tool result holds. */
export const markOfStep = (step) => `landmark ${step} reached`;

/** Each step's exchange, with its request as one string. */
export function* agentExchanges(api, steps, { opening = 'You are a surveyor.' } = {}) {
  const { path, request, said, answered, reply } = APIS[api];
  const [system, history] = [`${opening}\n${prose(20_000, 2e6)}`, []];
  for (let at = 0; at < steps; at++) {
    const step = {
      text: prose(300, at * 3),
      id: `call_${at}`,
      name: `tool_${at % TOOLS.length}`,
      input: { query: prose(100, at * 3 + 1) },
      result: `${markOfStep(at)}\n${prose(2500, at * 3 + 2)}`,
    };
    const [req, res] = [request(system, history), reply(said(step), 8000 + at * 800)].map((body) =>
      JSON.stringify(body),
    );
    yield newExchange({ url: `https://models.test${path}`, status: 200, at: 1.8e12 + at * 1000, ms: 900, req, res });
    history.push(...said(step), answered(step));
  }
}

/** The run, with its requests sharing their pieces. */
export function agentRecording(api, steps, options) {
  const table = new PieceTable();
  const exchanges = Array.from(agentExchanges(api, steps, options), (exchange) => ({
    ...exchange,
    req: table.share(exchange.req),
  }));
  return newRecording({ id: `${api}-${steps}`, name: `${api}-${steps}`, exchanges });
}
