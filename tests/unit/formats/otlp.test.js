import * as conventions from '@opentelemetry/semantic-conventions/incubating';
import { expect, test } from 'vitest';
import { traceOf } from '../../../src/formats/otlp/spans.ts';
import { APIS, conversation, pipelineRun } from '../../support/pipelines.js';
import { chat, completion, runAs } from '../../support/runs.js';

const known = (prefix) =>
  Object.entries(conventions).flatMap(([name, value]) => (name.startsWith(prefix) ? [value] : []));
const spansOf = (...rec) => traceOf(runAs('general', rec), 0).spans;
const callSpan = (call) => spansOf(call).find(({ isRemoteCall }) => isRemoteCall);

const picture = (url) => ({ type: 'image_url', image_url: { url } });
const RICH = chat(
  {
    n: 2,
    temperature: 0,
    max_completion_tokens: 50,
    stop: 'END',
    response_format: { type: 'json_object' },
    messages: [
      { role: 'user', content: [picture('https://pictures.test/a.png'), picture('data:image/png;base64,AAAA')] },
    ],
  },
  null,
  {
    res: completion(null, {
      id: 'reply-1',
      choices: [
        { index: 0, message: { content: '{}' }, finish_reason: 'stop' },
        { index: 1, message: { content: '{' }, finish_reason: 'length' },
      ],
      usage: {
        prompt_tokens: 1000,
        completion_tokens: 20,
        prompt_tokens_details: { cached_tokens: 900, cache_write_tokens: 50 },
        completion_tokens_details: { reasoning_tokens: 5 },
      },
    }),
  },
);
const EMBEDDING = chat({ input: 'x', dimensions: 8 }, null, {
  url: 'https://api.openai.com/v1/embeddings',
  res: '{"data":[],"usage":{"prompt_tokens":5}}',
});
const toolSpans = (api) =>
  traceOf(
    pipelineRun(
      conversation(api, { user: 'Go' }, [{ tools: [{ name: 'look', result: { error: 'boom' } }] }, { text: 'Sorry.' }]),
    ),
    0,
  ).spans;

test('a call has its tokens, settings, pictures and every choice', () => {
  const { attributes } = callSpan(RICH);
  expect(attributes).toMatchObject({
    [conventions.ATTR_GEN_AI_USAGE_INPUT_TOKENS]: 1000,
    [conventions.ATTR_GEN_AI_USAGE_CACHE_READ_INPUT_TOKENS]: 900,
    [conventions.ATTR_GEN_AI_USAGE_CACHE_CREATION_INPUT_TOKENS]: 50,
    [conventions.ATTR_GEN_AI_USAGE_REASONING_OUTPUT_TOKENS]: 5,
    [conventions.ATTR_GEN_AI_REQUEST_TEMPERATURE]: 0,
    [conventions.ATTR_GEN_AI_REQUEST_MAX_TOKENS]: 50,
    [conventions.ATTR_GEN_AI_REQUEST_CHOICE_COUNT]: 2,
    [conventions.ATTR_GEN_AI_REQUEST_STOP_SEQUENCES]: ['END'],
    [conventions.ATTR_GEN_AI_RESPONSE_ID]: 'reply-1',
    [conventions.ATTR_GEN_AI_RESPONSE_FINISH_REASONS]: ['stop', 'length'],
    [conventions.ATTR_GEN_AI_OUTPUT_TYPE]: conventions.GEN_AI_OUTPUT_TYPE_VALUE_JSON,
  });
  expect(JSON.parse(attributes['gen_ai.input.messages'])[0].parts).toEqual([
    { type: 'uri', modality: 'image', uri: 'https://pictures.test/a.png' },
    { type: 'blob', modality: 'image', mime_type: 'image/png', content: 'AAAA' },
  ]);
  expect(JSON.parse(attributes['gen_ai.output.messages']).map((one) => one.finish_reason)).toEqual(['stop', 'length']);
});

test('embeddings are an operation of their own, with their tokens', () => {
  expect(callSpan(EMBEDDING)).toMatchObject({ name: 'embeddings m', attributes: { 'gen_ai.usage.input_tokens': 5 } });
});

test.each([
  ['x.openai.azure.com', conventions.GEN_AI_PROVIDER_NAME_VALUE_AZURE_AI_OPENAI],
  ['x.services.ai.azure.com', conventions.GEN_AI_PROVIDER_NAME_VALUE_AZURE_AI_INFERENCE],
  ['us-central1-aiplatform.googleapis.com', conventions.GEN_AI_PROVIDER_NAME_VALUE_GCP_VERTEX_AI],
  ['bedrock-runtime.us-east-1.amazonaws.com', conventions.GEN_AI_PROVIDER_NAME_VALUE_AWS_BEDROCK],
  ['api.mistral.ai', conventions.GEN_AI_PROVIDER_NAME_VALUE_MISTRAL_AI],
])('%s is the provider %s', (host, name) => {
  expect(callSpan({ ...RICH, url: `https://${host}/v1/chat/completions` }).attributes['gen_ai.provider.name']).toBe(
    name,
  );
});

test.each(APIS)('a failed tool is an error, in %s', (api) => {
  expect(toolSpans(api).filter(({ error }) => error !== null)).toMatchObject([
    { name: 'execute_tool look', error: 'boom', attributes: { [conventions.ATTR_ERROR_TYPE]: 'tool_error' } },
  ]);
});

test('every standard attribute and operation is one that the conventions define', () => {
  const spans = [...spansOf(RICH, EMBEDDING), ...APIS.flatMap(toolSpans)];
  const names = spans
    .flatMap(({ attributes }) => Object.keys(attributes))
    .filter((name) => /^(gen_ai|server|http|error|session)\./.test(name));
  expect(known('ATTR_')).toEqual(expect.arrayContaining([...new Set(names)]));
  const operations = spans.map(({ attributes }) => attributes['gen_ai.operation.name']);
  expect(known('GEN_AI_OPERATION_NAME_VALUE_')).toEqual(expect.arrayContaining(operations));
});
