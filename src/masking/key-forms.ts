// Finds a known key in its other forms: encoded in base64, or incomplete, as while it is being typed.
import { bytesOf, toBase64 } from '../util/bytes.ts';
import { unique } from '../util/json.ts';
import { countBelow } from './escapes.ts';
import { isDistinctive, looksRandom } from './key-heuristics.ts';
import type { Finder, MaskedSpan } from './mask.ts';
import { anyOf } from './patterns.ts';

/** A match shorter than this, in base64 or as the start of a key, could occur by chance. */
const SHORTEST = 8;
/** Keys are looked up by this much of their start, which keeps the pattern small however long they are. */
const HEAD = 16;
/** The start of a key is hidden once it shows this many characters after a prefix such as `sk-proj-`. */
const SECRET_PART = 4;

/**
 * The key's base64 at each of the three byte alignments, in both alphabets, without the edges that depend on nearby
 * bytes.
 */
function base64Forms(key: string): string[] {
  if (key.length < SHORTEST || !isDistinctive(key)) return [];
  const forms = [0, 1, 2].map((lead) => {
    const bytes = bytesOf(' '.repeat(lead) + key);
    return toBase64(bytes).slice(Math.ceil((lead * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
  return unique([...forms, ...forms.map((form) => form.replaceAll('+', '-').replaceAll('/', '_'))]);
}

/** The shortest start of the key that reveals part of the secret. It is null for a key made of plain words. */
function tellingStart(key: string): string | null {
  const secret = [...key.matchAll(/[a-z0-9]+/gi)].find(({ 0: chunk }) => looksRandom(chunk));
  if (!secret) return null;
  for (let length = Math.max(SHORTEST, secret.index + SECRET_PART); length < key.length; length++)
    if (isDistinctive(key.slice(0, length))) return key.slice(0, length);
  return null;
}

/** Finds each of `heads` in a text, and asks `lengthAt` how many characters from there are secret. */
function search(heads: string[], standIn: string, lengthAt: (text: string, at: number) => number): Finder['find'] {
  const pattern = new RegExp(anyOf(unique(heads)), 'g');
  return (text) =>
    [...text.matchAll(pattern)]
      .map(({ index }): MaskedSpan => ({ start: index, end: index + lengthAt(text, index), standIn }))
      .filter(({ start, end }) => end > start);
}

/** Tools such as `base64` break their lines at 64 or 76 characters. */
const WRAPPED = /\r?\n(?<=[\w+/-]{60}\r?\n)/g;

function acrossLines(find: Finder['find']): Finder['find'] {
  return (text) => {
    const breaks: number[] = [];
    const removed = [0];
    const joined = text.replace(WRAPPED, (lineBreak, at: number) => {
      const before = removed.at(-1) ?? 0;
      breaks.push(at - before);
      removed.push(before + lineBreak.length);
      return '';
    });
    const written = (at: number) => at + (removed[countBelow(breaks, at + 1)] ?? 0);
    return find(joined).map((span) => ({ ...span, start: written(span.start), end: written(span.end - 1) + 1 }));
  };
}

function sharedLength(key: string, text: string, at: number): number {
  let length = 0;
  while (length < key.length && key[length] === text[at + length]) length++;
  return length;
}

export function otherFormsOf(keys: string[], standIn: string): Finder[] {
  const forms = keys.flatMap(base64Forms);
  const formLength = (text: string, at: number) =>
    Math.max(0, ...forms.filter((form) => text.startsWith(form, at)).map(({ length }) => length));
  const starts = keys.flatMap((key) => tellingStart(key) ?? []);
  function typedLength(text: string, at: number): number {
    const length = Math.max(...keys.map((key) => sharedLength(key, text, at)));
    // If the word continues differently, it is another id that only begins like the key.
    return /[a-z0-9]/i.test(text.charAt(at + length)) ? 0 : length;
  }
  const heads = forms.map((form) => form.slice(0, HEAD));
  const finds = [
    ...(heads.length > 0 ? [acrossLines(search(heads, standIn, formLength))] : []),
    ...(starts.length > 0 ? [search(starts, standIn, typedLength)] : []),
  ];
  return finds.map((find) => ({ find, certain: true }));
}

const longestWord = (text: string) => text.split(/[^a-z0-9]/i).reduce((a, b) => (b.length > a.length ? b : a));

/**
 * A quick test of whether masking these keys could change a text, or the bytes of a file. It looks for letters and digits,
 * which no escaping changes, and so can miss only a key that a stream has cut into pieces.
 */
export function mayHoldKeys(keys: string[]): (text: { includes(part: string): boolean }) => boolean {
  const words = keys.flatMap((key) => [key, tellingStart(key) ?? key, ...base64Forms(key)]).map(longestWord);
  const parts = unique(words.flatMap((word) => [word.slice(0, SHORTEST), word.slice(-SHORTEST)]));
  return (text) => parts.some((part) => text.includes(part));
}
