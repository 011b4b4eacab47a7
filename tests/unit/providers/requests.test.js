import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { readRunFile } from '../../../src/apps/read-file.ts';
import { readCall } from '../../../src/providers/calls.ts';
import { addressesFor, suggestedBaseUrl, whyNotAnAddress } from '../../../src/providers/writing/address.ts';
import { requestOf, warningsAbout, whyNotSendable } from '../../../src/providers/writing/recorded-request.ts';
import {
  freshRequest,
  inputOf,
  partsOf,
  readRequest,
  withInput,
  withParts,
} from '../../../src/providers/writing/request.ts';
import { SHARED } from '../../support/files.js';
import { APIS, conversation, DINNER_TOOLS } from '../../support/pipelines.js';
import { needs } from '../../support/tags.js';

const talk = (api, more) =>
  conversation(api, { system: 'Cook.', user: 'Soup?', tools: DINNER_TOOLS, ...more }, [
    { tools: [{ name: 'check_pantry', args: { item: 'leek' }, result: { left: 2 } }] },
    { text: 'Yes.' },
  ]);
const recorded = (api, more) => requestOf(readCall(talk(api, more)[1], 1));
const fresh = (api) => freshRequest(api, { model: 'm', system: 'Judge.', input: 'Draft' });
const TOOL = {
  name: 'stir',
  description: 'Stir it',
  parameters: { type: 'object', properties: { n: { type: 'integer' } } },
};

describe.each(APIS)('%s', (api) => {
  const request = recorded(api);
  const parts = partsOf(request);

  test('each part is replaced alone, and can be put back', () => {
    const frozen = JSON.stringify(request);
    const messages = parts.messages.map(({ role }) => ({ role, text: '{"new":1}' }));
    const settings = { ...parts.settings, seed: 7 };
    for (const change of [{ system: 'Bake $&.' }, { model: 'other' }, { messages }, { settings }]) {
      const changed = withParts(request, change);
      expect(partsOf(changed)).toEqual({ ...parts, ...change });
      expect(withParts(changed, parts)).toEqual(request);
    }
    expect(parts.messages.map(({ role }) => role)).toEqual(expect.arrayContaining(['user', 'tool']));
    expect(JSON.stringify(request)).toBe(frozen);
  });

  test('a prompt can be added and removed', () => {
    const bare = withParts(request, { system: '' });
    expect(partsOf(bare)).toEqual({ ...parts, system: '' });
    expect(partsOf(withParts(bare, { system: 'Cook.' }))).toEqual(parts);
  });

  test('tools are taken in the plain form and in every API’s', () => {
    const forms = APIS.map((other) => withParts(fresh(other), { tools: [TOOL] }).body);
    for (const tools of [TOOL, [TOOL], ...forms, ...forms.map((body) => body.tools)])
      expect(readRequest(withParts(request, { tools })).tools).toEqual([TOOL]);
    expect(withParts(request, { tools: [] }).body).not.toHaveProperty('tools');
    for (const tools of ['stir', [1], [{}], null]) expect(() => withParts(request, { tools })).toThrow(/tool/);
  });

  test('a fresh request reads back, and takes another input', () => {
    expect(readRequest(fresh(api))).toMatchObject({ model: 'm', system: 'Judge.' });
    expect([inputOf(fresh(api)), inputOf(withInput(fresh(api), 'Next'))]).toEqual(['Draft', 'Next']);
  });
});

test('a prompt in blocks keeps its cache mark, and a picture stays beside its text', () => {
  const mark = { cache_control: { type: 'ephemeral' } };
  const image = { type: 'image', source: { type: 'url', url: 'https://pictures.example/a.png' } };
  const body = (system, text) => ({ system, messages: [{ role: 'user', content: [image, { type: 'text', text }] }] });
  const blocks = [
    { type: 'text', text: 'A' },
    { type: 'text', text: 'B', ...mark },
  ];
  const request = { api: 'anthropic', url: '/messages', body: body(blocks, 'old') };
  expect(withInput(withParts(request, { system: 'C' }), 'new').body).toEqual(
    body([{ type: 'text', text: 'C', ...mark }], 'new'),
  );
});

