// Scripted pipelines in every API. A step is `{text}`, `{tools: [{name, args, result, id?, isError?}]}` or `{status}`.

import { readRun } from '../../src/apps/index.ts';
import { newExchange, newRecording } from '../../src/model/recording.ts';

const json = JSON.stringify;
const written = (value) => (typeof value === 'string' ? value : json(value));
const some = (key, list) => list.length > 0 && { [key]: list };

const chatReply = ({ text, tools }) => ({
  role: 'assistant',
  content: text || null,
  ...some(
    'tool_calls',
    tools.map(({ id, name, args }) => ({ id, type: 'function', function: { name, arguments: written(args) } })),
  ),
});
const ollamaReply = ({ text, tools }) => ({
  role: 'assistant',
  content: text,
  ...some(
    'tool_calls',
    tools.map(({ name, args }) => ({ function: { name, arguments: args } })),
  ),
});
const responsesReply = ({ text, tools }) => [
  ...(text ? [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }] : []),
  ...tools.map(({ id, name, args }) => ({ type: 'function_call', call_id: id, name, arguments: written(args) })),
];
const anthropicReply = ({ text, tools }) => ({
  role: 'assistant',
  content: [
    ...(text ? [{ type: 'text', text }] : []),
    ...tools.map(({ id, name, args }) => ({ type: 'tool_use', id, name, input: args })),
  ],
});
const geminiReply = ({ text, tools }) => ({
  role: 'model',
  parts: [...(text ? [{ text }] : []), ...tools.map(({ name, args }) => ({ functionCall: { name, args } }))],
});

const user = (content) => ({ role: 'user', content });
const chatRequest = ({ model, system, messages, tools }) => ({
  model,
  messages: [...(system ? [{ role: 'system', content: system }] : []), ...messages],
  ...some(
    'tools',
    tools.map((tool) => ({ type: 'function', function: tool })),
  ),
});

const FORMATS = {
  'openai-chat': {
    path: () => '/v1/chat/completions',
    user,
    echo: chatReply,
    results: (tools) => tools.map(({ id, result }) => ({ role: 'tool', tool_call_id: id, content: written(result) })),
    request: chatRequest,
    reply: (step, model, usage) => ({
      id: step.replyId,
      model,
      choices: [{ index: 0, message: chatReply(step), finish_reason: step.tools.length ? 'tool_calls' : 'stop' }],
      ...(usage && { usage: { prompt_tokens: usage.input, completion_tokens: usage.output } }),
    }),
  },
  'openai-responses': {
    path: () => '/v1/responses',
    user,
    echo: responsesReply,
    results: (tools) =>
      tools.map(({ id, result }) => ({ type: 'function_call_output', call_id: id, output: written(result) })),
    request: ({ model, system, messages, tools }) => ({
      model,
      ...(system && { instructions: system }),
      input: messages,
      ...some(
        'tools',
        tools.map((tool) => ({ type: 'function', ...tool })),
      ),
    }),
    reply: (step, model, usage) => ({
      id: step.replyId,
      object: 'response',
      model,
      status: 'completed',
      output: responsesReply(step),
      ...(usage && { usage: { input_tokens: usage.input, output_tokens: usage.output } }),
    }),
  },
  anthropic: {
    path: () => '/v1/messages',
    user,
    echo: anthropicReply,
    results: (tools) =>
      user(
        tools.map(({ id, result, isError }) => ({
          type: 'tool_result',
          tool_use_id: id,
          content: written(result),
          is_error: isError,
        })),
      ),
    request: ({ model, system, messages, tools }) => ({
      model,
      max_tokens: 500,
      ...(system && { system }),
      messages,
      ...some(
        'tools',
        tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })),
      ),
    }),
    reply: (step, model, usage) => ({
      id: step.replyId,
      type: 'message',
      model,
      ...anthropicReply(step),
      stop_reason: step.tools.length ? 'tool_use' : 'end_turn',
      ...(usage && { usage: { input_tokens: usage.input, output_tokens: usage.output } }),
    }),
  },
  gemini: {
    path: (model) => `/v1beta/models/${model}:generateContent`,
    user: (text) => ({ role: 'user', parts: [{ text }] }),
    echo: geminiReply,
    results: (tools) => ({
      role: 'user',
      parts: tools.map(({ name, result }) => ({ functionResponse: { name, response: result } })),
    }),
    request: ({ system, messages, tools }) => ({
      ...(system && { systemInstruction: { parts: [{ text: system }] } }),
      contents: messages,
      ...(tools.length > 0 && { tools: [{ functionDeclarations: tools }] }),
    }),
    reply: (step, model, usage) => ({
      modelVersion: model,
      candidates: [{ content: geminiReply(step), finishReason: 'STOP' }],
      ...(usage && { usageMetadata: { promptTokenCount: usage.input, candidatesTokenCount: usage.output } }),
    }),
  },
  ollama: {
    path: () => '/api/chat',
    user,
    echo: ollamaReply,
    results: (tools) => tools.map(({ name, result }) => ({ role: 'tool', tool_name: name, content: written(result) })),
    request: (parts) => ({ ...chatRequest(parts), stream: false }),
    reply: (step, model, usage) => ({
      model,
      message: ollamaReply(step),
      done: true,
      done_reason: 'stop',
      ...(usage && { prompt_eval_count: usage.input, eval_count: usage.output }),
    }),
  },
};

