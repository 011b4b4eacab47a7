import type { Finder, MaskedSpan } from './mask.ts';

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** A pattern for any of these texts, the longest first. */
export const anyOf = (texts: string[]): string =>
  `(?:${
    texts
      .toSorted((a, b) => b.length - a.length)
      .map(escapeRegExp)
      .join('|') || '(?!)'
  })`;

const LONG_BASE64 = 512;
const BASE64 = /[\w+/\\-]/;

/** A megabyte of base64 spells "AIza" by chance, and masking that would destroy the picture. */
function isInBase64(text: string, at: number): boolean {
  let [start, end] = [at, at];
  while (at - start < LONG_BASE64 && BASE64.test(text.charAt(start - 1))) start--;
  if (at - start < 16) return false;
  while (end - start < LONG_BASE64 && BASE64.test(text.charAt(end))) end++;
  return end - start >= LONG_BASE64;
}

/** `x{n,}` takes stack for each character and overflows on megabytes, while the equal `x{n}x*` takes none. */
const stackSafe = (pattern: string) => pattern.replace(/(\[[^[\]]+\]|\\w)\{(\d+),\}/g, '$1{$2}$1*');

export interface MatchPosition {
  /** The pattern's other named groups. */
  groups: Record<string, string | undefined>;
  /** A little of the text on each side. */
  before: string;
  after: string;
}

export interface PatternSearch {
  /**
   * The secret is the group named `secret`, or else the whole match. A pattern that begins with fixed text is many
   * times faster.
   */
  pattern: RegExp;
  certain?: boolean;
  /** The replacement for a match, or null if the match is not a secret after all. */
  standIn(secret: string, place: MatchPosition): string | null;
}

const CONTEXT = 32;

export function finder({ pattern, certain = false, standIn }: PatternSearch): Finder {
  const expression = new RegExp(stackSafe(pattern.source), `dg${pattern.flags}`);
  function find(text: string): MaskedSpan[] {
    const spans: MaskedSpan[] = [];
    for (let match = expression.exec(text); match; match = expression.exec(text)) {
      const [start, end] = match.indices?.groups?.secret ?? [match.index, expression.lastIndex];
      const [before, after] = [text.slice(Math.max(0, start - CONTEXT), start), text.slice(end, end + CONTEXT)];
      const replacement = standIn(text.slice(start, end), { groups: match.groups ?? {}, before, after });
      if (replacement !== null && (certain || !isInBase64(text, start)))
        spans.push({ start, end, standIn: replacement });
    }
    return spans;
  }
  return { find, certain };
}
