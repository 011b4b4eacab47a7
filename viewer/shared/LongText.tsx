import { useMemo, useState } from 'preact/hooks';
import { count } from '../../src/util/text.ts';
import {
  findHighlights,
  type Highlight,
  primaryHighlight,
  useHighlightPatterns,
  withHighlights,
} from './highlights.tsx';
import { t } from './language.ts';
import { MoreText } from './text/MoreText.tsx';
import { PAGE, pageSpan, previewLength } from './text/paging.ts';

interface Props {
  text: string;
  prose?: boolean;
  preview?: number;
  /** Overrides the highlights that come from the page's search and notes. */
  marks?: Highlight[];
}

/**
 * Shows plain text of any size. A very long text is split into pages, so that the browser lays out only one at a time.
 */
export function LongText({ text, prose = false, preview = 3000, marks: given }: Props) {
  const sought = useHighlightPatterns();
  const marks = useMemo(() => given ?? findHighlights(text, sought), [text, sought, given]);
  const markedAt = primaryHighlight(marks)?.span[0];
  const [turned, setTurned] = useState<{ page: number; markedAt?: number } | null>(null);
  const opening = previewLength(text, preview);
  const isCut = !turned && text.length > opening && marks.every(({ span }) => span[1] <= opening);
  const pages = Math.ceil(text.length / PAGE);
  const wanted = turned && turned.markedAt === markedAt ? turned.page : Math.floor((markedAt ?? 0) / PAGE);
  const current = Math.max(0, Math.min(wanted, pages - 1));
  const turnTo = (page: number) => setTurned({ page, markedAt });
  const spans = marks.map(({ span }) => span);
  const [start, end] = isCut ? [0, opening] : pageSpan(text, current, spans);
  return (
    <div class="stack tight">
      <pre class={prose ? 'text prose' : 'text'}>
        {withHighlights(text.slice(start, end), marks, start)}
        {isCut && '…'}
      </pre>
      {isCut && <MoreText length={text.length} onClick={() => turnTo(0)} />}
      {!isCut && pages > 1 && (
        <div class="row">
          <button type="button" disabled={current === 0} onClick={() => turnTo(current - 1)}>
            {t('Earlier', '前一段')}
          </button>
          <span class="muted">
            {current + 1} / {count(pages)}
          </span>
          <button type="button" disabled={current === pages - 1} onClick={() => turnTo(current + 1)}>
            {t('Later', '後一段')}
          </button>
        </div>
      )}
    </div>
  );
}
