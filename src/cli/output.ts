/** A recording's text must not reach the terminal as control sequences. */
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

const printable = (text: string) => text.replace(UNPRINTABLE, '\uFFFD');

const jsonEscape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export const print = (...lines: string[]): void => console.log(printable(lines.join('\n')));

export const warn = (line: string): void => console.error(printable(line));

export const printJson = (value: unknown): void =>
  console.log(JSON.stringify(value, null, 2).replace(UNPRINTABLE, jsonEscape));

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
