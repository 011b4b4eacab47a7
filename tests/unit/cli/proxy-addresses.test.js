// Pure tables: nothing here connects.
import path from 'node:path';
import { expect, test } from 'vitest';
import { basesIn, loopbackExemption } from '../../../src/cli/proxy/bases.ts';
import { refuseHiddenBases } from '../../../src/cli/proxy/dotenv.ts';
import { addressOf, Routes } from '../../../src/cli/proxy/routes.ts';
import { scratch } from '../../support/files.js';

const ORIGIN = 'http://127.0.0.1:1';

function reached(env, variable, rest) {
  const routes = new Routes(basesIn(env), ORIGIN);
  const target = routes.targetOf(routes.variables()[variable].slice(ORIGIN.length) + rest);
  return target && addressOf(target);
}

test.each([
  ['OPENAI_BASE_URL', undefined, '/responses', 'https://api.openai.com/v1/responses'],
  ['OPENAI_BASE_URL', ' ', '/responses', 'https://api.openai.com/v1/responses'],
  ['OPENAI_BASE_URL', 'https://a.test/x/v1/', 'models?after=a/../b', 'https://a.test/x/v1/models?after=a/../b'],
  ['OPENAI_BASE_URL', 'https://a.test/v1?version=2', '', 'https://a.test/v1?version=2'],
  ['OPENAI_BASE_URL', 'https://a.test', '/chat/completions', 'https://a.test/chat/completions'],
  ['ANTHROPIC_BASE_URL', undefined, '/v1/messages?beta=true', 'https://api.anthropic.com/v1/messages?beta=true'],
  ['ANTHROPIC_BASE_URL', undefined, '/messages', 'https://api.anthropic.com/v1/messages'],
  ['ANTHROPIC_BASE_URL', 'https://a.test', '/messages', 'https://a.test/messages'],
  ['GOOGLE_GEMINI_BASE_URL', undefined, '/v1beta/models', 'https://generativelanguage.googleapis.com/v1beta/models'],
  ['OLLAMA_HOST', undefined, '', 'http://127.0.0.1:11434/'],
  ['OLLAMA_HOST', 'box.test', '/api/chat', 'http://box.test:11434/api/chat'],
  ['OLLAMA_HOST', '"box.test:80/llm"', '/api/chat', 'http://box.test/llm/api/chat'],
  ['OLLAMA_HOST', 'http://box.test', '/api/chat', 'http://box.test/api/chat'],
  ['OLLAMA_HOST', 'https://box.test/', 'api/chat', 'https://box.test/api/chat'],
  ['OLLAMA_HOST', ':8000', '/api/chat', 'http://127.0.0.1:8000/api/chat'],
  ['OLLAMA_HOST', '0.0.0.0', '/api/chat', 'http://127.0.0.1:11434/api/chat'],
  ['OLLAMA_HOST', '::1', '/api/chat', 'http://[::1]:11434/api/chat'],
  ['OLLAMA_HOST', '[::]:9', '/api/chat', 'http://[::1]:9/api/chat'],
])('%s=%s and %s lead to %s', (variable, value, rest, address) => {
  expect(reached({ [variable]: value }, variable, rest)).toBe(address);
});

test.each(['/../x', '/a/%2E%2e/x', '/..%2fx', '/..\\x', '/..;/x', '/..', '0/x', '@b.test/'])(
  '%s does not leave the base',
  (rest) => expect(reached({ OPENAI_BASE_URL: 'https://a.test/v1' }, 'OPENAI_BASE_URL', rest)).toBeNull(),
);

test('credentials stay with the SDK, and out of the address that is recorded', () => {
  const routes = new Routes(basesIn({ OPENAI_BASE_URL: 'https://me:p%40ss@a.test/v1' }), ORIGIN);
  const given = new URL(routes.variables().OPENAI_BASE_URL);
  expect([given.username, given.password, given.origin]).toEqual(['me', 'p%40ss', ORIGIN]);
  expect(addressOf(routes.targetOf(`${given.pathname}/responses`))).toBe('https://a.test/v1/responses');
});

test('a bad address is named by its variable, and not quoted', () => {
  expect(() => basesIn({ ANTHROPIC_BASE_URL: 'me:hidden@a.test' })).toThrow(/^ANTHROPIC_BASE_URL is not(?!.*hidden)/);
});

test.each([
  [{}, undefined],
  [{ HTTP_PROXY: 'x' }, '127.0.0.1'],
  [{ all_proxy: 'x', no_proxy: '.a.test' }, '.a.test,127.0.0.1'],
  [{ https_proxy: 'x', NO_PROXY: '*' }, '*'],
])('with %o, NO_PROXY is %s', (env, list) => {
  expect(loopbackExemption(env)).toEqual({ NO_PROXY: list, no_proxy: list });
});

test('an address that only .env knows is not passed over for the default', async () => {
  const check = (files, env = {}) => refuseHiddenBases(path.join(scratch(files), '.env'), env);
  const other = { '.env': '\uFEFFOPENAI_BASE_URL="https://a.test/v1"\r\n' };
  await expect(check(other)).rejects.toThrow('Set OPENAI_BASE_URL in the shell');
  await expect(check(other, { OPENAI_BASE_URL: 'https://b.test' })).resolves.toBeUndefined();
  for (const files of [
    {},
    { '.env/bin': '' },
    { '.env': 'OPENAI_BASE_URL=https://api.openai.com/v1/\n#OLLAMA_HOST=a' },
  ])
    await expect(check(files)).resolves.toBeUndefined();
});
