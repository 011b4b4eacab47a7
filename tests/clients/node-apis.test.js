// @module-tag slow
// Bedrock, the AI SDK's Gateway, Gemini's interactions, Cohere and embeddings, each as its own SDK sends it.
import path from 'node:path';
import { expect, test } from 'vitest';
import { pricesWith } from '../../src/analysis/cost/pricing.ts';
import { findingsOf } from '../../src/analysis/findings/index.ts';
import { readRun } from '../../src/apps/index.ts';
import { loadRecording } from '../../src/cli/files.ts';
import { senderTo } from '../../src/experiments/send.ts';
import { replyIn } from '../../src/experiments/trial.ts';
import { requestOf, whyNotSendable } from '../../src/providers/writing/recorded-request.ts';
import { partsOf, readRequest, withParts } from '../../src/providers/writing/request.ts';
import { TEXT } from './support/apis.js';
import { hasNodeClients, nodeProgram } from './support/node-program.js';
import { setUp } from './support/table.js';
import { CITY, INPUT, OUTPUT, REFUSAL, replyWithTools, WEATHER } from './support/tool-apis.js';

const SHARED = `const [system, question, result] = ['You are a forecaster.', 'How is Tainan today?', '${WEATHER}'];
  const schema = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] };
  const city = ${JSON.stringify(CITY)};
  const drain = async (pieces) => { for await (const _ of pieces); };
  const bedrock = () => {
    const sdk = load('@aws-sdk/client-bedrock-runtime');
    const credentials = { accessKeyId: 'AKIATESTTESTTESTTEST', secretAccessKey: 'secret-4f9d2c7b1a6e8d3f5c0b' };
    return new sdk.BedrockRuntime({ region: 'us-east-1', endpoint: h2c, credentials });
  };
  const cohere = (name) => new (load('cohere-ai')[name])({ token: 'key-4f9d2c7b1a6e8d3f5c0b', baseUrl: http });
  const google = () => new (load('@google/genai').GoogleGenAI)({ apiKey: 'key-4f9d2c7b1a6e8d3f5c0b', httpOptions: { baseUrl: http } });
  const gateway = () => load('ai').createGateway({ apiKey: 'key-4f9d2c7b1a6e8d3f5c0b', baseURL: http + '/v3/ai' });`;

