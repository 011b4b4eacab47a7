// Finds a quoted passage in a recording. It was selected in rendered text, so only its letters and digits are compared.

import type { Call } from '../../model/call.ts';
import type { PassagePlace } from '../../model/notes.ts';
import { isObject, parseJson } from '../../util/json.ts';

export interface Passage {
  text: string;
  start: number;
  end: number;
}

const WORDS = /[\p{L}\p{N}]+/gu;
const lettersOf = (text: string): string => text.match(WORDS)?.join('') ?? '';

/** Yields the strings inside a JSON text before the text itself, since they are what the reader saw. */
function* textsIn(value: unknown): Generator<string> {
  if (typeof value === 'string') {
    if (/^\s*[[{]/.test(value)) yield* textsIn(parseJson(value));
    yield value;
  } else if (Array.isArray(value) || (isObject(value) && !ArrayBuffer.isView(value)))
    for (const inner of Object.values(value)) yield* textsIn(inner);
}

function placeOfLetter(text: string, wanted: number): number {
  let passed = 0;
  for (const { 0: word, index } of text.matchAll(WORDS)) {
    if (wanted < passed + word.length) return index + wanted - passed;
    passed += word.length;
  }
  return text.length;
}

/** The part of a call in which a note's quote is searched for. */
export function sourceOf({ request, reply, exchange }: Call, side: PassagePlace['side']): unknown {
  if (!side) return [reply, request, exchange];
  return side === 'reply' ? [reply, exchange.res] : [request, exchange.req];
}

/** Each place that has these letters, with its position among the letters of its text. */
function* occurrencesIn(source: unknown, letters: string): Generator<{ text: string; all: string; at: number }> {
  if (!letters) return;
  for (const text of new Set(textsIn(source))) {
    const all = lettersOf(text);
    for (let at = all.indexOf(letters); at >= 0; at = all.indexOf(letters, at + 1)) yield { text, all, at };
  }
}

/** Works out which occurrence of a quote was selected: the one whose surrounding letters match best. */
export function occurrenceAmong(source: unknown, quote: string, around: { before: string; after: string }): number {
  const [letters, before, after] = [lettersOf(quote), lettersOf(around.before), lettersOf(around.after)];
  let best = { nth: 0, shared: -1 };
  for (const [nth, { all, at }] of [...occurrencesIn(source, letters)].entries()) {
    let [left, right] = [0, 0];
    while (left < before.length && all[at - 1 - left] === before.at(-1 - left)) left++;
    while (right < after.length && all[at + letters.length + right] === after[right]) right++;
    if (left + right > best.shared) best = { nth, shared: left + right };
  }
  return best.nth;
}

/** Finds the `nth` occurrence of the quote inside `source`, or else the first text that holds it. */
export function passageIn(source: unknown, quote: string, nth?: number): Passage | null {
  const letters = lettersOf(quote);
  const chosen = nth === undefined ? undefined : [...occurrencesIn(source, letters)][nth];
  if (chosen) {
    const { text, at } = chosen;
    const start = placeOfLetter(text, at);
    const exact = start - placeOfLetter(quote, 0);
    if (exact >= 0 && text.startsWith(quote, exact)) return { text, start: exact, end: exact + quote.length };
    return { text, start, end: placeOfLetter(text, at + letters.length - 1) + 1 };
  }
  for (const text of textsIn(source)) {
    const exact = text.indexOf(quote);
    if (exact >= 0) return { text, start: exact, end: exact + quote.length };
    const first = letters ? lettersOf(text).indexOf(letters) : -1;
    if (first >= 0)
      return { text, start: placeOfLetter(text, first), end: placeOfLetter(text, first + letters.length - 1) + 1 };
  }
  return null;
}

/**
 * The characters shown on each side of a passage. They are few enough for a phone to show the passage under its note.
 */
const CONTEXT_LENGTH = 80;

/** The passage with the rest of its lines and a line on each side, as far as they fit. */
export function inContext({ text, start, end }: Passage): string {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  const head = /(?:.+\n+)?.*$/.exec(before.slice(-CONTEXT_LENGTH))?.[0].replace(/^\p{Surrogate}/u, '') ?? '';
  const tail = /^.*(?:\n+.+)?/.exec(after.slice(0, CONTEXT_LENGTH))?.[0].replace(/\p{Surrogate}$/u, '') ?? '';
  const [left, rest] = [before.slice(0, before.length - head.length), after.slice(tail.length)];
  // Half a line could be misread as Markdown, so it is dropped if a whole line follows.
  const opening = /[^\n]$/.test(left) ? head.replace(/^(?:.*\n+)?/, (half) => (half ? '' : '…')) : head;
  const closing = /^[^\n]/.test(rest) ? tail.replace(/(?:\n+.*)?$/, (half) => (half ? '' : '…')) : tail;
  return opening + text.slice(start, end) + closing;
}
