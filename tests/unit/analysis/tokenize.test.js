import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HashTable } from '../../../src/analysis/handoffs/hash-table.ts';
import { ROW, scanWords } from '../../../src/analysis/handoffs/tokenize.ts';
import { UndoLog } from '../../../src/util/undo-log.ts';

const SEEDED = { seed: 1, numRuns: 200 };
const UNSPACED = '\\u0e00-\\u0e7f\\u3041-\\u30fa\\u3400-\\u9fff\\uf900-\\ufaff';
const WORD = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}]){1,200}`, 'gu');

const column = (text, name) => [...scanWords(text)].filter((_, at) => at % ROW.size === ROW[name]);

test('words are runs of up to 200 letters, or single characters of a script without spaces', () => {
  const units = fc.constantFrom(...'aZ9 ,\nÉé字かก한𠀀😀İ', '\u0301', '\ud800', 'x'.repeat(150));
  fc.assert(
    fc.property(fc.string({ unit: units, maxLength: 60, size: 'max' }), (text) => {
      const words = [...text.matchAll(WORD)];
      expect(column(text, 'start')).toEqual(words.map(({ index }) => index));
      expect(column(text, 'end')).toEqual(words.map((word) => word.index + word[0].length));
    }),
    SEEDED,
  );
});

test('a word has one hash in any case, and other words have others', () => {
  const hashes = column('Lisbon LISBON École éCOLE Привет привет 字 字', 'hash');
  expect(hashes.map((hash) => hashes.indexOf(hash))).toEqual([0, 0, 2, 2, 4, 4, 6, 6]);
});

test('a dense character weighs two and a half letters', () => {
  expect(column('tea, 茶 한국', 'halvesSoFar')).toEqual([6, 11, 21]);
});

test('a scan is left alone by the next, and may be of any length', () => {
  const first = scanWords('one two');
  expect(scanWords('a '.repeat(20_000))).toHaveLength(20_000 * ROW.size);
  scanWords('another text');
  expect([first[ROW.end], first[ROW.size + ROW.end]]).toEqual([3, 7]);
});

test('the hash table holds what a Map would, as it grows and after changes are taken back', () => {
  const hashes = fc.oneof(fc.integer(), fc.integer({ min: -50, max: 50 }));
  const entries = fc.array(fc.tuple(hashes, fc.integer().filter(Boolean)), { minLength: 2000, maxLength: 4000 });
  fc.assert(
    fc.property(entries, entries, fc.array(hashes), (pairs, undone, others) => {
      const [log, map] = [new UndoLog(), new Map(pairs)];
      const table = new HashTable(log);
      const asked = [...map.keys(), ...undone.map(([hash]) => hash), ...others];
      const expectAsMap = () =>
        expect(asked.map((hash) => table.get(hash))).toEqual(asked.map((hash) => map.get(hash) ?? 0));
      for (const [hash, value] of pairs) table.set(hash, value);
      expectAsMap();
      const undo = log.checkpoint();
      for (const [hash, value] of undone) table.set(hash, value);
      undo();
      expectAsMap();
    }),
    { ...SEEDED, numRuns: 10 },
  );
});
