import { describe, expect, test } from 'vitest';
import { resolveReferences } from '../../../src/providers/openai-responses/references.ts';
import { callTo, eventStream, misshapen, piecesOf } from '../../support/wire.js';

const ASK = { model: 'gpt-test', input: 'Trains to Tainan?' };
const said = (part) => ({ type: 'message', id: 'msg_1', role: 'assistant', content: [part] });
const summary = ['Search.', 'Then book.'].map((text) => ({ type: 'summary_text', text }));
const RESPONSE = {
  id: 'resp_1',
  object: 'response',
  model: 'gpt-test-1',
  status: 'completed',
  error: null,
  output: [
    { type: 'reasoning', id: 'rs_1', summary },
    { type: 'web_search_call', id: 'ws_1', action: { query: 'trains' } },
    said({ type: 'output_text', text: 'One leaves at nine 🚄.' }),
    { type: 'function_call', id: 'fc_1', call_id: 'call_1', name: 'book', arguments: '{"seats": 2}' },
    { type: 'custom_tool_call', id: 'ct_1', call_id: 'call_2', name: 'sql', input: 'SELECT 1' },
  ],
  usage: {
    input_tokens: 240,
    input_tokens_details: { cached_tokens: 200 },
    output_tokens: 44,
    output_tokens_details: { reasoning_tokens: 20 },
    total_tokens: 284,
  },
};

function itemEvents(item, output_index) {
  const deltas = (name, text, more) =>
    piecesOf(text ?? '').map((delta) => ({ type: `response.${name}.delta`, output_index, delta, ...more }));
  const blank = { summary: [], content: [], arguments: '', input: '' };
  const opened = Object.fromEntries(Object.entries(item).map(([key, value]) => [key, blank[key] ?? value]));
  return [
    { type: 'response.output_item.added', output_index, item: opened },
    ...(item.summary ?? []).flatMap(({ text }, summary_index) =>
      deltas('reasoning_summary_text', text, { summary_index }),
    ),
    ...(item.content ?? []).flatMap((part, content_index) =>
      deltas(part.type, part.text ?? part.refusal, { content_index }),
    ),
    ...deltas('function_call_arguments', item.arguments),
    ...deltas('custom_tool_call_input', item.input),
    { type: 'response.output_item.done', output_index, item },
  ];
}

const eventsOf = (response, last = response) => [
  { type: 'response.created', response: { ...response, status: 'in_progress', error: null, output: [], usage: null } },
  ...response.output.flatMap(itemEvents),
  { type: `response.${response.status}`, response: last },
];

const call = (body, reply = RESPONSE) => callTo('/v1/responses', { ...ASK, ...body }, reply);
const replyTo = (reply) => call({}, reply).reply;
const replyWith = (...output) => replyTo({ ...RESPONSE, output });

