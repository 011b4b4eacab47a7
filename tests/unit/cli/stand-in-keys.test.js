import { expect, test } from 'vitest';
import { standInKeys } from '../../../src/cli/replay/stand-in-keys.ts';
import { newExchange, newRecording } from '../../../src/model/recording.ts';
import { scratch } from '../../support/files.js';

function namesFor(keyVariables, env = {}, files = {}) {
  const exchanges = [newExchange({ url: 'https://team.openai.azure.com/openai/v1/responses' })];
  return Object.keys(standInKeys(newRecording({ id: 'a', exchanges, keyVariables }), env, scratch(files))).sort();
}

test('only the variables that the run had get a stand-in', () => {
  expect(namesFor([])).toEqual([]);
  expect(namesFor(['OWN_LLM_KEY', 'GROQ_API_KEY', 'NODE_OPTIONS'])).toEqual(['GROQ_API_KEY', 'OWN_LLM_KEY']);
});

test("a provider's real key is replaced, and a tool's is left to the shell or the .env file", () => {
  const had = ['SEARCH_API_KEY', 'MAPS_TOKEN', 'GROQ_API_KEY'];
  const files = { '.env': '\uFEFFexport MAPS_TOKEN=real\r\nGROQ_API_KEY=real\r\n' };
  expect(namesFor(had, { SEARCH_API_KEY: 'real', OPENAI_API_KEY: 'real' }, files)).toEqual([
    'GROQ_API_KEY',
    'OPENAI_API_KEY',
  ]);
});

test("a recording that names no variables gets Azure's key, unless the program signs in", () => {
  expect(namesFor(undefined)).toContain('AZURE_OPENAI_API_KEY');
  expect(namesFor(undefined, { AZURE_CLIENT_ID: 'id' })).not.toContain('AZURE_OPENAI_API_KEY');
});
