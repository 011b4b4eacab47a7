import type { JudgeBench } from '../../../src/experiments/bench.ts';
import type { CaseResult, PromptResult } from '../../../src/experiments/results.ts';
import { unique } from '../../../src/util/json.ts';
import { scoreName } from '../../run/Scorecard.tsx';
import { Card, Fold, Tag } from '../../shared/components.tsx';
import { LongText } from '../../shared/LongText.tsx';
import { t } from '../../shared/language.ts';
import { ByPrompt, type Link, Range, Rate } from './plots.tsx';

export function CaseCard({
  bench,
  prompts,
  position,
  link,
}: {
  bench: JudgeBench;
  prompts: PromptResult[];
  position: number;
  link: Link;
}) {
  const { name, trap, script, expect, max = {} } = bench.cases[position] ?? { name: '', trap: '', script: '' };
  const resultOf = (prompt: PromptResult): CaseResult | undefined => prompt.cases[position];
  const scoreNames = unique(
    prompts.flatMap((prompt) => resultOf(prompt)?.scores.map((score) => score.name) ?? []),
  ).sort((a, b) => Number(a === 'total') - Number(b === 'total'));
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
