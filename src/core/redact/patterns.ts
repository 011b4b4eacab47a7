export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The start of a word, also where a JSON or percent escape stands right before it. */
export const WORD_START = '(?:(?<![A-Za-z0-9])|(?<=\\\\[nrtbf]|\\\\u[0-9a-fA-F]{4}|%[0-9A-Fa-f]{2}))';

/** Not the tail of an escape: replacing the `n` of `\n` would break the JSON around it. */
export const NOT_IN_ESCAPE = '(?!(?<=\\\\)[nrtbfu])(?<!\\\\u[0-9a-fA-F]{0,3})';

const LONG_BASE64 = 512;

/** A megabyte of base64 spells "AIza" by chance, and masking that would destroy the picture. */
function isInBase64(text: string, at: number): boolean {
  const before =
    text
      .slice(Math.max(0, at - LONG_BASE64), at)
      .split(/[^A-Za-z0-9+/]/)
      .at(-1) ?? '';
  const after = /^[A-Za-z0-9+/]*/.exec(text.slice(at, at + LONG_BASE64))?.[0] ?? '';
  return before !== '' && after !== '' && before.length + after.length >= LONG_BASE64;
}

/** `x{n,}` takes stack for each character and overflows on megabytes, while the equal `x{n}x*` takes none. */
const stackSafe = (pattern: string) => pattern.replace(/(\[[^[\]]+\]|\\w)\{(\d+),\}/g, '$1{$2}$1*');

export interface Replacement {
  /** Something that every match contains. Looking for it first is many times faster than trying the pattern. */
  clue: RegExp;
  /** With no capturing group. */
  pattern: string;
  flags?: string;
  replace(match: string): string;
}

export function replacer({ clue, pattern, flags = '', replace }: Replacement): (text: string) => string {
  const expression = new RegExp(stackSafe(pattern), `g${flags}`);
  return (text) =>
    clue.test(text)
      ? text.replace(expression, (match, at: number) => (isInBase64(text, at) ? match : replace(match)))
      : text;
}
