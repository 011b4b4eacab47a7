import { expect, test } from 'vitest';
import { newExchange } from '../../../src/model/recording.ts';
import { readCall } from '../../../src/providers/calls.ts';
import { curlCommand } from '../../../src/providers/writing/curl.ts';
import { run } from '../../support/files.js';
import { CHAT_URL, completion } from '../../support/runs.js';
import { serve } from '../../support/server.js';

const GEMINI_URL = 'https://generativelanguage.googleapis.com/v1beta/models/g:generateContent';
const replyTo = (res, status = 200, url = CHAT_URL) =>
  readCall(newExchange({ url, status, res: typeof res === 'string' ? res : JSON.stringify(res) }), 0).reply;

test('cached and reasoning tokens lie inside the counts, and Gemini’s thinking outside', () => {
  const usage = {
    prompt_tokens: 100,
    prompt_tokens_details: { cached_tokens: 80 },
    completion_tokens: 30,
    completion_tokens_details: { reasoning_tokens: 20 },
  };
  const usageMetadata = {
    promptTokenCount: 100,
    cachedContentTokenCount: 80,
    candidatesTokenCount: 10,
    thoughtsTokenCount: 20,
  };
  const compatible = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 130 };
  const replies = [
    replyTo(completion({}, { usage })),
    replyTo({ candidates: [], usageMetadata }, 200, GEMINI_URL),
    replyTo(completion({}, { usage: compatible })),
  ];
  expect(replies.map(({ tokens }) => tokens)).toEqual(Array(3).fill({ input: 100, output: 30 }));
});

test.each([
  ['an error under 200', { error: { message: 'overloaded' } }, 200, CHAT_URL, 'overloaded'],
  ['an error in an array', [{ error: { message: 'bad key' } }], 400, CHAT_URL, 'bad key'],
  ['an error as text', { error: 'no such model' }, 404, CHAT_URL, 'no such model'],
  ['an HTML page', '<html><style>p{}</style><h1>502 Bad Gateway</h1></html>', 502, CHAT_URL, '502 Bad Gateway'],
  ['an HTML page under 200', '<h1>Sign in</h1>', 200, CHAT_URL, 'Sign in'],
  ['a blocked prompt', { promptFeedback: { blockReason: 'SAFETY' } }, 200, GEMINI_URL, 'Prompt blocked: SAFETY'],
  ['an error in mid-stream', 'data: {"choices":[]}\n\ndata: {"error":{"message":"gone"}}\n\n', 200, CHAT_URL, 'gone'],
  ['an empty error', '', 503, CHAT_URL, 'HTTP 503'],
])('%s is a failed call with the provider’s message', (_, body, status, url, message) => {
  expect(replyTo(body, status, url).error.message).toBe(message);
});

test('parts and a stream give the same text, tool calls and tokens as the plain reply', () => {
  const calls = ['one', 'two'].map((name) => ({ id: name, function: { name, arguments: '{"a":1}' } }));
  const plain = replyTo(completion({ content: '晚安', tool_calls: calls }));
  expect(plain).toMatchObject({ text: '晚安', toolCalls: [{ name: 'one', arguments: '{"a":1}' }, { name: 'two' }] });
  expect(
    replyTo(
      completion({
        content: [
          { type: 'text', text: '晚' },
          { type: 'text', text: '安' },
        ],
        tool_calls: calls,
      }),
    ),
  ).toEqual(plain);
  const deltas = [
    { content: '晚' },
    { content: '安', tool_calls: [{ index: 0, id: 'one', function: { name: 'one', arguments: '{"a"' } }] },
    {
      tool_calls: [
        { index: 1, ...calls[1] },
        { index: 0, function: { arguments: ':1}' } },
      ],
    },
  ];
  const chunks = [
    ...deltas.map((delta) => ({ model: 'm', choices: [{ delta, finish_reason: 'stop' }] })),
    { choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } },
  ];
  expect(
    replyTo(
      `: keep-alive\r\n\r\n${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\r\n\r\n`).join('')}data: [DONE]`,
    ),
  ).toEqual(plain);
});

test('a streamed Gemini reply keeps its thoughts apart from its text', () => {
  const chunk = (part) => ({ candidates: [{ content: { parts: [part] } }] });
  const reply = replyTo(
    [chunk({ text: 'hm', thought: true }), chunk({ text: 'a' }), chunk({ text: 'b' })],
    200,
    GEMINI_URL.replace(':g', ':streamG'),
  );
  expect(reply).toMatchObject({ reasoning: 'hm', text: 'ab', error: null });
});

test.skipIf(process.platform === 'win32')(
  'the curl command sends the recorded bytes and runs none of them',
  async () => {
    const server = await serve({ '/': () => 'ok' });
    const req = `{"a":"it's $(echo no) \`echo no\` \\n 晚安 %s"}`;
    const command = curlCommand(readCall(newExchange({ url: `${server.url}/chat/completions?x='$HOME'`, req }), 0));
    await run('sh', ['-c', command], { env: { API_KEY: 'mine', no_proxy: '127.0.0.1' } });
    server.close();
    expect(server.received.map(({ url, headers, body }) => [url, headers.authorization, String(body)])).toEqual([
      ["/chat/completions?x='$HOME'", 'Bearer mine', req],
    ]);
  },
);
