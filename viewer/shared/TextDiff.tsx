import { useMemo } from 'preact/hooks';
import { count, plural } from '../../src/util/text.ts';
import { diffBlocks, diffWithin, diffWords, type Tolerance } from '../../src/util/text-diff.ts';
import { LongText } from './LongText.tsx';
import { t } from './language.ts';

const MAX_SHOWN = 20_000;

const TooLong = ({ removed, added }: { removed: string; added: string }) => (
  <div class="stack tight">
    <p class="note warning">
      {t(
        `This block is over ${count(MAX_SHOWN)} characters, so the changes within it are not marked.`,
        `這一段超過 ${count(MAX_SHOWN)} 個字元，因此沒有標出其中的改動。`,
      )}
    </p>
    {removed && <del>{t('Before', '改動前')}</del>}
    {removed && <LongText text={removed} prose preview={600} />}
    {added && <ins>{t('After', '改動後')}</ins>}
    {added && <LongText text={added} prose preview={600} />}
  </div>
);

interface Options {
  tolerance?: Tolerance | undefined;
  /** Leaves out the middle of long unchanged passages, and marks the words of short texts however unlike they are. */
  brief?: boolean | undefined;
}

const [AROUND, SHORT] = [120, 300];

const shortened = (text: string) =>
  text.length > 3 * AROUND ? `${text.slice(0, AROUND)} ⋯ ${text.slice(-AROUND)}`.replace(/\p{Cs}/gu, '') : text;

/** Word by word where two passages are mostly alike, and otherwise as whole lines. */
function Changed({ removed: before, added: after, tolerance, brief }: { removed: string; added: string } & Options) {
  const longest = Math.max(before.length, after.length);
  const isTooLong = longest > MAX_SHOWN;
  const fine = useMemo(
    () => !isTooLong && (brief && longest < SHORT ? diffWords : diffWithin)(before, after, tolerance),
    [before, after, tolerance, brief],
  );
  if (isTooLong) return <TooLong removed={before} added={after} />;
  if (!fine)
    return (
      <>
        {before && (
          <div>
            <del>{before}</del>
          </div>
        )}
        {after && (
          <div>
            <ins>{after}</ins>
          </div>
        )}
      </>
    );
  return (
    <div>
      {fine.map((part, position) =>
        'same' in part ? (
          brief ? (
            shortened(part.same)
          ) : (
            part.same
          )
        ) : (
          <span key={position}>
            {part.removed && <del>{part.removed}</del>}
            {part.added && <ins>{part.added}</ins>}
          </span>
        ),
      )}
    </div>
  );
}

function Unchanged({ text, brief }: { text: string } & Options) {
  const lines = text.split('\n').map((line) => (brief ? shortened(line) : line));
  const skipped = t(`⋯ ${plural(lines.length - 2, 'line')} unchanged`, `⋯ ${lines.length - 2} 行沒有變動`);
  const shown = (lines.length > 4 ? [lines[0], skipped, lines.at(-1)] : lines).join('\n');
  return (
    <div class="muted">
      {shown.slice(0, MAX_SHOWN)}
      {shown.length > MAX_SHOWN && t('⋯ the rest is unchanged too', '⋯ 其餘也沒有變動')}
    </div>
  );
}

export function TextDiff({ before, after, ...options }: { before: string; after: string } & Options) {
  const blocks = useMemo(() => diffBlocks(before, after), [before, after]);
  if (before === after) return <p class="muted">{t('No difference.', '沒有差異。')}</p>;
  return (
    <div class="text diff">
      {blocks.map((block, position) =>
        'same' in block ? (
          <Unchanged key={position} text={block.same} {...options} />
        ) : (
          <Changed key={position} {...block} {...options} />
        ),
      )}
    </div>
  );
}