/** Each defines `converse(model, isStreamed)`, which makes the two calls of one use of a tool. */
const APIS = {
  'bedrock-converse': {
    model: 'us.amazon.nova-pro-v1:0',
    source: `async function converse(modelId, isStreamed) {
      const toolConfig = { tools: [{ toolSpec: { name: 'weather', inputSchema: { json: schema } } }] };
      const turns = [
        { role: 'user', content: [{ text: question }] },
        { role: 'assistant', content: [{ toolUse: { toolUseId: 'use_1', name: 'weather', input: city } }] },
        { role: 'user', content: [{ toolResult: { toolUseId: 'use_1', content: [{ text: result }] } }] },
      ];
      for (const messages of [turns.slice(0, 1), turns]) {
        const input = { modelId, system: [{ text: system }], messages, toolConfig };
        await (isStreamed ? drain((await bedrock().converseStream(input)).stream) : bedrock().converse(input));
      }
    }`,
  },
  anthropic: {
    model: 'global.anthropic.claude-opus-4-6-v1',
    source: `async function converse(modelId, isStreamed) {
      const turns = [
        { role: 'user', content: question },
        { role: 'assistant', content: [{ type: 'tool_use', id: 'use_1', name: 'weather', input: city }] },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'use_1', content: result }] },
      ];
      for (const messages of [turns.slice(0, 1), turns]) {
        const tools = [{ name: 'weather', input_schema: schema }];
        const input = { modelId, body: JSON.stringify({ anthropic_version: 'bedrock-2023-05-31', system, messages, tools }) };
        await (isStreamed ? drain((await bedrock().invokeModelWithResponseStream(input)).body) : bedrock().invokeModel(input));
      }
    }`,
  },
  'ai-gateway': {
    model: 'openai/gpt-4o',
    source: `async function converse(model, isStreamed) {
      const { generateText, jsonSchema, stepCountIs, streamText } = load('ai');
      const tools = { weather: { inputSchema: jsonSchema(schema), execute: () => result } };
      const options = { model: gateway()(model), system, prompt: question, tools, stopWhen: stepCountIs(2) };
      await (isStreamed ? drain(streamText(options).textStream) : generateText(options));
    }`,
  },
  'gemini-interactions': {
    model: 'gemini-2.5-flash',
    source: `async function converse(model, stream) {
      const shared = { model, stream, system_instruction: system, tools: [{ type: 'function', name: 'weather', parameters: schema }] };
      const answer = [{ type: 'function_result', call_id: 'use_1', name: 'weather', result }];
      // The plain calls repeat the history, and the streamed ones leave it to the provider.
      const history = [
        { type: 'user_input', content: [{ type: 'text', text: question }] },
        { type: 'thought', signature: 'c2ln' },
        { type: 'function_call', id: 'use_1', name: 'weather', arguments: city },
      ];
      const later = stream ? { input: answer, previous_interaction_id: 'interaction-false-true' } : { input: [...history, ...answer] };
      for (const step of [{ input: question }, later]) {
        const reply = await google().interactions.create({ ...shared, ...step });
        if (stream) await drain(reply);
      }
    }`,
  },
  cohere: {
    model: 'command-a-03-2025',
    source: `async function converse(model, isStreamed) {
      const turns = [
        { role: 'system', content: system },
        { role: 'user', content: question },
        { role: 'assistant', toolCalls: [{ id: 'use_1', type: 'function', function: { name: 'weather', arguments: JSON.stringify(city) } }] },
        { role: 'tool', toolCallId: 'use_1', content: result },
      ];
      for (const messages of [turns.slice(0, 2), turns]) {
        const input = { model, messages, tools: [{ type: 'function', function: { name: 'weather', parameters: schema } }] };
        await (isStreamed ? drain(await cohere('CohereClientV2').chatStream(input)) : cohere('CohereClientV2').chat(input));
      }
    }`,
  },
  'cohere-v1': {
    model: 'command-a-03-2025',
    cannotSend: /cannot send/,
    source: `async function converse(model, isStreamed) {
      const call = { name: 'weather', parameters: city };
      const tools = [{ name: 'weather', description: 'The weather.', parameterDefinitions: { city: { type: 'str', required: true } } }];
      const chatHistory = [{ role: 'USER', message: question }, { role: 'CHATBOT', message: '', toolCalls: [call] }];
      for (const step of [{ message: question }, { message: '', chatHistory, toolResults: [{ call, outputs: [{ result }] }] }]) {
        const input = { model, preamble: system, tools, ...step };
        await (isStreamed ? drain(await cohere('CohereClient').chatStream(input)) : cohere('CohereClient').chat(input));
      }
    }`,
  },
};

async function record(source) {
  const program = await setUp(nodeProgram(`${SHARED}\n${source}`, { script: replyWithTools }));
  const { code, err } = await program.record();
  expect(code, err).toBe(0);
  return { provider: program.provider, run: readRun(await loadRecording(path.join(program.cwd, 'run.json'))) };
}

const prices = pricesWith({});

