import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Bench } from '../../src/bench/bench.ts';
import {
  type CaseResult,
  conclusionOf,
  type Group,
  type Interval,
  METRIC_NAMES,
  METRICS,
  type PromptResult,
  resultsOf,
} from '../../src/bench/results.ts';
import type { Tally } from '../../src/core/statistics.ts';
import { scoreName } from '../run/Scorecard.tsx';
import { percent } from '../shared/format.ts';
import { LongText } from '../shared/LongText.tsx';
import { t, tr } from '../shared/language.ts';
import { Card, Fold, Tag } from '../shared/parts.tsx';
import { href } from '../shared/router.ts';
import { TextDiff } from '../shared/TextDiff.tsx';
import { GROUP_NAMES, Replies } from './Replies.tsx';

/** The address of the replies behind a number. */
type Link = (prompt: number | 'all', group: Group, ofCase?: number) => string;

function Range({ low, high, point, top = 1 }: Interval & { point: number; top?: number }) {
  const along = (value: number) => `${Math.max(0, Math.min(100, (100 * value) / top))}%`;
  return (
    <span class="range" aria-hidden="true">
      <span class="whisker" style={{ left: along(low), width: along(high - low) }} />
      <span class="dot" style={{ left: along(point) }} />
    </span>
  );
}

function Rate({
  name,
  tally: { k, n },
  interval,
  address,
}: {
  name: string;
  tally: Tally;
  interval: Interval;
  address: string;
}) {
  return (
    <li class="rate">
      <span>{name}</span>
      {n > 0 ? <Range {...interval} point={k / n} /> : <span />}
      <a href={address}>
        {k}/{n}{' '}
        {n > 0 && (
          <small>
            ({percent(interval.low)}–{percent(interval.high)})
          </small>
        )}
      </a>
    </li>
  );
}

function ByPrompt({
  prompts,
  rows,
}: {
  prompts: PromptResult[];
  rows: [name: string, cell: (prompt: PromptResult, position: number) => ComponentChildren][];
}) {
  return (
    <table class="even">
      <thead>
        <tr>
          <td />
          {prompts.map(({ name }, position) => (
            <th key={position} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, cell]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {prompts.map((prompt, position) => (
              <td key={position}>{cell(prompt, position)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function CaseCard({
  bench,
  prompts,
  position,
  link,
}: {
  bench: Bench;
  prompts: PromptResult[];
  position: number;
  link: Link;
}) {
  const { name, trap, script, expect, max = {} } = bench.cases[position] ?? { name: '', trap: '', script: '' };
  const resultOf = (prompt: PromptResult): CaseResult | undefined => prompt.cases[position];
  const scoreNames = [
    ...new Set(prompts.flatMap((prompt) => resultOf(prompt)?.scores.map((score) => score.name) ?? [])),
  ].sort((a, b) => Number(a === 'total') - Number(b === 'total'));
  const spread = (score: string) => (prompt: PromptResult, column: number) => {
    const scores = resultOf(prompt)?.scores ?? [];
    const found = scores.find((one) => one.name === score);
    const top = score === 'total' ? Math.max(10 * (scores.length - 1), found?.max ?? 1) : 10;
    return found ? (
      <a class="spread" href={link(column, 'readable', position)}>
        {found.min}–{found.max}
        <Range low={found.min} high={found.max} point={found.median} top={top} />
      </a>
    ) : (
      '–'
    );
  };
  const tags = (
    <>
      {expect && <Tag>{expect === 'pass' ? t('Should pass', '應該通過') : t('Should fail', '應該退件')}</Tag>}
      {Object.entries(max).map(([score, cap]) => (
        <Tag key={score}>
          {score} ≤ {cap}
        </Tag>
      ))}
    </>
  );
  return (
    <Card title={name} aside={tags}>
      {trap && <p class="muted">{trap}</p>}
      <h3>{t('Passed', '通過率')}</h3>
      <ul class="plain">
        {prompts.map((prompt, column) => {
          const result = resultOf(prompt);
          return (
            result && (
              <Rate
                key={column}
                name={prompt.name}
                tally={result.passed}
                interval={result.interval}
                address={link(column, 'readable', position)}
              />
            )
          );
        })}
      </ul>
      <Fold
        open={bench.cases.length <= 4}
        title={t('The spread of each score: lowest, median, highest', '各項分數的分布：最低、中位數、最高')}
      >
        <ByPrompt
          prompts={prompts}
          rows={scoreNames.map((score) => [score === 'total' ? t('Total', '總分') : scoreName(score), spread(score)])}
        />
      </Fold>
      <Fold title={t('The script', '劇本')}>
        <LongText text={script} prose />
      </Fold>
    </Card>
  );
}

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
