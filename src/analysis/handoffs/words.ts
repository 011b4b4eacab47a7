// A text as its words, so that escapes, quote marks, case and wrapping make no difference to a match.
import { parseJson } from '../../util/json.ts';
import { mix, ROW, scanWords } from './tokenize.ts';

const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', "'": "'", '/': '/' };
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ' };
const ESCAPE =
  /\\+(?:u([\da-fA-F]{4})|([nrt"'/]))?|&(?:amp;)*(?:(amp|lt|gt|quot|apos|nbsp)|#(\d{1,6}|[xX][\da-fA-F]{1,5}));|<br ?\/?>/g;

/** Undoes JSON and HTML escapes, however often they were applied. */
export const unescaped = (text: string): string =>
  text.replace(ESCAPE, (all, unit?: string, letter?: string, name?: string, code?: string) => {
    if (unit) return String.fromCharCode(Number.parseInt(unit, 16));
    if (code) return String.fromCodePoint(Number(`0${code}`));
    return ESCAPED[letter ?? ''] ?? ENTITIES[name ?? ''] ?? (all.startsWith('<') ? '\n' : all);
  });

/** A shingle is the shortest run of words that is looked up: about two words, or four Chinese characters. */
export const SHINGLE_WEIGHT = 8;

export class Words {
  readonly text: string;
  readonly length: number;
  readonly #rows: Int32Array;

  constructor(raw: string) {
    this.text = unescaped(raw);
    this.#rows = scanWords(this.text);
    this.length = this.#rows.length / ROW.size;
  }

  hashAt(position: number): number | undefined {
    return this.#rows[position * ROW.size + ROW.hash];
  }

  #weightBefore(position: number): number {
    return position > 0 ? (this.#rows[(position - 1) * ROW.size + ROW.halvesSoFar] ?? 0) / 2 : 0;
  }

  /** The length of the words from `start` up to `end`, in letters. A Chinese character counts as several. */
  weight(start = 0, end = this.length): number {
    return this.#weightBefore(end) - this.#weightBefore(start);
  }

  startOf(position: number): number {
    return this.#rows[position * ROW.size + ROW.start] ?? this.text.length;
  }

  endOf(position: number): number {
    return this.#rows[position * ROW.size + ROW.end] ?? 0;
  }

  word(position: number): string {
    return this.text.slice(this.startOf(position), this.endOf(position)).toLowerCase();
  }

  /** The spaces and marks before a word. At `length`, those after the last. */
  gap(position: number): string {
    return this.text.slice(this.endOf(position - 1), this.startOf(position));
  }

  /** Where the shingle that starts at a word ends, or 0 where too little is left. A short text is one shingle. */
  shingleEnd(start: number): number {
    for (let end = start + 1; end <= this.length; end++) if (this.weight(start, end) >= SHINGLE_WEIGHT) return end;
    return start === 0 ? this.length : 0;
  }

  hash(start: number, end: number): number {
    let hash = 1;
    for (let at = start; at < end; at++) hash = mix(hash, this.hashAt(at) ?? 0);
    return hash >> 2;
  }
}

/** The JSON that a text is, or holds between a fence or some words. */
export function jsonIn(text: string): unknown {
  for (const [opening, closing] of ['{}', '[]']) {
    const [start, end] = [text.indexOf(opening ?? ''), text.lastIndexOf(closing ?? '')];
    const isInList = opening === '{' && /\[\s*$/.test(text.slice(Math.max(0, start - 40), start));
    const list = isInList ? parseJson(text.slice(text.lastIndexOf('[', start), text.lastIndexOf(']') + 1)) : undefined;
    const value = list ?? (start >= 0 && end > start ? parseJson(text.slice(start, end + 1)) : undefined);
    if (value !== undefined) return value;
  }
  return undefined;
}
