import { useMemo } from 'preact/hooks';
import { describeRule, readPassRule } from '../../../src/analysis/verdicts/read-verdict.ts';
import { type Bench, isRerun, type JudgeBench } from '../../../src/experiments/bench.ts';
import { conclusionOf, METRIC_NAMES, METRICS, type PromptResult, resultsOf } from '../../../src/experiments/results.ts';
import { unique } from '../../../src/util/json.ts';
import { promptName } from '../../shared/bench-title.ts';
import { Card, CopyButton, Fold } from '../../shared/components.tsx';
import { joined } from '../../shared/format.ts';
import { LongText } from '../../shared/LongText.tsx';
import { t, tr } from '../../shared/language.ts';
import { href } from '../../shared/router.ts';
import { TextDiff } from '../../shared/TextDiff.tsx';
import { CaseCard } from './CaseCard.tsx';
import { ByPrompt, type Link, Rate, TestNote } from './plots.tsx';
import { GROUP_NAMES, Replies } from './Replies.tsx';
import { RerunResults } from './RerunResults.tsx';

interface Props {
  id: string;
  bench: Bench;
  path: string[];
}

const COUNTS = ['unparsed', 'failed', 'passRuleBroken', 'capBroken'] as const;

interface CountProps {
  result: PromptResult;
  group: (typeof COUNTS)[number];
  /** The prompt's text. */
  text: string;
  address: string;
}

function Count({ result, group, text, address }: CountProps) {
  if (group === 'unparsed' || group === 'failed') return <a href={address}>{result[group]}</a>;
  if (result[group] === null) return <span class="muted">{t('Not checked', '未檢查')}</span>;
  const [checked, rule] = [result.checked[group], group === 'passRuleBroken' && readPassRule(text)];
  return (
    <>
      <a href={address}>{result[group]}</a>{' '}
      <small class="muted">{joined(t(`of ${checked}`, `／${checked}`), rule ? tr(describeRule(rule)) : '')}</small>
    </>
  );
}

function Figures({ bench, link }: { bench: JudgeBench; link: Link }) {
  const { prompts, comparisons } = useMemo(() => resultsOf(bench), [bench]);
  const metrics = METRICS.filter((metric) => prompts.some((prompt) => prompt[metric].n > 0));
  const unmatchedCaps = unique(prompts.flatMap((prompt) => prompt.unmatchedCaps));
  const counted = COUNTS.map((group): Parameters<typeof ByPrompt>[0]['rows'][number] => [
    tr(GROUP_NAMES[group]),
    (prompt, column) => (
      <Count result={prompt} group={group} text={bench.prompts[column]?.text ?? ''} address={link(column, group)} />
    ),
  ]);
  return (
    <>
      {unmatchedCaps.length > 0 && (
        <p class="note warning">
          {t(
            `These caps could not be checked, since no verdict has a score of that name: ${unmatchedCaps.join(', ')}.`,
            `判決裡沒有這些名稱的分數，所以無法檢查它們的上限：${unmatchedCaps.join('、')}。`,
          )}
        </p>
      )}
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
      {comparisons.length > 0 && <TestNote />}
      <Card title={t('Problems with the replies', '回覆的問題')}>
        <ByPrompt prompts={prompts} rows={counted} />
      </Card>
      {bench.cases.map((_, position) => (
        <CaseCard key={position} bench={bench} prompts={prompts} position={position} link={link} />
      ))}
      <Card title={t('Prompts', '提示')}>
        {bench.prompts.map(({ name, text }, position) => (
          <Fold key={position} title={name}>
            {position > 0 && <TextDiff before={bench.prompts[0]?.text ?? ''} after={text} />}
            <LongText text={text} prose />
            <div>
              <CopyButton label={t('Copy', '複製')} text={() => text} />
            </div>
          </Fold>
        ))}
      </Card>
    </>
  );
}

function JudgeResults({ id, bench: stored, path }: Props & { bench: JudgeBench }) {
  const bench = useMemo(
    () => ({
      ...stored,
      prompts: stored.prompts.map((one, position) => ({ ...one, name: promptName(one, position) })),
    }),
    [stored],
  );
  if (path.length > 0) return <Replies bench={bench} path={path} back={href('bench', id)} />;
  return (
    <Figures
      bench={bench}
      link={(prompt, group, ofCase) => href('bench', id, prompt, group, ...(ofCase === undefined ? [] : [ofCase]))}
    />
  );
}

/** `path` is empty, or names the replies behind one number: `[prompt, group, case?]`, or in a rerun `[metric]`. */
export const BenchResults = ({ id, bench, path }: Props) =>
  isRerun(bench) ? (
    <RerunResults id={id} bench={bench} metric={path[0]} />
  ) : (
    <JudgeResults id={id} bench={bench} path={path} />
  );
