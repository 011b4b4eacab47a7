import { describe, expect, test } from 'vitest';
import { cli, hasReal, real, scratch } from '../support/files.js';
import { chat, fileOf } from '../support/runs.js';
import { needs } from '../support/tags.js';

test('`diff` opens with the tool', async () => {
  const file = (description) => {
    const tools = [{ type: 'function', function: { name: 'search', description } }];
    return JSON.stringify(
      fileOf([chat({ messages: [{ role: 'system', content: 'Help.' }], tools }, { content: 'ok' })]),
    );
  };
  const cwd = scratch({ 'a.json': file('Finds.'), 'b.json': file('Looks.') });
  const { out } = await cli(['diff', 'a.json', 'b.json'], { cwd });
  expect(out.split('\n\n')[2]).toBe('* A tool’s description or limits changed: search');
});

describe('real recordings', needs(hasReal), () => {
  const diff = async (a, b) => (await cli(['diff', real('recordings', a), real('recordings', b)])).out.split('\n\n')[2];

  test('run-img against run-fix2 opens with imgDesc and the finding that went away', async () => {
    expect(await diff('run-img.json', 'run-fix2.json')).toMatch(/gained imgDesc.*went away: image-description-lost/s);
  });

  test('run-buy against run-n-plain opens with the seventh score', async () => {
    expect(await diff('run-buy.json', 'run-n-plain.json')).toContain('gained a score, making 7: logic');
  });
});
