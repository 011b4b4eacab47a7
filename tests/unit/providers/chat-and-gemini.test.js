import { describe, expect, test } from 'vitest';
import { callFailed } from '../../../src/analysis/rules/call-failed.ts';
import { modelSwapped } from '../../../src/analysis/rules/model-swapped.ts';
import { replyEmpty } from '../../../src/analysis/rules/reply-empty.ts';
import { replyTruncated } from '../../../src/analysis/rules/reply-truncated.ts';
import { newExchange } from '../../../src/model/recording.ts';
import { readCall } from '../../../src/providers/calls.ts';
import { curlCommand } from '../../../src/providers/writing/curl.ts';

const HOST = 'https://llm.example.test';
const CHAT = '/v1/chat/completions';
const GEMINI = '/v1beta/models/g:generateContent';
const ASK = { model: 'm', max_tokens: 9, messages: [{ role: 'user', content: 'hi' }] };

const json = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
const callTo = (path, res, req = ASK, more = {}) =>
  readCall(newExchange({ url: HOST + path, status: 200, req: json(req), res: json(res), ...more }), 0);
const events = (...chunks) => chunks.map((chunk) => `data: ${json(chunk)}\n\n`).join('');
const says = (message, finish_reason = 'stop') => ({ choices: [{ message, finish_reason }] });
const delta = (piece, more) => ({ choices: [{ delta: piece, ...more }] });
const parts = (list, finishReason) => ({ candidates: [{ content: { parts: list }, finishReason }] });
const rulesOf = (call) =>
  [callFailed, modelSwapped, replyEmpty, replyTruncated]
    .filter((rule) => rule.find({ threads: [], calls: [call] }).length)
    .map(({ id }) => id);

describe('OpenAI chat', () => {
  const look = { name: 'look', arguments: '{"a":1}' };
  const piece = (index, id, name, given) =>
    delta({ tool_calls: [{ index, id, function: { name, arguments: given } }] });

  test.each([
    ['a legacy function call', says({ function_call: look }), { toolCalls: [look] }],
    [
      'a streamed one',
      events(
        delta({ function_call: { name: 'look', arguments: '{"a"' } }),
        delta({ function_call: { arguments: ':1}' } }),
        '[DONE]',
      ),
      { toolCalls: [look] },
    ],
    [
      'a custom tool',
      says({ tool_calls: [{ custom: { name: 'sql', input: 'select 1' } }] }),
      { toolCalls: [{ name: 'sql', arguments: 'select 1' }] },
    ],
    [
      'one call under two indexes',
      events(piece(0, 'a', 'look', '{"a":1}'), piece(1, 'a', 'look', '{"a":1}'), '[DONE]'),
      { toolCalls: [look] },
    ],
    [
      'one call split over two indexes',
      events(piece(0, 'a', 'look', '{"a"'), piece(1, 'a', '', ':1}'), '[DONE]'),
      { toolCalls: [look] },
    ],
    [
      'two calls under one id',
      events(piece(0, 'a', 'look', '{"a":1}'), piece(1, 'a', 'look', '{}'), '[DONE]'),
      { toolCalls: [look, { arguments: '{}' }] },
    ],
    [
      'blank optional objects',
      says({ content: '4', function_call: { name: '' }, audio: { id: '' } }),
      { toolCalls: [], attachments: [] },
    ],
    ['a refusal', says({ refusal: 'No.' }), { text: 'No.', refused: true }],
    ['a picture', says({ images: [{ image_url: { url: 'data:image/png;base64,AAAA' } }] }), { pictures: ['AAAA'] }],
    [
      'streamed speech',
      events(delta({ audio: { data: 'YQ==', transcript: 'Hi' } }), delta({ audio: { data: 'Yg==' } }), '[DONE]'),
      { text: 'Hi', attachments: [{ kind: 'audio', data: 'YWI=' }] },
    ],
    [
      'thinking parts',
      says({ content: [{ thinking: [{ text: 'hm' }] }, { text: 'a' }] }),
      { reasoning: 'hm', text: 'a' },
    ],
    [
      'reasoning in two places',
      says({ content: 'a', reasoning: 'hm', reasoning_details: [{ text: 'hm' }] }),
      { reasoning: 'hm' },
    ],
    [
      'a provider’s own tool',
      says({ executed_tools: [{ type: 'search', arguments: '{}', output: 'found' }] }),
      { toolCalls: [], providerToolCalls: [{ name: 'search', result: 'found' }] },
    ],
    [
      'interleaved choices',
      events(
        delta({ content: 'b' }, { index: 1 }),
        delta({ content: 'a' }, { index: 0 }),
        delta({ content: 'c' }, { index: 1 }),
        '[DONE]',
      ),
      { text: 'a', otherChoices: [{ text: 'bc' }] },
    ],
    ['no usage', { ...says({ content: 'a' }), usage: {} }, { usage: null, tokens: { input: 0, output: 0 } }],
    [
      'usage inside a choice',
      events(
        delta(
          { content: 'a' },
          { finish_reason: 'stop', usage: { prompt_tokens: 9, completion_tokens: 2, cached_tokens: 5 } },
        ),
      ),
      { usage: { input: 9, output: 2, cached: 5 } },
    ],
    ['a blank error', { ...says({ content: 'a' }), error: { message: '', code: 0 } }, { error: null }],
  ])('reads %s, with no finding', (_, res, reply) => {
    const call = callTo(CHAT, res);
    expect(call.reply).toMatchObject(reply);
    expect(rulesOf(call)).toEqual([]);
  });

  test('reads a request’s files, tools and format', () => {
    const content = [
      { image_url: { url: 'https://example.test/a.png' } },
      { file: { filename: 'a.pdf', file_data: 'data:application/pdf;base64,AAAA' } },
      { input_audio: { data: 'BBBB', format: 'wav' } },
    ];
    const { request } = callTo('/openai/deployments/mine/chat/completions', '', {
      messages: [
        { role: 'user', content },
        { role: 'function', name: 'look', content: 'seen' },
      ],
      tools: [{ type: 'browser_search' }],
      functions: [{ name: 'look' }],
      response_format: { type: 'json_schema', json_schema: { schema: { type: 'object' } } },
    });
    expect(request).toMatchObject({ model: 'mine', wantsJson: { schema: { type: 'object' } } });
    expect(request.tools.map(({ name, providerRun }) => [name, providerRun])).toEqual([
      ['browser_search', true],
      ['look', undefined],
    ]);
    expect(request.messages[0].attachments).toEqual([
      { kind: 'picture', mediaType: '', name: 'https://example.test/a.png', data: '' },
      { kind: 'file', mediaType: 'application/pdf', name: 'a.pdf', data: 'AAAA' },
      { kind: 'audio', mediaType: 'audio/wav', name: '', data: 'BBBB' },
    ]);
    expect(request.messages[1]).toMatchObject({ role: 'tool', toolName: 'look', text: 'seen' });
  });
});

