// Highlights in recorded text. A fold that holds a highlight opens by itself, and the first highlight is scrolled into
// view.
import { signal } from '@preact/signals';
import { type ComponentChildren, createContext, type RenderableProps } from 'preact';
import { useContext, useEffect, useMemo } from 'preact/hooks';
import { parseJson } from '../../src/util/json.ts';
import { patternOf, type Span, spansIn } from '../../src/util/search.ts';
import { route } from './router.ts';

export interface Highlight {
  span: Span;
  /**
   * A `found` highlight is scrolled to, and a `noted` one is only shown. `match` and `current` come from a search
   * within one text.
   */
  kind: 'found' | 'noted' | 'match' | 'current';
}

export interface HighlightPattern {
  pattern: RegExp;
  kind: Highlight['kind'];
}

const MAX_MARKS = 500;
const MAX_PHRASE = 1000;
/** Whitespace and Markdown characters, which can differ between the recorded text and the text selected on screen. */
const LAYOUT = '[\\s*_`#>|•+\\\\-]';

const PassagesContext = createContext<HighlightPattern[]>([]);

/**
 * Highlights these passages in every text inside, whether rendered or shown as source. With `reveal`, it scrolls to the
 * first.
 */
export function HighlightPassages({
  passages,
  reveal = false,
  children,
}: RenderableProps<{ passages: string[]; reveal?: boolean }>) {
  const outer = useContext(PassagesContext);
  const all = useMemo(
    () => [
      ...outer,
      ...passages.map(
        (passage): HighlightPattern => ({
          pattern: patternOf(
            [...passage.replace(new RegExp(LAYOUT, 'g'), '')].slice(0, MAX_PHRASE).join(''),
            `${LAYOUT}*`,
          ),
          kind: reveal ? 'found' : 'noted',
        }),
      ),
    ],
    [outer, reveal, passages.join('\0')],
  );
  return <PassagesContext.Provider value={all}>{children}</PassagesContext.Provider>;
}

/** The phrase of the search hit that was opened. */
export const searchPhrase = (): string => (route.value.query.get('find') ?? '').slice(0, MAX_PHRASE);

/** The address of a view with a phrase marked in it. */
export const withFind = (address: string, phrase: string): string =>
  phrase ? `${address}${address.includes('?') ? '&' : '?'}${new URLSearchParams({ find: phrase })}` : address;

export function useHighlightPatterns(): HighlightPattern[] {
  const [passages, phrase] = [useContext(PassagesContext), searchPhrase()];
  return useMemo(
    () => (phrase ? [{ pattern: patternOf(phrase), kind: 'found' }, ...passages] : passages),
    [passages, phrase],
  );
}

export const findHighlights = (text: string, sought: HighlightPattern[]): Highlight[] =>
  sought
    .flatMap(({ pattern, kind }) => spansIn(text, pattern, MAX_MARKS).map((span) => ({ span, kind })))
    .sort((a, b) => a.span[0] - b.span[0]);

/** The highlight that a long text should show first. */
export const primaryHighlight = (marks: Highlight[]): Highlight | undefined =>
  marks.find(({ kind }) => kind === 'found' || kind === 'current') ?? marks[0];

const unescaped = (text: string): string =>
  text.replace(/\\(?:u[\da-f]{4}|.)/gi, (sequence) => String(parseJson(`"${sequence}"`) ?? sequence));

/** Whether any of these texts has a highlight. JSON is also searched with its escapes decoded. */
export function useHasHighlight(texts: (string | null | undefined)[]): boolean {
  const sought = useHighlightPatterns();
  return useMemo(() => {
    if (sought.length === 0) return false;
    const text = texts.join('\n');
    return [text, unescaped(text)].some((form) => sought.some(({ pattern }) => form.search(pattern) >= 0));
  }, [sought, ...texts]);
}

/** How many `found` marks are drawn. */
export const foundCount = signal(0);

let revealedAt = '';
addEventListener('hashchange', () => {
  revealedAt = '';
});

/** Scrolls to the first highlight once per address, so that opening a fold later does not move the page. */
function revealFirst(): void {
  if (revealedAt === location.hash) return;
  revealedAt = location.hash;
  // Wait a frame, until the router has scrolled the page to the top.
  requestAnimationFrame(() => document.querySelector('mark.found')?.scrollIntoView({ block: 'center' }));
}

function Found({ children }: RenderableProps<object>) {
  useEffect(() => {
    foundCount.value = foundCount.peek() + 1;
    revealFirst();
    return () => {
      foundCount.value = foundCount.peek() - 1;
      if (foundCount.peek() === 0) revealedAt = '';
    };
  }, []);
  return <mark class="found">{children}</mark>;
}

/** Renders `part`, which starts at `offset` in the full text, with the highlights that fall inside it. */
export function withHighlights(part: string, marks: Highlight[], offset = 0): ComponentChildren {
  const pieces: ComponentChildren[] = [];
  let done = 0;
  for (const { span, kind } of marks) {
    const [start, end] = [Math.max(done, span[0] - offset), Math.min(part.length, span[1] - offset)];
    if (start >= end) continue;
    const words = part.slice(start, end);
    pieces.push(part.slice(done, start), kind === 'found' ? <Found>{words}</Found> : <mark class={kind}>{words}</mark>);
    done = end;
  }
  return done === 0 ? part : [...pieces, part.slice(done)];
}

/** A short text that is shown whole. */
export const HighlightedText = ({ text }: { text: string }) => (
  <>{withHighlights(text, findHighlights(text, useHighlightPatterns()))}</>
);