export const APIS = Object.keys(FORMATS);

/**
 * The exchanges of one conversation. A step can also have `user` (said after its reply), `system` (for this request),
 * `usage` (null for none), `replyId`, and `sent`, which changes the list of messages as it is sent. With `chained`, the
 * Responses API is sent only what is new.
 */
export function conversation(
  api,
  { system = '', user: opening, tools = [], model = 'scripted-model', chained = false },
  steps,
) {
  const format = FORMATS[api];
  let [messages, link] = [[format.user(opening)], {}];
  return steps.map((given, position) => {
    const step = {
      text: '',
      system,
      replyId: 'reply',
      usage: { input: 100, output: 20 },
      sent: (all) => all,
      ...given,
    };
    step.tools = (given.tools ?? []).map((tool, at) => ({ id: `call_${position}_${at}`, args: {}, ...tool }));
    const req = json({
      ...format.request({ model, system: step.system, messages: step.sent(messages), tools }),
      ...link,
    });
    const exchange = { url: `https://models.example${format.path(model)}`, req, ms: 400 };
    if (step.status)
      return newExchange({ ...exchange, status: step.status, res: json({ error: { message: 'Scripted failure' } }) });
    const answered = step.tools.filter(({ result }) => result !== undefined);
    const news = [answered.length > 0 ? format.results(answered) : [], step.user ? format.user(step.user) : []].flat();
    messages = chained ? news : [messages, format.echo(step), news].flat();
    if (chained) link = { previous_response_id: step.replyId };
    return newExchange({ ...exchange, status: 200, res: json(format.reply(step, model, step.usage)) });
  });
}

/** The first call of each conversation, then the second of each, and so on. */
export const interleaved = (...conversations) =>
  conversations
    .flatMap((exchanges) => exchanges.map((exchange, position) => ({ exchange, position })))
    .sort((a, b) => a.position - b.position)
    .map(({ exchange }) => exchange);

/** Calls that have no time of their own follow one another. */
export const pipelineRecording = (exchanges, more = {}) =>
  newRecording({
    id: 'scripted-pipeline',
    exchanges: exchanges.map((exchange, index) => ({
      ...exchange,
      at: exchange.at ?? Date.UTC(2025, 0, 6) + index * 500,
    })),
    ...more,
  });

export const pipelineRun = (exchanges, more) => readRun(pipelineRecording(exchanges, more));

const PREAMBLE = 'You are part of a kitchen crew.';
export const DINNER_PROMPTS = {
  planner: `${PREAMBLE} PLANNER: list the steps for the dinner.`,
  worker: `${PREAMBLE} WORKER: follow the steps with your tools and give the menu.`,
  judge: `${PREAMBLE} JUDGE: answer only in JSON, as {"score":1-5,"verdict":"accept"|"revise","reason":string}.`,
};
const schema = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
export const DINNER_TOOLS = [
  { name: 'find_recipes', description: 'Recipes for a party', parameters: schema({ guests: { type: 'integer' } }) },
  { name: 'check_pantry', description: 'What is in stock', parameters: schema({ item: { type: 'string' } }) },
];

/**
 * Planner, worker and judge, twice over: 13 calls in 6 threads. `api` can be `mixed`; with `day`, each system prompt ends
 * with a changing time. The first round has a wrong argument, an unknown tool and one failing call three times, and the
 * second a verdict that is not JSON.
 */
export function dinnerPipeline(api = 'mixed', { day } = {}) {
  const apis = api === 'mixed' ? { planner: 'anthropic', worker: 'openai-chat', judge: 'openai-responses' } : {};
  let minute = 10;
  const ask = (role, text, steps) => {
    const system = DINNER_PROMPTS[role] + (day ? ` It is now ${day}T18:${minute++}:00Z.` : '');
    return conversation(apis[role] ?? api, { system, user: text, tools: role === 'worker' ? DINNER_TOOLS : [] }, steps);
  };
  const use = (name, args, result) => ({ tools: [{ name, args, result }] });
  const pantry = use('check_pantry', { item: 'rice' }, { error: 'the pantry is offline' });
  const recipes = use('find_recipes', { guests: 4 }, { recipes: ['Leek soup', 'Mushroom risotto'] });
  const [topic, again] = ['Dinner for four on Friday', '\nFeedback: one guest eats no meat'];
  const plan = '1. Look for recipes\n2. See what the pantry has\n3. Put the menu together';
  const menus = ['Start with leek soup, then serve roast lamb.', 'Start with leek soup, then serve mushroom risotto.'];
  return [
    ask('planner', topic, [{ text: plan }]),
    ask('worker', plan, [
      use('find_recipes', { guests: 'four' }, { error: 'guests must be a number' }),
      use('order_wine', { colour: 'red' }, { error: 'no such tool' }),
      pantry,
      pantry,
      pantry,
      recipes,
      { text: menus[0] },
    ]),
    ask('judge', menus[0], [{ text: json({ score: 2, verdict: 'revise', reason: 'one guest eats no meat' }) }]),
    ask('planner', topic + again, [{ text: plan }]),
    ask('worker', plan + again, [recipes, { text: menus[1] }]),
    ask('judge', menus[1], [{ text: 'Here you are: {"score": 3, "verdict": "revise", "reason": "there is no' }]),
  ].flat();
}
