import { describe, expect, test } from 'vitest';
import { callTo, eventStream, misshapen, piecesOf } from '../../support/wire.js';

const ASK = { model: 'claude-test', messages: [{ role: 'user', content: 'Trains to Tainan?' }] };
const MESSAGE = {
  id: 'msg_1',
  type: 'message',
  role: 'assistant',
  model: 'claude-test-1',
  content: [
    { type: 'thinking', thinking: 'Search, then book.', signature: 'c2ln' },
    { type: 'redacted_thinking', data: 'c2VjcmV0' },
    { type: 'server_tool_use', id: 'srv_1', name: 'web_search', input: { query: '台南 trains' } },
    { type: 'web_search_tool_result', tool_use_id: 'srv_1', content: [{ title: 'Times', encrypted_content: 'eA==' }] },
    { type: 'mcp_tool_use', id: 'mcp_1', name: 'fares', server_name: 'rail', input: {} },
    { type: 'mcp_tool_result', tool_use_id: 'mcp_1', content: [{ type: 'text', text: '1350' }] },
    { type: 'text', text: 'One leaves ' },
    { type: 'text', text: 'at nine 🚄.' },
    { type: 'tool_use', id: 'use_1', name: 'book', input: { seats: 2 } },
    { type: 'tool_use', id: 'use_2', name: 'clock', input: {} },
  ],
  stop_reason: 'tool_use',
  usage: { input_tokens: 10, cache_read_input_tokens: 200, cache_creation_input_tokens: 30, output_tokens: 44 },
};

function eventsOf({ content, stop_reason, usage, ...message }) {
  const blockEvents = (block, index) => {
    const key = ['text', 'thinking', 'input'].find((name) => name in block);
    const json = key === 'input' ? JSON.stringify(block.input, null, 1).replace(/^\{\}$/, '') : '';
    const deltas =
      key === 'input'
        ? ['', ...piecesOf(json)].map((partial_json) => ({ type: 'input_json_delta', partial_json }))
        : piecesOf(block[key] ?? '').map((piece) => ({ type: `${key}_delta`, [key]: piece }));
    return [
      {
        type: 'content_block_start',
        index,
        content_block: { ...block, ...(key && { [key]: key === 'input' ? {} : '' }) },
      },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ];
  };
  return [
    { type: 'message_start', message: { ...message, content: [], usage: { ...usage, output_tokens: 1 } } },
    { type: 'ping' },
    ...content.flatMap(blockEvents),
    {
      type: 'message_delta',
      delta: { stop_reason },
      usage: { input_tokens: null, output_tokens: usage.output_tokens },
    },
    { type: 'message_stop' },
  ];
}

const replyTo = (reply, status) => callTo('/v1/messages', ASK, reply, status).reply;
const requestOf = (body) => callTo('/v1/messages?beta=true', { ...ASK, ...body }, MESSAGE).request;

describe('a reply', () => {
  test("keeps the app's tools apart from the provider's, and counts the cache as input", () => {
    expect(replyTo(MESSAGE)).toMatchObject({
      id: 'msg_1',
      model: 'claude-test-1',
      text: 'One leaves at nine 🚄.',
      reasoning: 'Search, then book.',
      reasoningHidden: true,
      toolCalls: [
        { id: 'use_1', name: 'book', arguments: '{"seats":2}' },
        { id: 'use_2', name: 'clock', arguments: '{}' },
      ],
      providerToolCalls: [
        { name: 'web_search', arguments: '{"query":"台南 trains"}', result: '[{"title":"Times"}]' },
        { name: 'fares', result: '1350' },
      ],
      usage: { input: 240, output: 44, cached: 200, cacheWritten: 30 },
      error: null,
    });
  });

  test.each([
    ['tool_use', {}],
    ['max_tokens', {}],
    ['refusal', { refused: true }],
    ['pause_turn', { pending: true }],
  ])('that ends by %s reads the same streamed', (stop_reason, marks) => {
    const message = { ...MESSAGE, stop_reason };
    expect(replyTo(message)).toMatchObject({ finishReason: stop_reason, ...marks });
    expect(replyTo(eventStream(eventsOf(message)))).toEqual(replyTo(message));
  });

  test('that breaks off keeps what came, with the error if there is one', () => {
    const all = eventsOf(MESSAGE);
    const events = all.slice(0, all.findIndex(({ index }) => index === 8) + 5);
    const came = { text: 'One leaves at nine 🚄.', toolCalls: [{ name: 'book', arguments: '{\n "seats": ' }] };
    expect(replyTo(eventStream(events))).toMatchObject({ ...came, endedEarly: true, error: null });
    const overloaded = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
    expect(replyTo(eventStream([...events, overloaded]))).toMatchObject({ ...came, error: { message: 'Overloaded' } });
  });

  test('adds the tokens of a compaction, which the totals leave out', () => {
    const own = { input_tokens: 20, output_tokens: 5 };
    const iterations = [
      { type: 'compaction', input_tokens: 9000, output_tokens: 100 },
      { type: 'message', ...own },
    ];
    expect(replyTo({ ...MESSAGE, usage: { ...own, iterations } }).tokens).toEqual({ input: 9020, output: 105 });
    expect(replyTo({ ...MESSAGE, usage: undefined }).usage).toBeNull();
  });
});

