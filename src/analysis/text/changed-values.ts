// Compares a text or a JSON value with the copy that another call received.

import { groupBy } from '../../util/group-by.ts';
import { asDisplay, isObject } from '../../util/json.ts';

export interface ValueChange {
  /** The field's path in JSON. It is empty for a change in a text. */
  path: string;
  before: string;
  /** Null where the value is missing. */
  after: string | null;
}

const normalize = (value: unknown) => asDisplay(value).trim().replace(/\s+/g, ' ').toLowerCase();

function leavesOf(value: unknown, path = '', leaves = new Map<string, unknown>()): Map<string, unknown> {
  if (Array.isArray(value)) for (const [at, item] of value.entries()) leavesOf(item, `${path}[${at}]`, leaves);
  else if (isObject(value))
    for (const [key, item] of Object.entries(value)) leavesOf(item, path ? `${path}.${key}` : key, leaves);
  else if (value !== null && value !== '') leaves.set(path, value);
  return leaves;
}

/** How a copy differs from a JSON value. Null where it shares under half the values, and so is no copy. */
export function jsonChanges(original: unknown, copy: unknown): ValueChange[] | null {
  const [written, received] = [leavesOf(original), leavesOf(copy)];
  // A list may have been sorted or filtered, so a value counts as kept at any position in it.
  const keyOf = (path: string, value: unknown) => `${path.replace(/\[\d+\]/g, '[]')} ${normalize(value)}`;
  const keysOf = (leaves: Map<string, unknown>) => new Set([...leaves].map((leaf) => keyOf(...leaf)));
  const [writtenKeys, receivedKeys] = [keysOf(written), keysOf(received)];
  const changes = [...written].flatMap(([path, value]) => {
    if (receivedKeys.has(keyOf(path, value))) return [];
    const other = received.get(path);
    const isReplaced = other !== undefined && (written.size === received.size || !writtenKeys.has(keyOf(path, other)));
    return { path, before: asDisplay(value), after: isReplaced ? asDisplay(other) : null };
  });
  return written.size > 0 && 2 * changes.length <= written.size ? changes : null;
}

/** A number, a run of capitalised words, another word, or one Chinese character. */
const TOKEN = /\d+(?:[.,:]\d+)*|\p{Lu}[\p{Ll}\p{Lu}]*(?: \p{Lu}\p{Ll}+)*|\p{Script=Han}|[^\P{L}\p{Script=Han}]+/gu;
const SENTENCE_START = /(?:^|[.!?:\n])[\s"'“*#>-]*$/;
const CONTEXT_TOKENS = 3;
const MAX_REPLACEMENT_TOKENS = 2;

function tokenize(text: string) {
  const tokens = [...text.matchAll(TOKEN)].map(({ 0: token, index }) => ({ token, index }));
  const keys = tokens.map(({ token }) => token.toLowerCase().replace(/,(?=\d{3})/g, ''));
  const phrase = (start: number, end: number) => keys.slice(Math.max(0, start), end).join(' ');
  return { tokens, phrase };
}

/** A capital that only opens a sentence is no name, and the number of an item in a list is no value. */
function isNameOrNumber(text: string, token: string, index: number): boolean {
  const lead = text.slice(Math.max(0, index - 8), index);
  if (/^\d/.test(token)) return !(/(?:^|\n)\s*$/.test(lead) && /[.)]/.test(text[index + token.length] ?? ''));
  return /^\p{Lu}./u.test(token) && !SENTENCE_START.test(lead);
}

/** Each phrase of `CONTEXT_TOKENS` tokens, with the positions where it starts. */
function phrasesOf({ tokens, phrase }: ReturnType<typeof tokenize>) {
  return groupBy(tokens.keys(), (at) => phrase(at, at + CONTEXT_TOKENS));
}

/** The numbers and names of a text whose surrounding words are in `message`, with something else between them. */
export function textChanges(text: string, message: string): ValueChange[] {
  const [written, received] = [tokenize(text), tokenize(message)];
  const [ownPhrases, phrases] = [phrasesOf(written), phrasesOf(received)];
  // Words that occur twice are a repeated pattern, and cannot locate anything.
  const placeOf = (start: number) => {
    const context = written.phrase(start, start + CONTEXT_TOKENS);
    const isWhole = start >= 0 && start + CONTEXT_TOKENS <= written.tokens.length;
    const isUnique = ownPhrases.get(context)?.length === 1 && phrases.get(context)?.length === 1;
    return isWhole && isUnique ? phrases.get(context)?.[0] : undefined;
  };
  return written.tokens.flatMap(({ token, index }, at) => {
    if (!isNameOrNumber(text, token, index)) return [];
    const [left, right] = [placeOf(at - CONTEXT_TOKENS), placeOf(at + 1)];
    const [lead, tail] = [written.phrase(at - CONTEXT_TOKENS, at), written.phrase(at + 1, at + 1 + CONTEXT_TOKENS)];
    const [leadSize, tailSize] = [
      Math.min(at, CONTEXT_TOKENS),
      Math.min(written.tokens.length - at - 1, CONTEXT_TOKENS),
    ];
    // At either end of the text only one side has words, so there a value must be replaced by one of its own kind.
    const sizes = leadSize > 0 && tailSize > 0 ? [1, 0, MAX_REPLACEMENT_TOKENS] : [1];
    for (const size of sizes) {
      const start = left !== undefined ? left + CONTEXT_TOKENS : (right ?? Number.NaN) - size;
      const end = start + size;
      if (received.phrase(start - leadSize, start) !== lead || received.phrase(end, end + tailSize) !== tail) continue;
      if (!(start >= 0) || received.phrase(start, end) === written.phrase(at, at + 1)) return [];
      const after = received.tokens
        .slice(start, end)
        .map((other) => other.token)
        .join(' ');
      const isSameKind = /^\d/.test(token) ? /^\d/.test(after) : /^\p{Lu}/u.test(after) && lead !== '';
      // A text that was cut in the middle of the value is for `handoff-cut`.
      if (sizes.length === 1 && (!isSameKind || (token.startsWith(after) && !/^\d/.test(token)))) return [];
      return { path: '', before: token, after: after || null };
    }
    return [];
  });
}
