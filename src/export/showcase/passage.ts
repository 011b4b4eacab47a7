// Finds a quoted passage in what was recorded. It was selected on a screen, so only its letters and digits are sure.
import { isObject, parseJson } from '../../core/json.ts';

export interface Passage {
  text: string;
  start: number;
  end: number;
}

const WORDS = /[\p{L}\p{N}]+/gu;
const lettersOf = (text: string): string => text.match(WORDS)?.join('') ?? '';

/** The strings inside a text of JSON come before it, since they are what a reader saw. */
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

/** The first text anywhere inside `source` that holds the quote. */
export function passageIn(source: unknown, quote: string): Passage | null {
  const letters = lettersOf(quote);
  for (const text of textsIn(source)) {
    const exact = text.indexOf(quote);
    if (exact >= 0) return { text, start: exact, end: exact + quote.length };
    const first = letters ? lettersOf(text).indexOf(letters) : -1;
    if (first >= 0)
      return { text, start: placeOfLetter(text, first), end: placeOfLetter(text, first + letters.length - 1) + 1 };
  }
  return null;
}

/** On each side of a passage. It is little enough that a phone shows the passage under its note. */
const CONTEXT_LENGTH = 80;

/** The passage with the rest of its lines and a line on each side, as far as they fit. */
export function inContext({ text, start, end }: Passage): string {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  const head = /(?:.+\n+)?.*$/.exec(before.slice(-CONTEXT_LENGTH))?.[0].replace(/^\p{Surrogate}/u, '') ?? '';
  const tail = /^.*(?:\n+.+)?/.exec(after.slice(0, CONTEXT_LENGTH))?.[0].replace(/\p{Surrogate}$/u, '') ?? '';
  const [left, rest] = [before.slice(0, before.length - head.length), after.slice(tail.length)];
  // Half a line would read as Markdown of its own, so it is dropped where a whole one follows.
  const opening = /[^\n]$/.test(left) ? head.replace(/^(?:.*\n+)?/, (half) => (half ? '' : '…')) : head;
  const closing = /^[^\n]/.test(rest) ? tail.replace(/(?:\n+.*)?$/, (half) => (half ? '' : '…')) : tail;
  return opening + text.slice(start, end) + closing;
}