describe('a reply', () => {
  test('has its text, reasoning, tool calls and usage', () => {
    expect(replyTo(RESPONSE)).toMatchObject({
      id: 'resp_1',
      model: 'gpt-test-1',
      text: 'One leaves at nine 🚄.',
      reasoning: 'Search.\n\nThen book.',
      toolCalls: [
        { id: 'call_1', name: 'book', arguments: '{"seats": 2}' },
        { id: 'call_2', name: 'sql', arguments: 'SELECT 1' },
      ],
      providerToolCalls: [{ name: 'web_search', arguments: '{"query":"trains"}' }],
      usage: { input: 240, output: 44, cached: 200, reasoning: 20 },
      error: null,
    });
  });

  test.each([
    ['is whole', {}, { finishReason: 'completed' }],
    ['refuses', { output: [said({ type: 'refusal', refusal: 'I cannot.' })] }, { refused: true, text: 'I cannot.' }],
    ['hides its reasoning', { output: [{ type: 'reasoning', summary: [] }] }, { reasoningHidden: true }],
    [
      'is cut',
      { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } },
      { finishReason: 'max_output_tokens', error: null },
    ],
    [
      'fails',
      { status: 'failed', error: { code: 'server_error', message: 'Try again' } },
      { error: { code: 'server_error', message: 'Try again' } },
    ],
  ])('that %s reads the same streamed, even where the last event has no output', (_, change, expected) => {
    const response = { ...RESPONSE, ...change };
    const plain = replyTo(response);
    expect(plain).toMatchObject(expected);
    expect(replyTo(eventStream(eventsOf(response)))).toEqual(plain);
    const deltas = eventsOf(response, { ...response, output: [] }).filter(({ type }) => !type.endsWith('.done'));
    expect(replyTo(eventStream(deltas))).toEqual(plain);
  });

  test('that breaks off keeps what came, with the error if there is one', () => {
    const all = eventsOf(RESPONSE);
    const events = all.slice(0, all.findIndex(({ output_index }) => output_index === 2) + 3);
    const cut = replyTo(eventStream(events));
    expect(cut).toMatchObject({ text: 'One leav', usage: null, endedEarly: true, error: null });
    expect(cut.pending).toBeUndefined();
    const error = { code: 'rate_limit_exceeded', message: 'Slow down' };
    for (const event of [error, { error }]) {
      expect(replyTo(eventStream([...events, { type: 'error', ...event }]))).toMatchObject({ text: 'One leav', error });
    }
  });

  test('is pending in the background, or until a tool is approved', () => {
    expect(replyTo({ ...RESPONSE, status: 'queued', output: [], usage: null })).toMatchObject({ pending: true });
    const asking = replyWith({ type: 'mcp_approval_request', id: 'ask_1', name: 'pay', arguments: '{}' });
    expect(asking).toMatchObject({ pending: true, toolCalls: [] });
  });

  test("is no failure where the provider's tool failed", () => {
    const reply = replyWith({ type: 'mcp_call', id: 'mcp_1', name: 'fares', arguments: '{}', error: 'Timed out' });
    expect(reply).toMatchObject({ error: null, providerToolCalls: [{ name: 'fares', result: 'Timed out' }] });
  });

  test('holds a picture that was drawn', () => {
    expect(replyWith({ type: 'image_generation_call', id: 'ig_1', result: 'cG5n' }).pictures).toEqual(['cG5n']);
  });
});

describe('a built-in tool', () => {
  const action = { commands: ['ls'] };
  const shellOutput = { type: 'shell_call_output', output: [{ stdout: 'a.txt' }] };
  const screenshot = { type: 'computer_screenshot', image_url: 'data:image/png;base64,cG5n' };

  test.each([
    [
      { type: 'computer_use_preview' },
      { type: 'computer_call', action },
      { type: 'computer_call_output', output: screenshot },
      { text: '', attachments: [{ data: 'cG5n' }] },
    ],
    [{ type: 'shell' }, { type: 'shell_call', action }, shellOutput, { text: '{"stdout":"a.txt"}' }],
    [
      { type: 'local_shell' },
      { type: 'local_shell_call', action },
      { type: 'local_shell_call_output', output: 'a.txt' },
      { text: 'a.txt' },
    ],
    [
      { type: 'apply_patch' },
      { type: 'apply_patch_call', operation: action },
      { type: 'apply_patch_call_output', status: 'failed' },
      { isError: true },
    ],
    [
      { type: 'tool_search', execution: 'client' },
      { type: 'tool_search_call', execution: 'client', arguments: action },
      { type: 'tool_search_output', tools: [] },
      { text: '' },
    ],
  ])('that the app runs has its call and its result: %o', (tool, made, result, expected) => {
    const input = [made, result].map((item) => ({ ...item, call_id: 'call_1' }));
    const { request, reply } = call({ tools: [tool], input }, { ...RESPONSE, output: [input[0]] });
    expect(request.tools[0].providerRun).toBeUndefined();
    expect(reply.toolCalls).toEqual([{ id: 'call_1', name: request.tools[0].name, arguments: '{"commands":["ls"]}' }]);
    expect(request.messages).toMatchObject([
      { role: 'assistant', toolCalls: reply.toolCalls },
      { role: 'tool', toolCallId: 'call_1', ...expected },
    ]);
  });

  test('that the provider runs asks nothing of the app', () => {
    const environment = { type: 'container_reference' };
    const output = [
      { type: 'shell_call', call_id: 'call_1', action, environment },
      { ...shellOutput, call_id: 'call_1' },
      { type: 'tool_search_call', id: 'ts_1', call_id: null, execution: 'server', arguments: {} },
      { type: 'tool_search_output', call_id: null, execution: 'server', tools: [{ type: 'function', name: 'book' }] },
    ];
    const { request, reply } = call(
      { tools: [{ type: 'shell', environment }], input: output },
      { ...RESPONSE, output },
    );
    const providerToolCalls = [
      { name: 'shell', result: '{"stdout":"a.txt"}' },
      { name: 'tool_search', result: '{"type":"function","name":"book"}' },
    ];
    expect(reply).toMatchObject({ toolCalls: [], providerToolCalls });
    expect(request.messages).toMatchObject([{ role: 'assistant', toolCalls: [], providerToolCalls }]);
    expect(request.tools).toMatchObject([{ name: 'shell', providerRun: true }, { name: 'book' }]);
  });
});

