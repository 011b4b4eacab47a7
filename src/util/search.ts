/** A searchable text of a run, with the call in which it first appears. */
export interface Passage {
  call: number | null;
  /** Set where the text is a note: that note's id. */
  note?: string;
  text: string;
}

export interface Hit {
  call: number | null;
  note?: string;
  before: string;
  match: string;
  after: string;
}

const CONTEXT = 40;

export type Span = [start: number, end: number];

const OTHER_WIDTHS = /[\u3000\uff01-\uffee]/g;
const usualWidth = (text: string): string => text.replace(OTHER_WIDTHS, (one) => one.normalize('NFKC'));

const otherWidthOf = new Map([[' ', '\u3000']]);
for (let code = 0xff01; code <= 0xffee; code++) {
  const other = String.fromCharCode(code);
  otherWidthOf.set(usualWidth(other), other);
}

const escaped = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;
const eitherWidth = (character: string): string =>
  `[${[character, ...(otherWidthOf.get(character) ?? '')].map(escaped).join('')}]`;

/** A letter with an accent or a voicing mark can also be written as two characters. */
function anyForm(character: string): string {
  const parts = [...character.normalize('NFD')];
  return parts.length > 1 ? `(?:${escaped(character)}|${parts.map(eitherWidth).join('')})` : eitherWidth(character);
}

/**
 * A pattern for a phrase in either case and width. The searched text is not normalised, so match positions stay
 * correct. `between` is a pattern of what may stand between two characters.
 */
export const patternOf = (phrase: string, between = ''): RegExp =>
  new RegExp(
    [...usualWidth(phrase).replace(/.\p{M}+/gu, (one) => one.normalize('NFC'))].map(anyForm).join(between) || '(?!)',
    'giu',
  );

export function spansIn(text: string, pattern: RegExp, limit = Number.POSITIVE_INFINITY): Span[] {
  const spans: Span[] = [];
  for (const found of text.matchAll(pattern))
    if (spans.push([found.index, found.index + found[0].length]) >= limit) break;
  return spans;
}

/** By substring, because Chinese has no spaces to split words at. */
export function findIn(passages: Passage[], query: string, context = CONTEXT): Hit | null {
  const pattern = patternOf(query);
  for (const { text, ...place } of passages) {
    const [found] = spansIn(text, pattern, 1);
    if (!found) continue;
    const [start, end] = found;
    const whole = (part: string) => part.replace(/\p{Surrogate}/gu, '');
    return {
      ...place,
      before: whole(text.slice(Math.max(0, start - context), start)),
      match: text.slice(start, end),
      after: whole(text.slice(end, end + context)),
    };
  }
  return null;
}
