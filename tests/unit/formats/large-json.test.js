import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseInPieces, writeLargeJsonFile } from '../../../src/formats/large-json.ts';

const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\uFEFFa', '\ud83d', '"}]\\', '晚安\n'));
const value = fc
  .jsonValue({ maxDepth: 3 })
  .chain((inner) => fc.record({ inner: fc.constant(inner), texts: fc.array(text) }));

test('any value is written as JSON.stringify writes it, and read back wherever the pieces end', () =>
  fc.assert(
    fc.asyncProperty(value, fc.integer({ min: 1, max: 40 }), async (one, pieceBytes) => {
      const content = writeLargeJsonFile(one);
      expect(Buffer.from(content).toString()).toBe(JSON.stringify(one, null, 1));
      expect(JSON.stringify(await parseInPieces(content, pieceBytes))).toBe(JSON.stringify(one));
    }),
    { seed: 3, numRuns: 500 },
  ));

test('read in pieces, a file may have a byte-order mark and CRLF', async () => {
  expect(await parseInPieces(Buffer.from('\uFEFF{\r\n\t"a": ["晚安"]\r\n}\r\n'), 2)).toEqual({ a: ['晚安'] });
});

test('read in pieces, a file that is cut anywhere is never taken for whole', async () => {
  const whole = Buffer.from('{"rec":[{"a":"晚\\"}"},{"b":[1]}],"c":2}');
  for (let length = 1; length < whole.length; length++)
    await expect(parseInPieces(whole.subarray(0, length), 4)).rejects.toThrow('cut short');
});

test.each([
  ['nesting past the limit', Buffer.from('['.repeat(1000)), /deeper than the limit/],
  ['UTF-16', Buffer.from('\uFEFF{"a":1}', 'utf16le'), /not UTF-8/],
  ['other text', Buffer.from('{"a":secret}'), /not valid JSON \(Unexpected token 's'\)\.$/],
])('read in pieces, %s is named', (_, content, cause) => expect(parseInPieces(content, 4)).rejects.toThrow(cause));