describe('a request', () => {
  const picture = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'cG5n' } };
  const conversation = {
    system: [
      { type: 'text', text: 'Plan trips.' },
      { type: 'text', text: 'Be brief.', cache_control: { type: 'ephemeral' } },
    ],
    messages: [
      {
        role: 'user',
        content: [
          { type: 'document', source: { type: 'url', url: 'https://files.test/a.pdf' } },
          { type: 'document', source: { type: 'text', data: 'Two adults.' } },
          { type: 'text', text: 'Book it.' },
        ],
      },
      { role: 'assistant', content: MESSAGE.content },
      {
        role: 'user',
        content: [
          { type: 'tool_result', tool_use_id: 'use_2', content: [{ type: 'text', text: '08:00' }, picture] },
          { type: 'tool_result', tool_use_id: 'use_1', content: 'Sold out', is_error: true },
          { type: 'text', text: 'Go on.' },
        ],
      },
    ],
  };

  test('has a message for each result, and its pictures and files', () => {
    expect(requestOf(conversation).messages).toMatchObject([
      { role: 'system', text: 'Plan trips.\nBe brief.' },
      {
        role: 'user',
        text: 'Two adults.\nBook it.',
        attachments: [{ kind: 'file', name: 'https://files.test/a.pdf' }],
      },
      { role: 'assistant', text: 'One leaves at nine 🚄.', toolCalls: replyTo(MESSAGE).toolCalls },
      { role: 'tool', toolCallId: 'use_2', text: '08:00', attachments: [{ kind: 'picture', data: 'cG5n' }] },
      { role: 'tool', toolCallId: 'use_1', text: 'Sold out', isError: true },
      { role: 'user', text: 'Go on.' },
    ]);
  });

  test('says who runs each tool', () => {
    const tools = [
      { name: 'book', input_schema: { type: 'object' } },
      { name: 'bash', type: 'bash_20250124' },
      { type: 'browser_toolset_20260801' },
      { name: 'web_search', type: 'web_search_20250305' },
      { type: 'mcp_toolset', mcp_server_name: 'rail' },
    ];
    const runners = requestOf({ tools }).tools.map(
      ({ name, providerRun }) => `${name} ${providerRun ? 'provider' : 'app'}`,
    );
    expect(runners).toEqual(['book app', 'bash app', 'browser app', 'web_search provider', 'rail provider']);
  });

  test('asks for JSON by either key', () => {
    const format = { type: 'json_schema', schema: { type: 'object' } };
    expect(requestOf({ output_config: { format } }).wantsJson).toEqual({ schema: format.schema });
    expect(requestOf({ output_format: format }).wantsJson).toEqual({ schema: format.schema });
    expect(requestOf({ output_config: { effort: 'low' } }).wantsJson).toBeUndefined();
  });

  test.each([
    ['/v1/projects/p/locations/l/publishers/anthropic/models/claude-test@1:streamRawPredict', 'claude-test@1'],
    ['/model/us.anthropic.claude-test-v1%3A0/invoke', 'us.anthropic.claude-test-v1:0'],
  ])('to %s names its model in the address', (path, model) => {
    const call = callTo(path, { anthropic_version: 'any', messages: ASK.messages }, MESSAGE);
    expect(call).toMatchObject({ api: 'anthropic', request: { model } });
  });

  test('and its reply are read whatever type a value has', () => {
    for (const body of misshapen(conversation)) expect(requestOf(body).model).toBe('claude-test');
    for (const message of misshapen(MESSAGE)) expect(replyTo(message).text).toBeTypeOf('string');
  });
});
