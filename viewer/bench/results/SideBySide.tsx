import { useMemo, useState } from 'preact/hooks';
import type { Rerun } from '../../../src/experiments/bench.ts';
import { type CheckedTrial, checkedTrials, MATCHED } from '../../../src/experiments/rerun-results.ts';
import { totalTokens } from '../../../src/providers/calls.ts';
import { Fold, ShowMore, Tag } from '../../shared/components.tsx';
import { duration, joined, tokenCount } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { TextDiff } from '../../shared/TextDiff.tsx';
import { indentedJson } from '../../shared/text/json-tree.ts';
import { metricName, variantName } from './outcome.ts';
import { TrialReply } from './TrialReply.tsx';

const PAGE = 10;

function Reply({ trial }: { trial: CheckedTrial }) {
  const { matched, usage, findings = [] } = trial;
  return (
    <div class={trial.prompt === 0 ? 'card stack tight' : 'card stack tight second-side'}>
      <div class="row">
        <h3>{joined(tr(variantName(trial.prompt)), `#${trial.repeat + 1}`)}</h3>
        {matched !== null && (
          <Tag tone={matched ? 'good' : 'plain'}>{matched ? t('Matches', '符合') : t('No match', '不符合')}</Tag>
        )}
        <span class="muted">{joined(trial.model, duration(trial.ms), usage && tokenCount(totalTokens(usage)))}</span>
      </div>
      {findings.length > 0 && (
        <div class="row">
          {findings.map((rule) => (
            <Tag key={rule} tone="warning">
              {tr(metricName(rule))}
            </Tag>
          ))}
        </div>
      )}
      <TrialReply trial={trial} />
    </div>
  );
}

const writtenIn = ({ text, toolCalls = [] }: CheckedTrial): string =>
  [text && indentedJson(text), ...toolCalls.flatMap((tool) => [tool.name, indentedJson(tool.arguments)])]
    .filter(Boolean)
    .join('\n');

function Pair({ before, after, isFirst }: Record<'before' | 'after', CheckedTrial | undefined> & { isFirst: boolean }) {
  return (
    <li class="stack tight">
      <div class="side-by-side">
        {before && <Reply trial={before} />}
        {after && <Reply trial={after} />}
      </div>
      {before && after && before.text !== null && after.text !== null && (
        <Fold title={t('How these two differ', '這兩則的差異')} open={isFirst}>
          <TextDiff before={writtenIn(before)} after={writtenIn(after)} />
        </Fold>
      )}
    </li>
  );
}

/** With a `metric`, only the replies that it counts. */
export function SideBySide({ bench, metric }: { bench: Rerun; metric?: string }) {
  const [shown, setShown] = useState(PAGE);
  const trials = useMemo(() => checkedTrials(bench), [bench]);
  const counted = trials.filter(
    ({ matched, findings }) => !metric || (metric === MATCHED ? matched : findings?.includes(metric)),
  );
  const sides = bench.prompts.map((_, position) => counted.filter(({ prompt }) => prompt === position));
  const rows = Math.max(...sides.map(({ length }) => length));
  if (rows === 0) return <p class="muted">{t('There are none.', '沒有回覆。')}</p>;
  return (
    <>
      <ul class="plain stack tight">
        {Array.from({ length: Math.min(rows, shown) }, (_, row) => (
          <Pair key={row} before={sides[0]?.[row]} after={sides[1]?.[row]} isFirst={row === 0} />
        ))}
      </ul>
      {rows > shown && <ShowMore onClick={() => setShown(shown + PAGE)} />}
    </>
  );
}
