/** A recording's text must not reach the terminal as control sequences. */
const printable = (text: string) => text.replace(/(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, '\uFFFD');

export const print = (...lines: string[]): void => console.log(printable(lines.join('\n')));

export const warn = (line: string): void => console.error(printable(line));

export const printJson = (value: unknown): void => console.log(JSON.stringify(value, null, 2));

export const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
