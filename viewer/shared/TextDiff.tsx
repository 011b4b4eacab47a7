import { diffChars } from 'diff';
import { useMemo } from 'preact/hooks';
import { plural } from '../../src/core/text.ts';
import { diffBlocks } from '../../src/core/text-diff.ts';
import { t } from './language.ts';

const MAX_SHOWN = 20_000;
const MAX_FINE_EDITS = 400;

/** By character where two passages are mostly alike, which suits Chinese; else as whole lines. */
export function Changed({ removed, added }: { removed: string; added: string }) {
  const [before, after] = [removed.slice(0, MAX_SHOWN), added.slice(0, MAX_SHOWN)];
  const fine =
    before &&
    after &&
    diffChars(before, after, {
      maxEditLength: Math.min(MAX_FINE_EDITS, Math.ceil((before.length + after.length) / 4)),
    });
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
        part.added ? (
          <ins key={position}>{part.value}</ins>
        ) : part.removed ? (
          <del key={position}>{part.value}</del>
        ) : (
          part.value
        ),
      )}
    </div>
  );
}

function Unchanged({ text }: { text: string }) {
  const lines = text.split('\n');
  const skipped = t(`⋯ ${plural(lines.length - 2, 'line')} unchanged`, `⋯ ${lines.length - 2} 行沒有變動`);
  return (
    <div class="muted">
      {(lines.length > 4 ? [lines[0], skipped, lines.at(-1)] : lines).join('\n').slice(0, MAX_SHOWN)}
    </div>
  );
}

export function TextDiff({ before, after }: { before: string; after: string }) {
  const blocks = useMemo(() => diffBlocks(before, after), [before, after]);
  if (before === after) return <p class="muted">{t('No difference.', '沒有差異。')}</p>;
  return (
    <div class="text diff">
      {blocks.map((block, position) =>
        'same' in block ? <Unchanged key={position} text={block.same} /> : <Changed key={position} {...block} />,
      )}
    </div>
  );
}