test.skipIf(!hasNodeClients).for(Object.entries(APIS))('%s', async ([api, { model, source, cannotSend }]) => {
  const { provider, run } = await record(`${source}
    await converse('${model}', false);
    await converse('${model}', true);
    await converse('missing-anthropic', false).catch(() => {});`);
  const [calls, refused] = [run.calls.slice(0, 4), run.calls[4]];
  expect(run.calls.map((call) => call.api)).toEqual(Array(5).fill(api));
  for (const call of calls) {
    expect(call.request).toMatchObject({ model, system: 'You are a forecaster.', tools: [{ name: 'weather' }] });
    expect(call.reply.tokens).toEqual({ input: INPUT, output: OUTPUT });
    expect(prices.ofCall(call).dollars).toBeGreaterThan(0);
  }
  expect(calls.map(({ reply }) => reply.text)).toEqual(['', TEXT, '', TEXT]);
  const use = { name: 'weather', arguments: JSON.stringify(CITY), result: expect.stringContaining(WEATHER) };
  const thread = { turns: [{ tools: [use] }, { tools: [] }] };
  expect(run.threads.slice(0, 2)).toMatchObject([thread, thread]);
  expect(refused.reply.error.message).toBe(REFUSAL);
  expect(findingsOf(run).map(({ rule }) => rule)).toEqual(['call-failed']);

  if (cannotSend) return expect(whyNotSendable(calls[0]).en).toMatch(cannotSend);
  const send = senderTo({ baseUrl: provider.http, key: 'key-for-the-rerun' });
  for (const call of calls) {
    const recorded = requestOf(call);
    expect(withParts(recorded, partsOf(recorded))).toEqual(recorded);
    const tools = [{ name: 'forecast', description: 'Tomorrow.' }];
    const messages = partsOf(recorded).messages.map(({ text }) => ({ text: text.replace('Tainan', 'Taipei') }));
    const request = withParts(recorded, { system: 'Be brief.', model: `${model}-next`, tools, messages });
    expect(readRequest(request)).toMatchObject({ system: 'Be brief.', model: `${model}-next`, tools });
    expect(JSON.stringify(request.body)).not.toContain('Tainan');
    const { text, toolCalls, error } = replyIn(request, await send(request, { timeoutMs: 60_000 }));
    expect({ text, toolCalls, error }).toEqual({ text: call.reply.text, toolCalls: call.reply.toolCalls, error: null });
  }
  expect(provider.requests).toHaveLength(4);
});

test.skipIf(!hasNodeClients)('embeddings, and a model on Bedrock that counts its tokens only in headers', async () => {
  const { run } = await record(`
    await new (load('openai').OpenAI)({ apiKey: 'key-4f9d2c7b1a6e8d3f5c0b', baseURL: http + '/v1' }).embeddings.create({ model: 'text-embedding-3-small', input: question });
    await bedrock().invokeModel({ modelId: 'amazon.titan-embed-text-v2:0', body: JSON.stringify({ inputText: question }) });
    await cohere('CohereClientV2').embed({ model: 'embed-v4.0', texts: [question], inputType: 'search_query', embeddingTypes: ['float'] });
    await google().models.embedContent({ model: 'gemini-embedding-001', contents: question });
    await load('ai').embed({ model: gateway().embeddingModel('openai/text-embedding-3-small'), value: question });
    await bedrock().invokeModel({ modelId: 'mistral.mistral-large-2402-v1:0', body: JSON.stringify({ prompt: question }) });`);
  const embedded = (model) => ({
    api: 'embeddings',
    request: { model, messages: [{ text: 'How is Tainan today?' }] },
    reply: { vectors: { count: 1, dimensions: 3 }, tokens: { input: INPUT, output: 0 } },
  });
  const models = ['text-embedding-3-small', 'amazon.titan-embed-text-v2:0', 'embed-v4.0', 'gemini-embedding-001'];
  expect(run.calls).toMatchObject([
    ...[...models, 'openai/text-embedding-3-small'].map(embedded),
    { api: 'bedrock-invoke', reply: { text: TEXT, tokens: { input: INPUT, output: OUTPUT } } },
  ]);
  expect(prices.ofCall(run.calls[0]).dollars).toBeCloseTo((INPUT * 0.02) / 1e6, 10);
  expect(findingsOf(run)).toEqual([]);
  expect(run.calls.map(whyNotSendable)).not.toContain(null);
});
