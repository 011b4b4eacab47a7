import { signal } from '@preact/signals';
import { type ComponentChildren, h } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { findHighlights, type Highlight, useHighlightPatterns, withHighlights } from '../highlights.tsx';
import { LongText } from '../LongText.tsx';
import { SourceToggle, showsSource } from './as-written.tsx';
import { MoreText } from './MoreText.tsx';
import { previewLength } from './paging.ts';
import { endsLine, isFormatted, type MarkdownNode, plainTextOf } from './pieces.ts';

const parser = signal<typeof import('./markdown.ts') | null>(null);
let isAskedFor = false;

/** Loads the Markdown parser on demand. Until it has loaded, or if it fails to, text is shown as source. */
function lazyParser() {
  if (!isAskedFor)
    import('./markdown.ts').then((loaded) => {
      parser.value = loaded;
    }, console.warn);
  isAskedFor = true;
  return parser.value;
}

/** Renders the first `length` characters of the visible text. */
function draw(pieces: MarkdownNode[], marks: Highlight[], length: number): ComponentChildren {
  let offset = 0;
  function one(piece: MarkdownNode): ComponentChildren {
    const start = offset;
    if (start >= length) return null;
    if (typeof piece === 'string') {
      offset += piece.length;
      return [withHighlights(piece.slice(0, length - start), marks, start), offset >= length && '…'];
    }
    const children = piece.children.map(one);
    if (endsLine(piece)) offset++;
    return h(piece.tag, piece.props ?? null, ...children);
  }
  return pieces.map(one);
}

/** `source` is the Markdown to render, if it differs from the recorded `text`. */
export function MarkdownView({ text, source = text, preview }: { text: string; source?: string; preview: number }) {
  const [isWhole, setWhole] = useState(false);
  const [loaded, sought] = [lazyParser(), useHighlightPatterns()];
  const pieces = useMemo(() => loaded?.readMarkdown(source), [loaded, source]);
  const words = useMemo(() => plainTextOf(pieces ?? []).trimEnd(), [pieces]);
  const marks = useMemo(() => findHighlights(words, sought), [words, sought]);
  const hasOtherForm = pieces && (isFormatted(pieces) || source !== text);
  // A phrase that includes Markdown syntax can be highlighted only in the source.
  const losesMark = marks.length === 0 && findHighlights(text, sought).length > 0;
  if (!hasOtherForm || losesMark) return <LongText text={text} prose preview={preview} />;
  const opening = previewLength(words, preview);
  const isCut = !isWhole && words.length > opening && marks.every(({ span }) => span[1] <= opening);
  return (
    <div class="model-text">
      <div class="text-tools">
        <SourceToggle />
      </div>
      {showsSource.value ? (
        <LongText text={text} prose preview={preview} />
      ) : (
        <div class="stack tight">
          <div class="text prose markdown">{draw(pieces, marks, isCut ? opening : Number.POSITIVE_INFINITY)}</div>
          {isCut && <MoreText length={text.length} onClick={() => setWhole(true)} />}
        </div>
      )}
    </div>
  );
}
