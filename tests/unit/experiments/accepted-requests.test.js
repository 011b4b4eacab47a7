import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { connectTo } from '../../../src/cli/experiments/connection.ts';
import { requestFor, templateOf } from '../../../src/experiments/requests.ts';
import { rerunPlan } from '../../../src/experiments/rerun.ts';
import { requestOf } from '../../../src/providers/writing/recorded-request.ts';
import { freshRequest, withParts } from '../../../src/providers/writing/request.ts';
import { planAt, provider, replyBody } from '../../support/experiments.js';
import { conversation, pipelineRun } from '../../support/pipelines.js';

function recordedWith(api, body, more) {
  const [exchange] = conversation(api, { system: 'Help.', user: 'Go' }, [{ text: 'ok' }]);
  const run = pipelineRun([{ ...exchange, req: JSON.stringify({ ...JSON.parse(exchange.req), ...body }), ...more }]);
  return [run, run.calls[0]];
}

function sides(recorded, changes) {
  const plan = rerunPlan(...recorded, { changed: withParts(requestOf(recorded[1]), changes), repeats: 1, baseUrl: '' });
  return [0, 1].map((prompt) => JSON.stringify(requestFor(plan, { prompt }).body));
}

const GO = { role: 'user', content: 'Go' };
const DATA = { steps: [{ type: 'thinking', thought_signature: 'the tool’s own' }] };
const toolTurn = (more, onCall) => [
  GO,
  {
    role: 'assistant',
    tool_calls: [{ id: 't', function: { name: 'look', arguments: JSON.stringify(DATA) }, ...onCall }],
    ...more,
  },
  { role: 'tool', tool_call_id: 't', content: 'x' },
];

test.each(
  [
    [
      'anthropic',
      {
        messages: [
          GO,
          {
            role: 'assistant',
            content: [
              { type: 'thinking', thinking: 'hm', signature: 'SIGNED' },
              { type: 'redacted_thinking', data: 'SIGNED' },
              { type: 'tool_use', id: 't', name: 'look', input: DATA },
            ],
          },
          { role: 'user', content: [{ type: 'tool_result', tool_use_id: 't', content: 'x' }] },
        ],
      },
    ],
    [
      'openai-responses',
      {
        input: [
          GO,
          { type: 'reasoning', id: 'rs_1', encrypted_content: 'SIGNED', summary: [] },
          { type: 'function_call', id: 'fc_SIGNED', call_id: 't', name: 'look', arguments: JSON.stringify(DATA) },
          { type: 'function_call_output', call_id: 't', output: 'x' },
        ],
      },
    ],
    [
      'gemini',
      {
        contents: [
          { role: 'user', parts: [{ text: 'Go' }] },
          { role: 'model', parts: [{ functionCall: { name: 'look', args: DATA }, thoughtSignature: 'SIGNED' }] },
          { role: 'user', parts: [{ functionResponse: { name: 'look', response: {} } }] },
        ],
      },
      /skip_thought_signature_validator/,
    ],
    ['openai-chat', { messages: toolTurn({ reasoning_details: [{ type: 'reasoning.text', signature: 'SIGNED' }] }) }],
    ['openai-chat', { messages: toolTurn({ thinking_blocks: [{ type: 'thinking', signature: 'SIGNED' }] }) }],
    [
      'openai-chat',
      { messages: toolTurn({}, { extra_content: { google: { thought_signature: 'SIGNED' } } }) },
      /skip_/,
    ],
  ].map(([api, body, kept = /look/]) => [api, body, kept]),
)('in %s, signed reasoning goes from both sides where the change breaks it', (api, body, kept) => {
  const recorded = recordedWith(api, body);
  const bench = planAt('', { template: templateOf(...recorded) });
  const sent = [
    ...[{ system: 'Other.' }, { model: 'other' }, { tools: [{ name: 'more' }] }].flatMap((edit) =>
      sides(recorded, edit),
    ),
    JSON.stringify(requestFor(bench, { prompt: 0, case: 0 }).body),
  ];
  for (const request of sent) {
    expect(request).not.toContain('SIGNED');
    expect(request).toContain('the tool’s own');
    expect(request).toMatch(kept);
  }
  expect(sides(recorded, { settings: { seed: 1 } })).toEqual(Array(2).fill(expect.stringContaining('SIGNED')));
});

test('a recorded openai-beta header is sent', async () => {
  const [, call] = recordedWith('openai-chat', {}, { reqHeaders: { 'openai-beta': 'agents=v1' } });
  const { send, received } = await provider(() => '{}');
  await send(requestOf(call), { timeoutMs: 20_000 });
  expect(received[0].headers['openai-beta']).toBe('agents=v1');
});

test('a prompt or tools beside Gemini’s cachedContent are refused beforehand', () => {
  const recorded = recordedWith('gemini', {
    systemInstruction: undefined,
    tools: undefined,
    cachedContent: 'cachedContents/a',
  });
  const bench = planAt('', { template: templateOf(...recorded) });
  expect(() => sides(recorded, { system: 'Other.' })).toThrow('cachedContent');
  expect(() => sides(recorded, { tools: [{ name: 'look' }] })).toThrow('cachedContent');
  expect(() => requestFor(bench, { prompt: 0, case: 0 })).toThrow('cachedContent');
  expect(sides(recorded, { system: 'Other.', settings: {} })[1]).toContain('Other.');
});

test('the command line follows the proxy variables, except to loopback', async () => {
  const proxy = createServer((_, response) => response.end(replyBody('openai-chat', { text: 'by proxy' })));
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const address = `http://127.0.0.1:${proxy.address().port}`;
  const local = await provider(() => replyBody('openai-chat', { text: 'direct' }));
  const before = process.env;
  process.env = { HTTP_PROXY: address, HTTPS_PROXY: address };
  onTestFinished(() => {
    process.env = before;
    proxy.close().closeAllConnections();
  });
  const request = freshRequest('openai-chat', { model: 'm', system: '', input: 'Go' });
  const ask = (url) => connectTo(url, '')(request, { timeoutMs: 20_000 });
  const tunnels = [];
  proxy.on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  expect((await ask('http://models.test/v1')).body).toContain('by proxy');
  expect((await ask(local.url)).body).toContain('direct');
  await expect(ask('https://models.test/v1')).rejects.toThrow('models.test');
  expect(tunnels).toEqual(['models.test:443']);
});
