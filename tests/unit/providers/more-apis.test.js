// tests/clients/node-apis.test.js has the usual calls, from the real SDKs. These are the odd ones.
import { expect, test } from 'vitest';
import { keyMask } from '../../../src/masking/key-mask.ts';
import { newExchange } from '../../../src/model/recording.ts';
import { readCall } from '../../../src/providers/calls.ts';
import { isModelCall } from '../../../src/providers/detect-model-call.ts';
import { APIS, providerFor, writerFor } from '../../../src/providers/index.ts';
import { mayBeSameModel } from '../../../src/providers/model-names.ts';
import { readReply } from '../../../src/providers/reading/reply.ts';
import { cutIn } from '../../../src/providers/reading/truncation.ts';
import { addressesFor } from '../../../src/providers/writing/address.ts';
import { freshRequest, readRequest, withParts } from '../../../src/providers/writing/request.ts';
import { awsEvent } from '../../clients/support/apis.js';
import { invokeStream } from '../../clients/support/tool-apis.js';
import { callTo, misshapen } from '../../support/wire.js';

const ASK = { messages: [{ role: 'user', content: [{ text: 'Hi' }] }] };
const bytes = (frames) => new Uint8Array(Buffer.concat(frames));
const streamed = (path, request, res) =>
  readCall(newExchange({ url: `https://models.test${path}`, status: 200, req: JSON.stringify(request), res }), 0);
const converseStream = (res) => streamed('/model/m/converse-stream', ASK, res).reply;
const says = (text) => awsEvent('contentBlockDelta', { contentBlockIndex: 0, delta: { text } });
const STOP = awsEvent('messageStop', { stopReason: 'end_turn' });

test('a binary stream that is cut keeps its whole frames, and one that fails has its error', () => {
  const cut = converseStream(bytes([says('Half'), says(' of it').subarray(0, 30)]));
  expect([cut.text, cutIn(cut).cut]).toEqual(['Half', 'stream']);
  const failed = converseStream(
    bytes([says('Half'), awsEvent('throttlingException', { message: 'Slow down' }, 'exception')]),
  );
  expect(failed).toMatchObject({ text: 'Half', error: { code: 'throttlingException', message: 'Slow down' } });
});

test('a key is masked across the frames of a binary stream, which stays valid', () => {
  const key = 'secret-4f9d2c7b1a6e8d3f5c0b';
  const pieces = [`Use ${key.slice(0, 9)}`, key.slice(9, 15), `${key.slice(15)} now`];
  const hidden = [`Use ${'*'.repeat(9)}`, '*'.repeat(6), `${'*'.repeat(key.length - 15)} now`];
  const llama = (texts) => invokeStream(texts.map((generation) => ({ generation })));
  for (const framesOf of [(texts) => [...texts.map(says), STOP], llama])
    expect(keyMask([key]).body(bytes(framesOf(pieces)))).toEqual(bytes(framesOf(hidden)));
});

const METRICS = { 'amazon-bedrock-invocationMetrics': { inputTokenCount: 7, outputTokenCount: 2 } };

