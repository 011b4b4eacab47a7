import { useMemo } from 'preact/hooks';
import type { Rerun } from '../../../src/experiments/bench.ts';
import { conclusionOf } from '../../../src/experiments/comparison.ts';
import { otherWorkNote } from '../../../src/experiments/other-work.ts';
import { recordedCallOf } from '../../../src/experiments/rerun.ts';
import { MATCHED, type RerunResults as Results, rerunResultsOf } from '../../../src/experiments/rerun-results.ts';
import { sum } from '../../../src/util/json.ts';
import { wilson } from '../../../src/util/statistics.ts';
import { plural } from '../../../src/util/text.ts';
import { ReplyView } from '../../run/ReplyView.tsx';
import { Card, Fold, Tag } from '../../shared/components.tsx';
import { t, tr } from '../../shared/language.ts';
import { href } from '../../shared/router.ts';
import { metricName, outcomeOf, RULE_NOT_TESTABLE, variantName } from './outcome.ts';
import { Rate, TestNote } from './plots.tsx';
import { RequestDiff } from './RequestDiff.tsx';
import { SideBySide } from './SideBySide.tsx';

interface MeasureProps {
  results: Results;
  metric: string;
  /** The rule's id, or the expectation. */
  code: string;
  address: string;
}

function Measure({ results: { variants, comparisons }, metric, code, address }: MeasureProps) {
  const tallies = variants.map((one) => (metric === MATCHED ? one.matched : (one.findings[metric] ?? { k: 0, n: 0 })));
  const [before, after] = tallies;
  const unchecked = sum(variants.map(({ replies }) => replies)) - sum(tallies.map(({ n }) => n));
  const comparison = comparisons.find((one) => one.metric === metric);
  const outcome = comparison && before && after && outcomeOf(metric, before, after, comparison.conclusive);
  return (
    <Card title={tr(metricName(metric))} aside={outcome && <Tag tone={outcome[1]}>{tr(outcome[0])}</Tag>}>
      <code class="muted">{code}</code>
      <ul class="plain">
        {tallies.map((tally, position) => (
          <Rate
            key={position}
            name={tr(variantName(position))}
            tally={tally}
            interval={wilson(tally)}
            address={address}
          />
        ))}
      </ul>
      {unchecked > 0 && (
        <p class="note warning">
          {t(
            `Replies left out because this rule does not apply to them: ${unchecked}.`,
            `有 ${unchecked} 則回覆沒有這條規則能檢查的內容，不列入計算。`,
          )}
        </p>
      )}
      {comparison && (
        <p class="muted">
          {tr(
            conclusionOf({
              ...comparison,
              better: comparison.better && tr(variantName(comparison.better === comparison.a ? 0 : 1)),
            }),
          )}
        </p>
      )}
    </Card>
  );
}

function Figures({ id, bench }: { id: string; bench: Rerun }) {
  const results = useMemo(() => rerunResultsOf(bench), [bench]);
  const { focus, expect, recordedFindings } = bench.rerun;
  const rules = Object.keys(results.variants[0]?.findings ?? {});
  const metrics = [
    ...rules.filter((rule) => rule === focus),
    ...(expect === undefined ? [] : [MATCHED]),
    ...rules.filter((rule) => rule !== focus),
  ];
  const otherWork = otherWorkNote(bench.trials);
  const [recorded, changed] = bench.prompts.map(({ request }) => request);
  return (
    <>
      {focus && !recordedFindings.includes(focus) && (
        <p class="note warning">
          <code>{focus}</code> {tr(RULE_NOT_TESTABLE)}
        </p>
      )}
      {results.variants.map(
        ({ failed }, position) =>
          failed > 0 && (
            <p key={position} class="note warning">
              {t(
                `${variantName(position).en}: ${plural(failed, 'call')} got no reply. Only replies are counted.`,
                `${variantName(position).zh}：有 ${failed} 次呼叫沒有得到回覆，不列入計算。`,
              )}
            </p>
          ),
      )}
      {otherWork && <p class="note warning">{tr(otherWork)}</p>}
      {rules.length === 0 && results.variants.some(({ replies }) => replies > 0) && (
        <p class="note">{t('No reply has a finding.', '所有回覆都沒有任何發現。')}</p>
      )}
      <div class="side-by-side">
        {metrics.map((metric) => (
          <Measure
            key={metric}
            results={results}
            metric={metric}
            code={metric === MATCHED ? `/${expect}/` : metric}
            address={href('bench', id, metric)}
          />
        ))}
      </div>
      {results.comparisons.length > 0 && <TestNote />}
      {recorded && (
        <Card title={t('What was changed', '修改了什麼')}>
          <RequestDiff recorded={recorded} changed={changed ?? recorded} />
          {changed && (
            <p class="muted">
              {t(
                'The replies of both sides are checked against what the recorded request asked for.',
                '兩邊的回覆都依照錄到的請求所要求的內容來檢查。',
              )}
            </p>
          )}
        </Card>
      )}
      <h2>{t('Replies', '回覆')}</h2>
      <Fold title={t('The recorded reply, which is not counted', '錄到的回覆（不列入計算）')}>
        <ReplyView call={recordedCallOf(bench)} />
      </Fold>
      <SideBySide bench={bench} />
    </>
  );
}

/** With a `metric`, the replies behind its numbers. */
export function RerunResults({ id, bench, metric }: { id: string; bench: Rerun; metric: string | undefined }) {
  if (!metric) return <Figures id={id} bench={bench} />;
  return (
    <>
      <div class="row">
        <h2 class="grow">{tr(metricName(metric))}</h2>
        <a class="button" href={href('bench', id)}>
          {t('Back to the results', '回到結果')}
        </a>
      </div>
      <SideBySide key={metric} bench={bench} metric={metric} />
    </>
  );
}
