import { explain } from '../util/text.ts';

/** A recording's text must not reach the terminal as control sequences. */
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;
/** The markers that CI runners read as commands: `::` after any indent, and `##[` or `##vso[` anywhere. */
const CI_COMMAND = /^\s*:(?=:)|##(?=(?:vso)?\[)/g;

/** Recorded text can be anywhere in a line, so no line may hold a line break. */
export const oneLine = (text: string): string =>
  text.replace(/\r?\n/g, ' ').replace(UNPRINTABLE, '\uFFFD').replace(CI_COMMAND, '$& ');

const jsonEscape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export const print = (...lines: string[]): void => console.log(lines.map(oneLine).join('\n'));

export const warn = (...lines: string[]): void => console.error(lines.map(oneLine).join('\n'));

/** An error whose line breaks are ours and are kept. Any other error is printed on one line. */
export class MultilineError extends Error {
  readonly lines: string[];

  constructor(lines: string[]) {
    super(lines.join('\n'));
    this.lines = lines;
  }
}

export function warnOfError(error: unknown): void {
  const [first, ...rest] = error instanceof MultilineError ? error.lines : [explain(error).en];
  warn(`Error: ${first}`, ...rest);
}

export const printJson = (value: unknown): void =>
  console.log(
    JSON.stringify(value, null, 2)
      .replace(UNPRINTABLE, jsonEscape)
      .replace(/#(?=#(?:vso)?\[)/g, jsonEscape),
  );

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;

/** A file's name as it can be pasted into a shell. */
export const shellWord = (word: string): string =>
  /^[\w./:\\-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