describe('Gemini', () => {
  const more = (partialArgs) => parts([{ functionCall: { partialArgs, willContinue: true } }]);

  test.each([
    [
      'tool-use and thinking tokens',
      {
        ...parts([{ text: 'a' }]),
        usageMetadata: {
          promptTokenCount: 20,
          toolUsePromptTokenCount: 500,
          candidatesTokenCount: 1,
          thoughtsTokenCount: 4,
          cachedContentTokenCount: 8,
        },
      },
      { usage: { input: 520, output: 5, cached: 8, reasoning: 4 }, reasoningHidden: true },
    ],
    [
      'usage with no counts',
      { ...parts([{ text: 'a' }]), usageMetadata: { trafficType: 'ON_DEMAND' } },
      { usage: null },
    ],
    [
      'code that it ran',
      parts([{ executableCode: { code: 'print(1)' } }, { codeExecutionResult: { output: '1' } }]),
      { toolCalls: [], providerToolCalls: [{ name: 'codeExecution', result: '1' }] },
    ],
    [
      'a search',
      { candidates: [{ content: { parts: [{ text: 'a' }] }, groundingMetadata: { webSearchQueries: ['q'] } }] },
      { providerToolCalls: [{ name: 'googleSearch', arguments: '{"queries":["q"]}' }] },
    ],
    [
      'speech, which is no picture',
      parts([{ inlineData: { mimeType: 'audio/L16', data: 'AAAA' } }]),
      { pictures: [], attachments: [{ kind: 'audio' }] },
    ],
    ['a numbered finish', [parts([{ text: 'a' }], 1)], { finishReason: 'STOP' }],
    [
      'two candidates',
      { candidates: ['a', 'b'].map((text) => ({ content: { parts: [{ text }] } })) },
      { text: 'a', otherChoices: [{ text: 'b' }] },
    ],
    [
      'streamed arguments',
      events(
        parts([{ functionCall: { name: 'plan', willContinue: true } }]),
        more([{ jsonPath: '$.stops[0].name', stringValue: 'Tai' }]),
        more([
          { jsonPath: '$.stops[0].name', stringValue: 'nan' },
          { jsonPath: '$.days', numberValue: 0 },
        ]),
        parts([{ functionCall: {} }], 'STOP'),
      ),
      { toolCalls: [{ name: 'plan', arguments: '{"stops":[{"name":"Tainan"}],"days":0}' }] },
    ],
  ])('reads %s, with no finding', (_, res, reply) => {
    const call = callTo(GEMINI, res);
    expect(call.reply).toMatchObject(reply);
    expect(rulesOf(call)).toEqual([]);
  });

  test('reads a request in snake case, and leaves the app’s own keys alone', () => {
    const { request } = callTo(GEMINI, '', {
      system_instruction: { parts: { text: 'Plan.' } },
      contents: [
        {
          role: 'model',
          parts: [{ text: 'hm', thought: true }, { function_call: { name: 'look', args: { a_b: 1 } } }],
        },
        {
          parts: [
            { function_response: { name: 'look', response: { c_d: 2 } } },
            { file_data: { mime_type: 'image/png', file_uri: 'gs://a' } },
          ],
        },
      ],
      tools: {
        function_declarations: [{ name: 'look', parameters_json_schema: { type: 'object' } }],
        google_search: {},
      },
      generation_config: { response_mime_type: 'application/json' },
    });
    expect(request).toMatchObject({
      model: 'g',
      wantsJson: {},
      tools: [
        { name: 'look', parameters: { type: 'object' } },
        { name: 'googleSearch', providerRun: true },
      ],
      messages: [
        { role: 'system', text: 'Plan.' },
        { role: 'assistant', text: '', reasoning: 'hm', toolCalls: [{ arguments: '{"a_b":1}' }] },
        { role: 'tool', toolName: 'look', text: '{"c_d":2}' },
        { role: 'user', attachments: [{ kind: 'picture', name: 'gs://a' }] },
      ],
    });
  });
});

