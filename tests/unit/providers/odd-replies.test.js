// Scripted calls in shapes that real providers send now and then, each read from a HAR file.
import { expect, test } from 'vitest';
import { findingsOf, readRun, readRunFile } from '../../../src/index.ts';

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const QUESTION = 'How much bread is left?';

const entry = (path, request, reply) => ({
  request: { method: 'POST', url: `https://llm.example.test${path}`, postData: { text: JSON.stringify(request) } },
  response: { status: 200, content: { text: typeof reply === 'string' ? reply : JSON.stringify(reply) } },
});
const chat = (reply, { model = 'm', content = QUESTION } = {}) =>
  entry('/v1/chat/completions', { model, messages: [{ role: 'user', content }] }, reply);
const gemini = (parts, usageMetadata, finishReason = 'STOP') =>
  entry(
    '/v1beta/models/m:generateContent',
    { contents: [{ role: 'user', parts: [{ text: QUESTION }] }] },
    { candidates: [{ content: { role: 'model', parts }, finishReason }], usageMetadata },
  );
const answer = (content, finish_reason = 'stop') => ({ choices: [{ message: { content }, finish_reason }] });
const toolPiece = (index, part, finish_reason) =>
  `data: ${JSON.stringify({ choices: [{ delta: { tool_calls: [{ index, id: 'a', function: part }] }, finish_reason }] })}\n\n`;

const runOf = (...entries) => readRun(readRunFile(JSON.stringify({ log: { entries } }), 'odd.har').recording);
const rulesOf = (run) => findingsOf(run).map(({ rule }) => rule);

test.each([
  [
    'tool-use-tokens',
    gemini([{ text: 'Two.' }], { promptTokenCount: 20, toolUsePromptTokenCount: 5000, candidatesTokenCount: 10 }),
    { usage: { input: 5020, output: 10 } },
  ],
  ['no-usage', chat(answer('Two.')), { usage: null }],
  [
    'image-reply',
    gemini([{ inlineData: { mimeType: 'image/png', data: PNG } }]),
    { attachments: [{ kind: 'picture', mediaType: 'image/png' }] },
  ],
  [
    'thinking-parts',
    chat(
      answer([
        { type: 'thinking', thinking: [{ type: 'text', text: 'Count the shelf.' }] },
        { type: 'text', text: 'Two loaves.' },
      ]),
    ),
    { reasoning: 'Count the shelf.', text: 'Two loaves.' },
  ],
  [
    'one-id-two-indexes',
    chat(
      `${toolPiece(0, { name: 'stock', arguments: '{"item":' })}${toolPiece(1, { arguments: '"rye"}' }, 'tool_calls')}data: [DONE]\n\n`,
    ),
    { toolCalls: [{ id: 'a', arguments: '{"item":"rye"}' }] },
  ],
  ['aliases', chat({ ...answer('Two.'), model: 'mistral-small-2506' }, { model: 'mistral-small-latest' }), {}],
])('%s is read, with no finding', (_, call, reply) => {
  const run = runOf(call);
  expect(run.calls[0].reply).toMatchObject(reply);
  expect(rulesOf(run).filter((rule) => !rule.startsWith('tool-'))).toEqual([]);
});

test('a picture in a request is kept, and each filtered reply is a finding', () => {
  const content = [
    { type: 'text', text: QUESTION },
    { type: 'image_url', image_url: { url: `data:image/png;base64,${PNG}` } },
  ];
  const [{ request }] = runOf(chat(answer('Two.'), { content })).calls;
  expect(request.messages.at(-1).attachments).toMatchObject([{ kind: 'picture' }]);

  const filtered = runOf(
    chat(answer('There are', 'content_filter')),
    gemini([{ text: 'I can see' }], undefined, 'SAFETY'),
    gemini([{ text: 'As the book says' }], undefined, 'RECITATION'),
  );
  expect(rulesOf(filtered)).toEqual(Array(3).fill('reply-truncated'));
});