const AZURE = '/openai/deployments/judge/chat/completions?api-version=1';
const GEMINI = '/v1beta/models/g:streamGenerateContent?alt=sse';
test.each([
  ['openai-chat', '/openai/v1/chat/completions', '', '/v1/chat/completions'],
  ['openai-chat', '/v1/chat/completions', '/v1/', '/v1/chat/completions'],
  ['openai-chat', '/v1/chat/completions', '/api', '/api/v1/chat/completions'],
  ['openai-chat', '/v1/chat/completions', '/v1beta/openai', '/v1beta/openai/chat/completions'],
  ['openai-chat', '/v1/chat/completions', '/chat/completions', '/chat/completions'],
  ['openai-chat', '/v1/chat/completions', '/openai/deployments/judge?api-version=1', AZURE],
  ['openai-chat', AZURE, '', AZURE],
  ['openai-chat', AZURE, '?api-version=2', AZURE.replace('=1', '=2')],
  ['openai-responses', '/v1/responses', '/v1/chat/completions', '/v1/responses'],
  ['anthropic', '/v1/messages?beta=true', '/gateway', '/gateway/v1/messages?beta=true'],
  ['anthropic', '/v1/messages', '/v1', '/v1/messages'],
  ['gemini', `${GEMINI}&key=[key]`, '', GEMINI],
  ['gemini', GEMINI, '/v1', GEMINI],
  ['gemini', GEMINI, '/v1beta/models/other:generateContent', GEMINI],
  ['ollama', '/api/chat', '', '/api/chat'],
  ['ollama', '/api/chat', '/v1', '/api/chat'],
  ['ollama', '/api/generate', '/llm/api', '/llm/api/generate'],
])('%s recorded at %s goes from the base "%s" to %s', (api, was, base, now) => {
  const addresses = addressesFor({ api, url: `https://old.example${was}`, body: {} }, `https://new.example${base}`);
  expect(addresses[0]).toBe(`https://new.example${now}`);
  expect(addresses.filter((address) => !address.startsWith('https://new.example/'))).toEqual([]);
});

test('on Azure another model is another deployment', () => {
  const request = { api: 'openai-chat', url: `https://a.example${AZURE}`, body: { messages: [] } };
  expect(addressesFor(withParts(request, { model: 'large' }), suggestedBaseUrl(request))[0]).toBe(
    request.url.replace('judge', 'large'),
  );
});

test('an address with no scheme is answered with the one that was meant', () => {
  expect(whyNotAnAddress('localhost:11434').en).toContain('such as http://localhost:11434');
  expect(whyNotAnAddress('models.example/v1').en).toContain('such as https://models.example/v1');
  expect(whyNotAnAddress('https://me:pw@models.example').en).toContain('user name or password');
});

test('a request that is cut is refused, and one that is masked or kept by the provider is warned of', () => {
  expect(() => requestOf(readCall({ ...talk('anthropic')[0], reqGap: 'limit' }, 0))).toThrow('whole of this request');
  const said = (...given) => warningsAbout(recorded(...given)).map(({ en }) => en);
  expect(said('gemini')).toEqual([]);
  expect(said('gemini', { user: 'Log in with [key]' })).toEqual([expect.stringContaining('masked')]);
  expect(said('openai-responses', { chained: true })).toEqual([expect.stringContaining('kept by the provider')]);
});

const TRAFFIC = path.join(SHARED, 'traffic');
test('real requests go back whole to their own address, and take each change', needs(existsSync(TRAFFIC)), async () => {
  let seen = 0;
  for (const name of readdirSync(TRAFFIC).filter((file) => file.endsWith('.har'))) {
    const { recording } = await readRunFile(readFileSync(path.join(TRAFFIC, name)), name);
    const calls = recording.exchanges.map((exchange, index) => readCall(exchange, index));
    for (const call of calls.filter((one) => !whyNotSendable(one))) {
      const request = requestOf(call);
      const parts = partsOf(request);
      expect.soft(JSON.stringify(withParts(request, parts)), name).toBe(JSON.stringify(request));
      const address = new URL(addressesFor(request, suggestedBaseUrl(request))[0]);
      expect.soft(address.pathname, name).toBe(new URL(request.url).pathname);
      const messages = parts.messages.map(({ role }) => ({ role, text: '{"new":1}' }));
      const change = { system: 'New.', model: 'new', messages };
      expect.soft(partsOf(withParts(request, change)), name).toEqual({ ...parts, ...change });
      seen++;
    }
  }
  expect(seen).toBeGreaterThan(400);
});