test.each([
  [
    'meta.llama3-8b-instruct-v1:0',
    { prompt: 'Hi' },
    { generation: 'Yes', prompt_token_count: 7, generation_token_count: 2, stop_reason: 'length' },
    [{ generation: 'Y' }, { generation: 'es', stop_reason: 'length', ...METRICS }],
  ],
  [
    'amazon.titan-text-lite-v1',
    { inputText: 'Hi' },
    { inputTextTokenCount: 7, results: [{ outputText: 'Yes', tokenCount: 2, completionReason: 'LENGTH' }] },
    [{ outputText: 'Y' }, { outputText: 'es', completionReason: 'LENGTH', ...METRICS }],
  ],
  [
    'amazon.nova-lite-v1:0',
    ASK,
    {
      output: { message: { content: [{ text: 'Yes' }] } },
      stopReason: 'max_tokens',
      usage: { inputTokens: 7, outputTokens: 2 },
    },
    [{ contentBlockDelta: { delta: { text: 'Yes' } } }, { messageStop: { stopReason: 'max_tokens' }, ...METRICS }],
  ],
  [
    'openai.gpt-oss-20b-1:0',
    { messages: [{ role: 'user', content: 'Hi' }] },
    {
      choices: [{ message: { content: 'Yes' }, finish_reason: 'length' }],
      usage: { prompt_tokens: 7, completion_tokens: 2 },
    },
    [{ choices: [{ delta: { content: 'Yes' }, finish_reason: 'length' }], ...METRICS }],
  ],
])('%s is read through invoke, plain and streamed', (model, request, plain, chunks) => {
  const path = `/model/${encodeURIComponent(model)}/invoke`;
  for (const call of [
    callTo(path, request, plain),
    streamed(`${path}-with-response-stream`, request, bytes(invokeStream(chunks))),
  ]) {
    expect(call).toMatchObject({
      api: 'bedrock-invoke',
      request: { model, messages: [{ role: 'user', text: 'Hi' }] },
      reply: { text: 'Yes', tokens: { input: 7, output: 2 } },
    });
    expect(cutIn(call.reply).cut).toBe('limit');
  }
});

test.each([
  ['anthropic.claude-3-5-sonnet-20240620-v1:0', 'claude-3-5-sonnet-20240620', true],
  ['global.anthropic.claude-opus-4-6-v1', 'claude-opus-4-6', true],
  ['us.anthropic.claude-3-haiku-20240307-v1:0:200k', 'claude-3-haiku-20240307', true],
  ['anthropic.claude-3-haiku-20240307-v1:0', 'claude-3-haiku-48k-20240307', true],
  ['anthropic.claude-v2:1', 'claude-2.1', true],
  ['anthropic.claude-instant-v1', 'claude-instant-1.2', true],
  ['anthropic.claude-v2', 'claude-2.0', true],
  ['ai21.jamba-1-5-mini-v1:0', 'jamba-1.5-mini', true],
  ['openai.gpt-oss-20b-1:0', 'gpt-oss-20b', true],
  ['global.anthropic.claude-opus-4-6-v1', 'claude-haiku-4-5', false],
])('Bedrock’s %s may answer as %s: %s', (asked, got, isSame) => expect(mayBeSameModel(asked, got)).toBe(isSame));

test.each([
  'https://api.cohere.com/v1/chat',
  'https://api.cohere.ai/v2/chat',
  'https://ai-gateway.vercel.sh/v3/ai/language-model',
  'https://generativelanguage.googleapis.com/v1beta/interactions',
])('%s is a model call in a HAR, though its body names no model', (url) =>
  expect(isModelCall('POST', url, '{}')).toBe(true),
);

test('the first version of interactions is read, with its turns and outputs', () => {
  const input = [
    { role: 'user', content: 'Hi' },
    { role: 'model', content: [{ type: 'text', text: 'Hello' }] },
    { role: 'user', content: 'Rain?' },
  ];
  const outputs = [
    { type: 'text', text: 'Let me look.' },
    { type: 'function_call', id: 'a', name: 'weather', arguments: {} },
  ];
  const { request, reply } = callTo(
    '/v1beta/interactions',
    { model: 'm', input },
    { id: 'i', status: 'requires_action', outputs },
  );
  expect(request.messages.map(({ role, text }) => `${role} ${text}`)).toEqual([
    'user Hi',
    'assistant Hello',
    'user Rain?',
  ]);
  expect(reply).toMatchObject({ text: 'Let me look.', toolCalls: [{ name: 'weather', arguments: '{}' }] });
});

