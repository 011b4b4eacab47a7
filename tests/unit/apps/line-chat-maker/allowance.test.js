import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { callsLeftIn, WRITER_MODELS } from '../../../../src/apps/line-chat-maker/extension/bridge/allowance.ts';
import { APP_DIR } from '../../../support/files.js';
import { needs } from '../../../support/tags.js';

test('a writer model has the smaller allowance, whatever its name', () => {
  const quota = { ipUsed: 10, ipLimit: 150, glmUsed: 195, glmLimit: 200, glmGlobalUsed: 0, glmGlobalLimit: 2000 };
  expect(['kimi-k2.6', 'glm-5.2', 'glm-unlisted'].map((model) => callsLeftIn(quota, model))).toEqual([5, 5, 140]);
  expect([callsLeftIn({ ...quota, glmGlobalUsed: 1998 }, 'glm-5.2'), callsLeftIn({}, 'glm-5.2')]).toEqual([2, null]);
});

test('the writer models are those of the proxy’s own settings', needs(APP_DIR), () => {
  const [, list] = /^WRITER_MODELS = "(.*)"/m.exec(readFileSync(path.join(APP_DIR, 'worker/wrangler.toml'), 'utf8'));
  expect(WRITER_MODELS).toEqual(list.split(',').sort());
});