describe('a request', () => {
  const result = { type: 'function_call_output', call_id: 'call_1', output: 'Booked' };
  const content = [
    { type: 'input_text', text: 'Book it.' },
    { type: 'input_image', file_id: 'file_1' },
    { type: 'input_file', filename: 'a.pdf', file_data: 'data:application/pdf;base64,cGRm' },
  ];
  const conversation = { instructions: 'Plan trips.', input: [{ role: 'user', content }, ...RESPONSE.output, result] };

  test("repeats a reply's items as one message", () => {
    const { request, reply } = call(conversation);
    expect(request.system).toBe('Plan trips.');
    expect(request.messages).toMatchObject([
      { role: 'system' },
      {
        text: 'Book it.',
        attachments: [
          { kind: 'picture', name: 'file_1' },
          { kind: 'file', name: 'a.pdf', mediaType: 'application/pdf', data: 'cGRm' },
        ],
      },
      { role: 'assistant', text: reply.text, reasoning: reply.reasoning, toolCalls: reply.toolCalls },
      { role: 'tool', toolCallId: 'call_1', text: 'Booked' },
    ]);
  });

  test('that names the items reads like one that repeats them', () => {
    const named = RESPONSE.output.map((item) => (item.call_id ? item : { type: 'item_reference', id: item.id }));
    const later = call({ input: [...named, result] });
    const repeating = call({ input: [...RESPONSE.output, result] });
    expect(resolveReferences([call({}), later])[1].request).toEqual(repeating.request);
    expect(resolveReferences([later])[0].request.messages[0].references).toEqual(['rs_1', 'ws_1', 'msg_1']);
  });

  test.each([
    [{ previous_response_id: 'resp_0' }, { previousReplyId: 'resp_0' }],
    [{ conversation: 'conv_1' }, { conversationId: 'conv_1' }],
    [{ conversation: { id: 'conv_1' } }, { conversationId: 'conv_1' }],
    [{ model: undefined, prompt: { id: 'pmpt_1' } }, { storedPromptId: 'pmpt_1' }],
    [{ input: [{ role: 'developer', content: 'Judge.' }] }, { system: 'Judge.' }],
    [{ text: { format: { type: 'json_object' } } }, { wantsJson: {} }],
    [
      { text: { format: { type: 'json_schema', schema: { type: 'object' } } } },
      { wantsJson: { schema: { type: 'object' } } },
    ],
    [
      { tools: [{ type: 'namespace', name: 'rail', tools: [{ type: 'custom', name: 'sql' }] }] },
      { tools: [{ name: 'sql' }] },
    ],
  ])('with %j is understood', (body, expected) => {
    expect(call(body).request).toMatchObject(expected);
  });

  test('and its reply are read whatever type a value has', () => {
    for (const body of misshapen(conversation)) expect(call(body).request.model).toBe('gpt-test');
    for (const response of misshapen(RESPONSE)) expect(replyTo(response).text).toBeTypeOf('string');
  });
});
