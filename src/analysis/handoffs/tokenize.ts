// Cuts a text into words. Every request and reply comes through here, so no string or object is made for a word.

/** Scripts without spaces are read a character at a time. */
const IS_UNSPACED = /[\u0e00-\u0e7f\u3041-\u30fa\u3400-\u9fff\uf900-\ufaff]/;
const IS_LETTER = /[\p{L}\p{N}\p{M}]/u;
const MAX_LETTERS = 200;

/** A Chinese, Japanese or Korean character says about as much as this many letters. */
const DENSE_WEIGHT = 2.5;
const FIRST_DENSE = 0x3041;

const [GAP, LETTER, ALONE] = [1, 2, 3];
const kinds = new Uint8Array(0x110000);

function kindOf(code: number): number {
  if (!kinds[code]) {
    const character = String.fromCodePoint(code);
    kinds[code] = IS_UNSPACED.test(character) ? ALONE : IS_LETTER.test(character) ? LETTER : GAP;
  }
  return kinds[code] ?? GAP;
}

export const mix = (hash: number, value: number): number => Math.imul(hash ^ value ^ (hash >>> 15), 0x9e3779b1);

/** Hashes a word as if it were in lower case. */
function hashOf(text: string, start: number, end: number): number {
  let hash = 1;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code > 0x7f && kindOf(code) !== ALONE) return hashOfAnyScript(text.slice(start, end).toLowerCase());
    hash = mix(hash, code >= 0x41 && code <= 0x5a ? code + 0x20 : code);
  }
  return hash >> 2;
}

function hashOfAnyScript(lower: string): number {
  let hash = 1;
  for (let at = 0; at < lower.length; at++) hash = mix(hash, lower.charCodeAt(at));
  return hash >> 2;
}

function endOfLetters(text: string, start: number): number {
  let end = start;
  for (let letters = 0; letters < MAX_LETTERS && end < text.length; letters++) {
    const code = text.codePointAt(end) ?? 0;
    if (kindOf(code) !== LETTER) break;
    end += code > 0xffff ? 2 : 1;
  }
  return end;
}

/** The columns of a word's row. `halvesSoFar` is the weight of all words up to its end, doubled so that it is an integer. */
export const ROW = { start: 0, end: 1, hash: 2, halvesSoFar: 3, size: 4 } as const;

const scratch = new Int32Array(ROW.size * 16_384);

/** A row for each word. */
export function scanWords(text: string): Int32Array {
  const rows = text.length * ROW.size <= scratch.length ? scratch : new Int32Array(text.length * ROW.size);
  let [row, halves] = [0, 0];
  for (let start = 0; start < text.length; ) {
    const code = text.codePointAt(start) ?? 0;
    const kind = kindOf(code);
    const end = kind === LETTER ? endOfLetters(text, start) : start + (code > 0xffff ? 2 : 1);
    if (kind !== GAP) {
      halves += 2 * (end - start) * (code >= FIRST_DENSE ? DENSE_WEIGHT : 1);
      rows[row + ROW.start] = start;
      rows[row + ROW.end] = end;
      rows[row + ROW.hash] = hashOf(text, start, end);
      rows[row + ROW.halvesSoFar] = halves;
      row += ROW.size;
    }
    start = end;
  }
  return rows.slice(0, row);
}
