import { useState } from 'preact/hooks';
import { count } from '../../src/core/text.ts';
import { t } from './language.ts';

const PAGE = 20_000;
const LINE_LENGTH = 50;
const MIN_LINES = 12;

/** Text of any size. Beyond a point it turns pages, so the browser never lays out more than one. */
export function LongText({ text, prose = false, preview = 3000 }: { text: string; prose?: boolean; preview?: number }) {
  const [page, setPage] = useState<number | null>(null);
  const pages = Math.ceil(text.length / PAGE);
  const current = Math.min(page ?? 0, pages - 1);
  const opening = text
    .slice(0, preview)
    .split('\n')
    .slice(0, Math.max(MIN_LINES, preview / LINE_LENGTH))
    .join('\n');
  const isCut = page === null && text.length > opening.length;
  return (
    <div class="stack tight">
      <pre class={prose ? 'text prose' : 'text'}>
        {isCut ? `${opening}…` : text.slice(current * PAGE, (current + 1) * PAGE)}
      </pre>
      {isCut && (
        <div>
          <button type="button" onClick={() => setPage(0)}>
            {t(`Show more (${count(text.length)} characters)`, `顯示更多（共 ${count(text.length)} 個字元）`)}
          </button>
        </div>
      )}
      {!isCut && pages > 1 && (
        <div class="row">
          <button type="button" disabled={current === 0} onClick={() => setPage(current - 1)}>
            {t('Earlier', '前一段')}
          </button>
          <span class="muted">
            {current + 1} / {count(pages)}
          </span>
          <button type="button" disabled={current === pages - 1} onClick={() => setPage(current + 1)}>
            {t('Later', '後一段')}
          </button>
        </div>
      )}
    </div>
  );
}
