import { expect, test } from 'vitest';
import { isModelCall } from '../../../src/providers/detect-model-call.ts';
import { mayBeSameModel } from '../../../src/providers/model-names.ts';

const messages = [{ role: 'user', content: 'hi' }];
const posts = (path, body) => isModelCall('POST', `https://llm.example.test${path}`, body && JSON.stringify(body));

test.each([
  ['/openai/deployments/d/chat/completions?api-version=1', undefined],
  ['/v1beta/models/g:streamGenerateContent?alt=sse', undefined],
  ['/v1/projects/p/locations/l/publishers/anthropic/models/c:streamRawPredict', { messages }],
  ['/gateway/v1/messages?beta=true', { model: 'm', messages }],
  ['/v1/responses', { model: 'm', input: 'hi' }],
  ['/v1/responses', { prompt: { id: 'pmpt_1' } }],
  ['/v1/responses', { model: 'm', conversation: 'conv_1' }],
  ['/api/generate', { model: 'm', prompt: 'hi' }],
  ['/model/us.vendor.m-v1%3A0/converse-stream', { messages }],
  ['/v1/chat', { model: 'm', message: 'hi' }],
  ['/v1/embeddings', { model: 'm', input: ['hi'] }],
  ['/v1beta/models/e:batchEmbedContents', {}],
])('%s is a model call', (path, body) => expect(posts(path, body)).toBe(true));

test.each([
  ['/api/messages', { messages }],
  ['/api/messages', undefined],
  ['/api/chat', { text: 'hi' }],
  ['/api/chat', { model: 'm', messages: [] }],
  ['/survey/responses', { input: 'yes' }],
  ['/contact', { model: 'Hatchback', message: 'Is it for sale?' }],
  ['/v1/messages/count_tokens', { model: 'm', messages }],
  ['/v1/responses/input_tokens', { model: 'm', input: 'hi' }],
  ['/v1/publishers/anthropic/models/count-tokens:rawPredict', { model: 'm', messages }],
  ['/v1beta/models/g:countTokens', { model: 'g', contents: [{}] }],
  ['/v1beta/cachedContents', { model: 'g', contents: [{}] }],
  ['/api/create', { model: 'm', messages }],
  ['/search?q=/chat/completions', null],
])('%s with %j is none', (path, body) => expect(posts(path, body ?? undefined)).toBe(false));

test('listing stored completions is none', () => {
  expect(isModelCall('GET', 'https://llm.example.test/v1/chat/completions')).toBe(false);
});

test.each([
  ['anthropic/claude-sonnet-4.5', 'anthropic/claude-4.5-sonnet-20250929'],
  ['claude-sonnet-4-0', 'claude-sonnet-4-20250514'],
  ['claude-3-5-haiku-latest', 'claude-3-5-haiku@20241022'],
  ['us.anthropic.claude-haiku-4-5-20251001-v1:0', 'claude-haiku-4-5-20251001'],
  ['gemini-flash-latest', 'models/gemini-2.5-flash-preview-09-2025'],
  ['gemini-2.0-flash', 'gemini-2.0-flash-001'],
  ['gpt-4-turbo-preview', 'gpt-4-0125-preview'],
  ['gpt-3.5-turbo', 'gpt-35-turbo'],
  ['mistral-large-latest', 'mistral-large-2411'],
  ['llama3.1:8b', 'Meta-Llama-3.1-8B-Instruct'],
  ['llama-3.1-8b', '/models/Llama-3.1-8B-Q4_K_M.gguf'],
  ['openai/gpt-oss-120b:exacto', 'openai/gpt-oss-120b'],
  ['deepseek-reasoner', 'deepseek-v4-flash'],
  ['openrouter/auto', 'x-ai/grok-4'],
])('%s can answer as %s', (asked, got) => expect(mayBeSameModel(asked, got)).toBe(true));

test.each([
  ['gpt-4o', 'gpt-4o-mini-2024-07-18'],
  ['gpt-4o-mini', 'gpt-4o'],
  ['gpt-4', 'gpt-4o'],
  ['gpt-5', 'gpt-5.1'],
  ['o3', 'o1'],
  ['claude-sonnet-4-5', 'claude-sonnet-4-20250514'],
  ['claude-3-5-sonnet-latest', 'claude-3-5-haiku-20241022'],
  ['gemini-flash-latest', 'gemini-2.5-flash-lite'],
  ['gemini-2.5-pro', 'gemini-2.5-flash'],
  ['openai/gpt-oss-120b', 'openai/gpt-oss-20b'],
  ['qwen3:32b', 'qwen3:8b'],
  ['deepseek-chat', 'gpt-4o'],
  ['openrouter/some-model', 'x-ai/grok-4'],
])('%s is not %s', (asked, got) => expect(mayBeSameModel(asked, got)).toBe(false));
