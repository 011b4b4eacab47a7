import { useMemo, useState } from 'preact/hooks';
import type { Rerun } from '../../src/experiments/bench.ts';
import { type CheckedTrial, checkedTrials, MATCHED } from '../../src/experiments/rerun-results.ts';
import { totalTokens } from '../../src/providers/calls.ts';
import { duration, joined, tokenCount } from '../shared/format.ts';
import { t, tr } from '../shared/language.ts';
import { ShowMore, Tag } from '../shared/parts.tsx';
import { metricName, variantName } from './outcome.ts';
import { TrialReply } from './TrialReply.tsx';

const PAGE = 10;

function Reply({ trial }: { trial: CheckedTrial }) {
  const { matched, usage, findings = [] } = trial;
  return (
    <div class={`card stack tight side-${trial.prompt}`}>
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
          <li key={row} class="side-by-side">
            {sides.map((side) => side[row] && <Reply key={side[row].prompt} trial={side[row]} />)}
          </li>
        ))}
      </ul>
      {rows > shown && <ShowMore onClick={() => setShown(shown + PAGE)} />}
    </>
  );
}
