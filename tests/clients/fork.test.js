// @module-tag slow
// Real SDKs must take a reply that the user wrote, plain and streamed, with its tool calls.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/files.js';
import { hasNodeClients, nodeProgram } from './support/node-program.js';
import { cleanEnvironment, setUp } from './support/table.js';

const OPENAI = `const client = new (load('openai').OpenAI)({ baseURL: http + '/v1', apiKey: 'none' });`;
const ANTHROPIC = `const client = new (load('@anthropic-ai/sdk').Anthropic)({ baseURL: http, apiKey: 'none' });
  const params = { model: 'claude-test', max_tokens: 9, messages };`;
const GOOGLE = `const { models } = new (load('@google/genai').GoogleGenAI)({ apiKey: 'none', httpOptions: { baseUrl: http } });
  const params = { model: 'gemini-test', contents: 'Hi' };`;
const RESPONSE = `{ model: 'gpt-4o', input: 'Hi' }`;

test.skipIf(!hasNodeClients).each([
  ['OpenAI chat', OPENAI, 'await client.chat.completions.create(chat)'],
  ['OpenAI chat, streamed', OPENAI, 'await client.chat.completions.stream(chat).finalMessage()'],
  ['Responses', OPENAI, `await client.responses.create(${RESPONSE})`],
  ['Responses, streamed', OPENAI, `await client.responses.stream(${RESPONSE}).finalResponse()`],
  ['Anthropic', ANTHROPIC, 'await client.messages.create(params)'],
  ['Anthropic, streamed', ANTHROPIC, 'await client.messages.stream(params).finalMessage()'],
  ['Gemini', GOOGLE, 'await models.generateContent(params)'],
  ['Gemini, streamed', GOOGLE, '(await (await models.generateContentStream(params)).next()).value'],
  ['Ollama', `const client = new (load('ollama').Ollama)({ host: http });`, 'await client.chat(chat)'],
])('%s reads a written reply', async (_, start, reply) => {
  const row = nodeProgram(`${start}\nconsole.log(JSON.stringify(${reply}));`);
  const { cwd, provider, record } = await setUp(row);
  const recorded = await record();
  expect(recorded.code, recorded.err).toBe(0);
  const written = { text: '我寫的', tool_calls: [{ name: 'look_up', arguments: { city: '台南' } }] };
  writeFileSync(path.join(cwd, 'reply.json'), JSON.stringify(written));

  const flags = ['--call', '0', '--reply', 'reply.json', '--out', 'fork.json'];
  const { code, out, err } = await cli(['fork', 'run.json', ...flags, '--', ...row.command], {
    cwd,
    env: cleanEnvironment(provider),
  });
  expect([code, provider.requests], err).toEqual([0, []]);
  for (const part of ['我寫的', 'look_up', '台南']) expect(out).toContain(part);
});
