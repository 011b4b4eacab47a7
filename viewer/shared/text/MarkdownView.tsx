import { signal } from '@preact/signals';
import { type ComponentChildren, h } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { type Mark, marksIn, useSought, withMarks } from '../highlights.tsx';
import { LongText } from '../LongText.tsx';
import { AsWrittenSwitch, asWritten } from './as-written.tsx';
import { MoreText } from './MoreText.tsx';
import { openingLength } from './paging.ts';
import { endsLine, isFormatted, type Piece, wordsOf } from './pieces.ts';

const parser = signal<typeof import('./markdown.ts') | null>(null);
let isAskedFor = false;

/** Loads the Markdown parser on demand. Until it has loaded, or if it fails to, text is shown as source. */
function lateParser() {
  if (!isAskedFor)
    import('./markdown.ts').then((loaded) => {
      parser.value = loaded;
    }, console.warn);
  isAskedFor = true;
  return parser.value;
}

/** Renders the first `length` characters of the visible text. */
function draw(pieces: Piece[], marks: Mark[], length: number): ComponentChildren {
  let offset = 0;
  function one(piece: Piece): ComponentChildren {
    const start = offset;
    if (start >= length) return null;
    if (typeof piece === 'string') {
      offset += piece.length;
      return [withMarks(piece.slice(0, length - start), marks, start), offset >= length && '…'];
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
  const [loaded, sought] = [lateParser(), useSought()];
  const pieces = useMemo(() => loaded?.readMarkdown(source), [loaded, source]);
  const words = useMemo(() => wordsOf(pieces ?? []).trimEnd(), [pieces]);
  const marks = useMemo(() => marksIn(words, sought), [words, sought]);
  const hasOtherForm = pieces && (isFormatted(pieces) || source !== text);
  // A phrase that includes Markdown syntax can be highlighted only in the source.
  const losesMark = marks.length === 0 && marksIn(text, sought).length > 0;
  if (!hasOtherForm || losesMark) return <LongText text={text} prose preview={preview} />;
  const opening = openingLength(words, preview);
  const isCut = !isWhole && words.length > opening && marks.every(({ span }) => span[1] <= opening);
  return (
    <div class="model-text">
      <div class="text-tools">
        <AsWrittenSwitch />
      </div>
      {asWritten.value ? (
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
