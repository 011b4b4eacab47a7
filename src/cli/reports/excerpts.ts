import type { Excerpt } from '../../model/run.ts';

/** Prints each text in full on one marked line, so that it cannot be mistaken for our own output. */
export function printExcerpts(excerpts: Excerpt[], tell: (line: string) => void): void {
  for (const { title, lines } of excerpts) {
    tell(title.en);
    for (const line of lines) tell(`  | ${line.replace(/\s+/g, ' ')}`);
  }
}
