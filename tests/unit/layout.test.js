import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, readJson } from '../support/files.js';

test('the linter lets at most 10 files outside a profile import it', () => {
  const { overrides } = readJson(path.join(ROOT, 'biome.json'));
  const unguarded = overrides
    .filter(({ linter }) => !JSON.stringify(linter).includes('**/line-chat-maker/**'))
    .flatMap(({ includes }) => includes)
    .filter((pattern) => !/^(src\/profiles\/\*\/|src\/practice\/|viewer\/line-chat-maker\/)/.test(pattern));
  expect(unguarded.join()).not.toContain('*');
  expect(unguarded.length).toBeLessThanOrEqual(10);
});
