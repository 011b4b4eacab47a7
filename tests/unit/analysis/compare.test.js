import { expect, test } from 'vitest';
import { compareRuns } from '../../../src/analysis/compare/index.ts';
import { chat, completion, critic, executor, runAs, texts, verdict, writer } from '../../support/runs.js';

const system = (content) => ({ role: 'system', content });
const user = (content) => ({ role: 'user', content });
const search = (more = {}, query = { type: 'string', maxLength: 10 }) => ({
  type: 'function',
  function: { name: 'search', description: 'Finds.', parameters: { type: 'object', properties: { query } }, ...more },
});
const ask = (request, more) =>
  chat({ messages: [system('Plan'), user('go')], tools: [search()], ...request }, { content: 'ok' }, more);

function said(before, after, profile = 'general') {
  const comparison = compareRuns(runAs(profile, before), runAs(profile, after));
  return (
    comparison.highlights.map(({ en }) => en).join('\n') ||
    (comparison.sameRequests ? 'the same' : 'the requests differ')
  );
}

test.each([
  ['a description', { tools: [search({ description: 'Looks.' })] }, 'description or limits changed: search'],
  ['a limit', { tools: [search({}, { type: 'string', maxLength: 5 })] }, 'limits changed: search.query'],
  ['strictness', { tools: [search({ strict: true })] }, 'Plan: its tools differ in search'],
  ['a setting', { max_tokens: 5 }, 'Plan: settings changed, max_tokens (not set) → 5'],
  ['a second system message', { messages: [system('Plan'), system('Be brief'), user('go')] }, 'system prompt changed'],
  ['a system prompt taken away', { messages: [user('go')] }, 'system prompt changed'],
  ['what the user said', { messages: [system('Plan'), user('stop')] }, 'the requests differ'],
  ['the tool choice', { tool_choice: 'required' }, 'the requests differ'],
])('a change of only %s is told', (_, request, told) => {
  expect(said([ask()], [ask(request)])).toContain(told);
});

test('so is another provider, or another model answering', () => {
  const url = 'https://api.groq.com/openai/v1/chat/completions';
  expect(said([ask()], [ask({}, { url })])).toContain('the provider changed, api.openai.com → api.groq.com');
  const res = completion({ content: 'ok' }, { model: 'other' });
  expect(said([ask()], [ask({}, { res })])).toContain('another model answered, m → other');
});

test('a tool is named where only an earlier call, or one role of two, had it otherwise', () => {
  expect(said([ask(), ask()], [ask({ tools: [search({ description: 'Looks.' })] }), ask()])).toBe(
    'Plan: its tools differ in search',
  );
  const messages = [system('Check'), user('go')];
  expect(said([ask(), ask({ messages })], [ask(), ask({ messages, tools: [] })])).toBe(
    'Check: its tools differ in search',
  );
});

test('a role that one run never called, and a finding that grew, are told', () => {
  expect(said([writer('a')], [writer('a'), critic(verdict(9, 9))], 'line-chat-maker')).toContain(
    'Critic: called only in the second run',
  );
  const build = (length) => executor([['append_messages', { messages: texts(length) }]]);
  expect(said(build(9), build(20), 'line-chat-maker')).toContain('with other details: batch-too-large');
});

test('the order of keys is no change', () => {
  expect(said([ask()], [ask({ tools: [search({}, { maxLength: 10, type: 'string' })] })])).toBe('the same');
});
