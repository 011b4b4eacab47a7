import type { Span } from '../../../src/util/search.ts';

const LINE_LENGTH = 50;
const MIN_LINES = 12;

/** Moves the offset back if it would split a surrogate pair. */
const cutAt = (text: string, offset: number): number =>
  offset > 0 && (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset - 1 : offset;

/** How much of a text is shown before "Show more". */
export const previewLength = (text: string, preview: number): number =>
  text
    .slice(0, cutAt(text, preview))
    .split('\n')
    .slice(0, Math.max(MIN_LINES, preview / LINE_LENGTH))
    .join('\n').length;

export const PAGE = 20_000;

/** The range of a page. It extends to the end of any highlight that starts in it. */
export function pageSpan(text: string, page: number, spans: Span[]): Span {
  const edge = (offset: number) =>
    spans.find(([start, end]) => start < offset && offset < end)?.[1] ?? cutAt(text, offset);
  return [edge(page * PAGE), edge((page + 1) * PAGE)];
}
