export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The start of a word, also where a JSON or percent escape stands right before it. */
export const WORD_START = '(?:(?<![A-Za-z0-9])|(?<=\\\\[nrtbf]|\\\\u[0-9a-fA-F]{4}|%[0-9A-Fa-f]{2}))';

/** Not the tail of an escape: replacing the `n` of `\n` would break the JSON around it. */
export const NOT_IN_ESCAPE = '(?<!\\\\|\\\\u[0-9a-fA-F]{0,3})';

const LONG_BASE64 = '(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{512,}';

/** `x{n,}` takes stack for each character and overflows on megabytes, while the equal `x{n}x*` takes none. */
const stackSafe = (pattern: string) => pattern.replace(/(\[[^[\]]+\]|\\w)\{(\d+),\}/g, '$1{$2}$1*');

/** A megabyte of base64 spells "AIza" by chance, and masking that would destroy the picture. */
export function replaceOutsideBase64(
  pattern: string,
  replace: (match: string) => string,
  flags = '',
): (text: string) => string {
  const either = new RegExp(stackSafe(`(${LONG_BASE64})|${pattern}`), `g${flags}`);
  return (text) => text.replace(either, (match, base64?: string) => base64 ?? replace(match));
}