test.each([
  ['bedrock-converse', '/model/a%3A0/converse'],
  ['ai-gateway', '/v3/ai/language-model'],
  ['gemini-interactions', '/v1beta/interactions'],
  ['cohere', '/v2/chat'],
])('a fresh request in %s goes to %s, and takes a new message', (api, path) => {
  const request = freshRequest(api, { model: 'a:0', system: 'Judge.', input: 'Draft' });
  expect(addressesFor(request, 'https://models.test')[0]).toBe(`https://models.test${path}`);
  const groups = api === 'cohere' || api === 'ai-gateway' ? [{ group: 0 }, { group: 1 }] : [{ group: 0 }];
  const { model, messages } = readRequest(
    withParts(request, { layout: [...groups, { role: 'assistant', text: 'Fine' }] }),
  );
  expect([model, ...messages.map(({ role, text }) => `${role} ${text}`)]).toEqual([
    'a:0',
    'system Judge.',
    'user Draft',
    'assistant Fine',
  ]);
});

test.each(['bedrock-converse', 'ai-gateway'])('a reply that is written in %s reads back', (api) => {
  expect(APIS).toContain(api);
  const written = { text: 'Yes', toolCalls: [{ name: 'weather', arguments: { city: '台南' } }] };
  for (const streaming of ['true', 'false']) {
    const request = {
      ...freshRequest(api, { model: 'm', system: '', input: 'Hi' }),
      headers: { 'ai-language-model-streaming': streaming },
    };
    const reply = readReply(providerFor(api), 200, writerFor(api).writeReply(request, written, 'id').body);
    expect(reply).toMatchObject({
      text: 'Yes',
      toolCalls: [{ name: 'weather', arguments: '{"city":"台南"}' }],
      error: null,
    });
  }
});

test.each([
  [
    '/model/m/converse',
    {
      system: [{ text: 's' }],
      messages: [
        {
          role: 'user',
          content: [{ toolResult: { content: [{ json: {} }] } }, { document: { source: { bytes: 'AA==' } } }],
        },
      ],
      toolConfig: { tools: [{ toolSpec: { name: 't' } }] },
    },
    { output: { message: { content: [{ toolUse: { name: 't' } }, { reasoningContent: {} }] } }, usage: {} },
  ],
  ['/model/m/invoke', { prompt: 'Hi' }, { results: [{ outputText: 'a' }] }],
  [
    '/v3/ai/language-model',
    { prompt: [{ role: 'tool', content: [{ type: 'tool-result', output: { type: 'content', value: [] } }] }] },
    { content: [{ type: 'file', mediaType: 'image/png', data: 'AA==' }], usage: { inputTokens: { total: 1 } } },
  ],
  [
    '/v1beta/interactions',
    {
      model: 'm',
      input: [
        { type: 'thought', summary: [] },
        { type: 'function_result', result: [] },
      ],
    },
    { id: 'i', status: 'failed', errors: [{}], steps: [{ type: 'model_output', content: [{ text: 'a' }] }] },
  ],
  [
    '/v2/chat',
    { model: 'm', documents: [{ data: { a: 1 } }], messages: [{ role: 'tool', content: [{ document: {} }] }] },
    { finish_reason: 'COMPLETE', message: { tool_calls: [{ function: {} }] } },
  ],
  [
    '/v1/chat',
    {
      message: 'Hi',
      chat_history: [{ role: 'TOOL', tool_results: [{ call: {} }] }],
      tools: [{ parameter_definitions: { a: {} } }],
    },
    { text: 'a', generation_id: 'g', meta: {} },
  ],
  [
    '/v1/embeddings',
    { model: 'm', input: [{ parts: [{ text: 'a' }] }] },
    { predictions: [{ embeddings: { values: [1], statistics: {} } }] },
  ],
])('no value of another type in a call to %s stops its reading', (path, request, reply) => {
  for (const odd of misshapen(request)) expect(callTo(path, odd, reply).request.messages).toBeInstanceOf(Array);
  for (const odd of misshapen(reply)) expect(callTo(path, request, odd).reply.text).toBeTypeOf('string');
});
