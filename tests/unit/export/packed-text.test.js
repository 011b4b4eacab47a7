import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pack, unpack } from '../../../src/export/showcase/packed-text.ts';
import { withoutRepeats, withRepeats } from '../../../src/export/showcase/repeats.ts';

test('any text comes back whole, packed with no character that HTML or an editor would change', async () => {
  const roundTrip = fc.asyncProperty(fc.string({ unit: 'grapheme', maxLength: 200 }), async (text) => {
    const packed = await pack(`.${text}`);
    expect(packed).not.toMatch(/[\0\s<&\P{ASCII}]/u);
    expect(await unpack(packed).text()).toBe(`.${text}`);
  });
  await fc.assert(roundTrip, { seed: 1 });
});

test('a packed text that was cut short is refused', async () => {
  await expect(unpack((await pack('晚安'.repeat(50))).slice(0, -8)).text()).rejects.toThrow();
});

test('any bytes come back with their repeats', () => {
  const pieces = fc.array(fc.uint8Array({ maxLength: 600, size: 'max' }), { minLength: 3, maxLength: 3 });
  const roundTrip = fc.property(pieces, fc.array(fc.nat(3), { maxLength: 20 }), (some, order) => {
    const bytes = Buffer.concat(order.map((which) => some[which] ?? new Uint8Array(700)));
    expect(bytes.equals(withRepeats(withoutRepeats(bytes)))).toBe(true);
  });
  fc.assert(roundTrip, { seed: 1 });
});

test('a text that comes again beyond the reach of gzip is kept once', () => {
  const text = Array.from({ length: 10_000 }, (_, number) => number).join(' ');
  expect(withoutRepeats(Buffer.from(`${text}!${text}`)).length).toBeLessThan(text.length + 100);
});
