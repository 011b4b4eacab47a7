import { expect, test } from 'vitest';
import { callTo, misshapen, piecesOf } from '../../support/wire.js';

const model = 'llama-test';
const ASK = { model, messages: [{ role: 'user', content: 'Weather in Tainan?' }] };
const END = { model, done: true, done_reason: 'stop', prompt_eval_count: 12, eval_count: 30 };
const tool_calls = [{ function: { name: 'weather', arguments: { city: '台南' } } }];
const MESSAGE = { role: 'assistant', content: 'Let me look.', thinking: 'A tool knows.', tool_calls };

const lines = (chunks) => chunks.map((chunk) => `${JSON.stringify({ model, done: false, ...chunk })}\n`).join('');
const chat = (reply, request = ASK) => callTo('/api/chat', request, reply);
const generate = (reply, request) => callTo('/api/generate', { model, prompt: 'A title?', ...request }, reply);

test('a chat reads the same streamed', () => {
  const plain = chat({ ...END, message: MESSAGE }).reply;
  expect(plain).toMatchObject({ text: 'Let me look.', reasoning: 'A tool knows.', usage: { input: 12, output: 30 } });
  expect(plain.toolCalls).toEqual([{ id: '', name: 'weather', arguments: '{"city":"台南"}' }]);
  const pieces = [
    ...piecesOf(MESSAGE.thinking).map((thinking) => ({ content: '', thinking })),
    ...piecesOf(MESSAGE.content).map((content) => ({ content })),
    { content: '', tool_calls },
  ];
  expect(chat(lines([...pieces.map((message) => ({ message })), END])).reply).toEqual(plain);
});

test('a generation reads the same streamed, and is continued by its context', () => {
  const end = { ...END, context: [1, 2, 3] };
  const { reply } = generate({ ...end, response: 'Slow Trains' });
  expect(reply.text).toBe('Slow Trains');
  expect(generate(lines([...piecesOf(reply.text).map((response) => ({ response })), end])).reply).toEqual(reply);
  expect(reply.id).toBeTypeOf('string');
  expect(generate(END, { context: [1, 2, 3] }).request.previousReplyId).toBe(reply.id);
  expect(generate(END, { context: [1, 23] }).request.previousReplyId).not.toBe(reply.id);
});

test('a stream that breaks off keeps what came, with no usage', () => {
  const start = lines([{ response: 'Slow ' }, { response: 'Tr' }]);
  expect(generate(start).reply).toMatchObject({ text: 'Slow Tr', usage: null, endedEarly: true, error: null });
  expect(generate(`${start}{"error":"out of memory"}\n`).reply).toMatchObject({
    text: 'Slow Tr',
    error: { message: 'out of memory' },
  });
});

test('a stream that breaks off after one line has ended early too', () => {
  expect(generate(lines([{ response: 'Slow' }])).reply).toMatchObject({ text: 'Slow', endedEarly: true });
});

test('loading a model is no empty answer', () => {
  const { reply } = generate({ model, response: '', done: true, done_reason: 'load' }, { prompt: '' });
  expect(reply).toMatchObject({ pending: true, error: null });
});

test('a request has its prompt, pictures, results and format', () => {
  expect(generate(END, { system: 'Name trips.', images: ['cG5n'], format: 'json' }).request).toMatchObject({
    system: 'Name trips.',
    messages: [
      { role: 'system' },
      { role: 'user', text: 'A title?', attachments: [{ kind: 'picture', data: 'cG5n' }] },
    ],
    wantsJson: {},
  });
  const messages = [MESSAGE, { role: 'tool', tool_name: 'weather', content: 'Sunny' }];
  const tools = [{ type: 'function', function: { name: 'weather' } }];
  expect(chat(END, { model, messages, tools, format: { type: 'object' } }).request).toMatchObject({
    messages: [
      { reasoning: 'A tool knows.', toolCalls: [{ name: 'weather' }] },
      { toolName: 'weather', text: 'Sunny' },
    ],
    tools: [{ name: 'weather' }],
    wantsJson: { schema: { type: 'object' } },
  });
});

test("an app's own route of the same name is not read, and is no failure", () => {
  const notRead = { api: null, notRead: true, reply: { error: null } };
  expect(chat({ answer: 'Sunny' })).toMatchObject(notRead);
  const withParts = { model, messages: [{ role: 'user', parts: [{ type: 'text', text: 'Hi' }] }] };
  expect(chat('data: {"type":"text-delta","delta":"Hi"}\n\n', withParts)).toMatchObject(notRead);
});

test('a message is read whatever type a value has', () => {
  for (const message of misshapen(MESSAGE)) {
    expect(chat({ ...END, message }, { model, messages: [message] }).reply.tokens.output).toBe(30);
  }
});
