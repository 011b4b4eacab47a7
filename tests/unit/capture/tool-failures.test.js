import { expect, test } from 'vitest';
import { withFailedResults } from '../../../src/cli/recording/tool-failures.ts';
import { findingsOf, readRun } from '../../../src/index.ts';
import { withoutKeys } from '../../../src/masking/recording.ts';
import { newExchange, newRecording } from '../../../src/model/recording.ts';
import { loadRecording } from '../../../src/store/load.ts';
import { importRecording } from '../../../src/store/save.ts';
import { newStore } from '../../support/store.js';

const failure = (text) => [{ toolCallId: 'a', toolName: 'invoice', text }];
const chat = (messages, content = 'Sorry') =>
  newExchange({
    url: 'https://provider.test/v1/chat/completions',
    status: 200,
    req: JSON.stringify({ model: 'm', messages }),
    res: JSON.stringify({ choices: [{ message: { role: 'assistant', content }, finish_reason: 'stop' }] }),
  });
const result = (id, content) => ({ role: 'tool', tool_call_id: id, content });

test.each(['down', ''])('a result needs both the id and the text “%s” of a failure', (text) => {
  const exchange = chat([{ role: 'user', content: text }, result('b', text), result('a', 'up'), result('a', text)]);
  expect(withFailedResults(exchange, failure(text)).failedResults).toEqual([2]);
});

test.each(['down', ''])('a result with no id is known by its tool, and by “%s” as its only field', (text) => {
  const parts = [
    { name: 'stock', response: { result: text } },
    { name: 'invoice', response: { total: 36, note: text } },
    { name: 'invoice', response: { name: 'invoice', content: text } },
    { name: 'invoice', response: { result: text } },
  ].map((functionResponse) => ({ functionResponse }));
  const url = 'https://provider.test/v1beta/models/m:generateContent';
  const exchange = newExchange({ url, req: JSON.stringify({ contents: [{ role: 'user', parts }] }) });
  expect(withFailedResults(exchange, failure(text)).failedResults).toEqual([2, 3]);
});

test.each([
  ['down', ['The tool “invoice” failed.']],
  ['something else', []],
])('an observation in plain text, where a tool failed with “%s”', (text, expected) => {
  const [question, action] = [{ role: 'user', content: 'Hi' }, 'Action: invoice\nAction Input: {}'];
  const history = [question, { role: 'assistant', content: action }, { role: 'user', content: 'Observation: down' }];
  const exchanges = [chat([question], action), withFailedResults(chat(history), failure(text))];
  expect(findingsOf(readRun(newRecording({ exchanges }))).map(({ what }) => what.en)).toEqual(expected);
});

test('a mark outlasts the masking of its text, and the store', async () => {
  const text = 'The key made-up-secret-value was refused';
  const exchanges = [withFailedResults(chat([result('a', text)]), failure(text))];
  const store = newStore();
  await importRecording(store, withoutKeys(newRecording({ id: 'run', exchanges }), ['made-up-secret-value']));
  const stored = await loadRecording(store, 'run');
  expect(stored.exchanges[0].failedResults).toEqual([0]);
  expect(JSON.stringify(stored)).not.toContain('secret-value');
});
