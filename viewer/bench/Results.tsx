import { useMemo } from 'preact/hooks';
import type { Bench } from '../../src/experiments/bench.ts';
import { conclusionOf, METRIC_NAMES, METRICS, resultsOf } from '../../src/experiments/results.ts';
import { LongText } from '../shared/LongText.tsx';
import { t, tr } from '../shared/language.ts';
import { Card, Fold } from '../shared/parts.tsx';
import { href } from '../shared/router.ts';
import { TextDiff } from '../shared/TextDiff.tsx';
import { CaseCard } from './CaseCard.tsx';
import { ByPrompt, type Link, Rate } from './plots.tsx';
import { GROUP_NAMES, Replies } from './Replies.tsx';

function Figures({ bench, link }: { bench: Bench; link: Link }) {
  const { prompts, comparisons } = useMemo(() => resultsOf(bench), [bench]);
  const metrics = METRICS.filter((metric) => prompts.some((prompt) => prompt[metric].n > 0));
  const counted = (['unparsed', 'failed', 'passRuleBroken', 'capBroken'] as const).map(
    (group): Parameters<typeof ByPrompt>[0]['rows'][number] => [
      tr(GROUP_NAMES[group]),
      (prompt, column) => <a href={link(column, group)}>{prompt[group]}</a>,
    ],
  );
  return (
    <>
      <div class="columns">
        {metrics.map((metric) => (
          <Card
            key={metric}
            title={tr(METRIC_NAMES[metric])}
            aside={<span class="muted">{t('with 95% Wilson intervals', '附 95% Wilson 信賴區間')}</span>}
          >
            <ul class="plain">
              {prompts.map((prompt, column) => (
                <Rate
                  key={column}
                  name={prompt.name}
                  tally={prompt[metric]}
                  interval={prompt.intervals[metric]}
                  address={link(column, metric)}
                />
              ))}
            </ul>
            {comparisons
              .filter((one) => one.metric === metric)
              .map((one, position) => (
                <p key={position} class={one.conclusive ? 'note' : 'note warning'}>
                  <a href={link('all', metric)}>
                    {one.a} ↔ {one.b}
                  </a>{' '}
                  {tr(conclusionOf(one))}
                </p>
              ))}
          </Card>
        ))}
      </div>
      {comparisons.length > 0 && (
        <p class="muted">
          {t(
            "Each p is Fisher's exact test, two-sided, and conclusive below 0.05.",
            'p 值為雙尾費雪精確檢定，低於 0.05 才算顯著。',
          )}
        </p>
      )}
      <Card title={t('Counted apart', '另外計算')}>
        <ByPrompt prompts={prompts} rows={counted} />
      </Card>
      {bench.cases.map((_, position) => (
        <CaseCard key={position} bench={bench} prompts={prompts} position={position} link={link} />
      ))}
      <Card title={t('Prompts', '提示')}>
        {bench.prompts.map(({ name, text }, position) => (
          <Fold key={position} title={name}>
            {position > 0 ? (
              <TextDiff before={bench.prompts[0]?.text ?? ''} after={text} />
            ) : (
              <LongText text={text} prose />
            )}
          </Fold>
        ))}
      </Card>
    </>
  );
}

/** `path` is empty, or `[prompt, group, case?]` for the replies behind one number. */
export function BenchResults({ id, bench, path }: { id: string; bench: Bench; path: string[] }) {
  if (path.length > 0) return <Replies bench={bench} path={path} back={href('bench', id)} />;
  return (
    <Figures
      bench={bench}
      link={(prompt, group, ofCase) => href('bench', id, prompt, group, ...(ofCase === undefined ? [] : [ofCase]))}
    />
  );
}
