import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DIGITS, packText, unpackText } from '../../../src/export/showcase/packed-text.ts';

test('any text comes back whole, packed with no character that HTML or an editor would change', async () => {
  const roundTrip = fc.asyncProperty(fc.string({ unit: 'grapheme', maxLength: 200 }), async (text) => {
    const packed = await packText(`.${text}`);
    expect(packed).not.toMatch(/[\0\s<&\P{ASCII}]/u);
    expect(await unpackText(packed, DIGITS)).toBe(`.${text}`);
  });
  await fc.assert(roundTrip, { seed: 1 });
});

test('a packed text that was cut short is refused', async () => {
  await expect(unpackText((await packText('晚安'.repeat(50))).slice(0, -7), DIGITS)).rejects.toThrow();
});