test.each([
  ['a filter', CHAT, says({ content: 'Half' }, 'content_filter'), ['reply-truncated']],
  ['a filter that left nothing', GEMINI, parts([], 'SAFETY'), ['reply-truncated']],
  ['a stream with no finish', CHAT, events(delta({ content: 'Half' })), ['reply-truncated']],
  ['an array left open', GEMINI, `[${json(parts([{ text: 'Half' }]))},`, ['reply-truncated']],
  [
    'an error in mid-stream',
    CHAT,
    events(delta({ content: 'a' }), delta({}, { finish_reason: 'error', error: { message: 'gone' } })),
    ['call-failed'],
  ],
  ['an error event', CHAT, `${events(delta({ content: 'a' }))}event: error\ndata: gone\n\n`, ['call-failed']],
  ['usage and no candidate', GEMINI, { usageMetadata: { promptTokenCount: 3 } }, ['reply-empty']],
  [
    'a deployment’s own model',
    '/openai/deployments/m/chat/completions',
    { ...says({ content: 'a' }), model: 'other' },
    [],
  ],
])('the findings for %s', (_, path, res, rules) => expect(rulesOf(callTo(path, res))).toEqual(rules));

test('a stream that the user stopped or the recording cut is not the provider’s fault', () => {
  for (const more of [{ state: 'stopped' }, { resGap: 'limit' }])
    expect(rulesOf(callTo(CHAT, events(delta({ content: 'Half' })), ASK, more))).toEqual([]);
});

test("a guardrail's answer on Bedrock is the filter's, not a stream that broke", () => {
  const res = events({ outputText: 'Input blocked', 'amazon-bedrock-guardrailAction': 'INTERVENED' });
  const { reply } = callTo('/model/amazon.titan/invoke-with-response-stream', res, { inputText: 'hi' });
  expect([reply.finishReason, Boolean(reply.endedEarly)]).toEqual(['guardrail_intervened', false]);
});

test.each([
  { choices: [{ text: 'Good day', finish_reason: 'length' }] },
  events({ choices: [{ text: 'Good' }] }, { choices: [{ text: ' day', finish_reason: 'length' }] }, '[DONE]'),
])('a completion of one prompt is read: %j', (res) => {
  for (const prompt of ['hi', ['hi']]) {
    const call = callTo('/v1/completions', res, { model: 'e', prompt });
    expect(call).toMatchObject({
      api: 'openai-completions',
      request: { model: 'e', messages: [{ role: 'user', text: 'hi' }] },
      reply: { text: 'Good day' },
    });
    expect(rulesOf(call)).toEqual(['reply-truncated']);
  }
});

test.each([
  ['/model/us.vendor.m-v1%3A0/invoke', { taskType: 'TEXT_IMAGE' }, { images: [] }, 'us.vendor.m-v1:0'],
  ['/v2/rerank', { model: 'm', documents: ['a'] }, { results: [] }, 'm'],
  ['/v1/completions', { model: 'e', prompt: ['hi', 'ho'] }, { choices: [] }, 'e'],
  ['/api/chat', ASK, 'Plain words from an app’s own server', 'm'],
])('%s is named as not read, and fails only on an HTTP error', (path, req, res, model) => {
  const call = callTo(path, res, req);
  expect(call).toMatchObject({ api: null, notRead: true, request: { model }, reply: { usage: null } });
  expect(rulesOf(call)).toEqual([]);
  expect(rulesOf(callTo(path, { message: 'denied' }, req, { status: 403 }))).toEqual(['call-failed']);
});

test.each([
  [CHAT, ['authorization: Bearer $API_KEY']],
  ['/v1/responses', ['authorization: Bearer $API_KEY']],
  ['/openai/deployments/d/chat/completions', ['api-key: $API_KEY']],
  ['/v1/messages', ['anthropic-version: 2023-06-01', 'x-api-key: $API_KEY']],
  [GEMINI, ['x-goog-api-key: $API_KEY']],
  ['/v1/projects/p/locations/l/publishers/google/models/g:generateContent', ['authorization: Bearer $API_KEY']],
])('curl sends the key to %s as it is wanted there', (path, headers) => {
  const command = curlCommand(callTo(path, '', path.endsWith('responses') ? { model: 'm', input: 'hi' } : ASK));
  expect([...command.matchAll(/--header "(.*?)"/g)].map(([, header]) => header).sort()).toEqual(headers);
});
