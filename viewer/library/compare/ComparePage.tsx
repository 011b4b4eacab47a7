import { useMemo } from 'preact/hooks';
import { highlightsOf } from '../../../src/analysis/compare/highlights.ts';
import { type Pair, SIDES } from '../../../src/analysis/compare/pair.ts';
import { pairRuns } from '../../../src/analysis/compare/steps.ts';
import { summarize } from '../../../src/analysis/compare/summary.ts';
import { isNewerFirst, olderFirst } from '../../../src/analysis/compare/time.ts';
import { SAME_SETUP } from '../../../src/analysis/compare/wording.ts';
import { findingsOf } from '../../../src/analysis/findings/index.ts';
import { fullTitleOf } from '../../../src/analysis/overview/titles.ts';
import { startedAt } from '../../../src/model/recording-id.ts';
import type { Run } from '../../../src/model/run.ts';
import { excerpt } from '../../../src/util/text.ts';
import { host } from '../../host/host.ts';
import { loadRun } from '../../host/load-run.ts';
import { LastWork } from '../../run/LastWork.tsx';
import { Card, ErrorBoundary, ErrorMessage, Loading } from '../../shared/components.tsx';
import { changeText } from '../../shared/fork-words.ts';
import { dateTime, joined } from '../../shared/format.ts';
import { language, t, tr } from '../../shared/language.ts';
import { href, route } from '../../shared/router.ts';
import { useAsync } from '../../shared/use-async.ts';
import { FirstDifference, Steps } from './Steps.tsx';
import { InRun, sideName } from './sides.tsx';
import { Costs, Findings, Verdicts } from './Tables.tsx';

const KEEP_ORDER = 'keep-order';

/** A fork or a replay has its parent's title, so the header must say which run is which. */
function originOf({ recording: { parent } }: Run, other: Run): string | null {
  if (parent?.id !== other.recording.id) return null;
  if (!parent.fork) return t('A replay of the other run.', '這是另一次跑程的重播。');
  const { call, changed } = parent.fork;
  return (
    t(`A fork of the other run, from call ${call}. `, `這是另一次跑程的分支，從呼叫 ${call} 開始。`) +
    changeText(changed)
  );
}

function Header({ runs }: { runs: Pair<Run> }) {
  const newer = isNewerFirst(runs) ? 'a' : isNewerFirst({ a: runs.b, b: runs.a }) ? 'b' : null;
  return (
    <div class="stack tight">
      <div class="row">
        <h1 class="grow">{t('Two runs compared', '比較兩次跑程')}</h1>
        <a class="button" href={`${href('compare', runs.b.recording.id, runs.a.recording.id)}?${KEEP_ORDER}`}>
          {t('Swap', '對調')}
        </a>
      </div>
      <div class="compare-runs">
        {SIDES.map((side) => {
          const { recording } = runs[side];
          const at = startedAt(recording);
          const origin = originOf(runs[side], runs[side === 'a' ? 'b' : 'a']);
          return (
            <div key={side} class={`compare-side ${side}`}>
              <p class="eyebrow">
                {joined(sideName(side), newer && (side === newer ? t('newer', '較新') : t('older', '較舊')))}
              </p>
              <a href={href('run', recording.id)}>{excerpt(fullTitleOf(recording), 80)}</a>
              <p class="muted">{at === null ? t('Time unknown', '時間不明') : dateTime(at)}</p>
              {origin && <p>{origin}</p>}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function Results({ runs }: { runs: Pair<Run> }) {
  const { value: apps } = useAsync(() => host.loadAppViews(), []);
  if (!apps) return null;
  return (
    <div class="columns">
      {SIDES.map((side) => {
        const { Result = LastWork } = apps.viewsOf(runs[side]);
        return (
          <div key={side} class="stack tight">
            <p class="eyebrow">{sideName(side)}</p>
            <InRun run={runs[side]}>
              <ErrorBoundary>
                <Result />
              </ErrorBoundary>
            </InRun>
          </div>
        );
      })}
    </div>
  );
}

/** From `a` to `b`. */
export function Compared({ runs }: { runs: Pair<Run> }) {
  const compared = useMemo(() => {
    const pairing = pairRuns(runs);
    return { pairing, summary: summarize(pairing) };
  }, [runs]);
  const highlights = useMemo(() => {
    const titles = new Map(
      [runs.a, runs.b].flatMap((run) => findingsOf(run)).map(({ rule, title }) => [rule, tr(title)]),
    );
    return highlightsOf(compared.pairing, compared.summary, (rule) =>
      t(`“${titles.get(rule)}”`, `「${titles.get(rule)}」`),
    );
  }, [compared, language.value]);
  return (
    <>
      <Header runs={runs} />
      <FirstDifference pairing={compared.pairing} />
      <Card title={t('What changed', '有哪些改變')}>
        {highlights.length === 0 ? (
          <p>{tr(SAME_SETUP)}</p>
        ) : (
          <ul class="compare-highlights">
            {highlights.map((highlight) => (
              <li key={highlight.en}>{tr(highlight)}</li>
            ))}
          </ul>
        )}
      </Card>
      <Steps pairing={compared.pairing} />
      <div class="columns compare-tables">
        <Verdicts {...compared} />
        <Findings {...compared} />
      </div>
      <Costs {...compared} />
      <Results runs={runs} />
    </>
  );
}

export function ComparePage({ a, b }: Pair<string>) {
  const keepsOrder = route.value.query.has(KEEP_ORDER);
  const { value: runs, error } = useAsync(async () => {
    const given = { a: await loadRun(a), b: await loadRun(b) };
    return keepsOrder ? given : olderFirst(given);
  }, [a, b, keepsOrder]);
  if (error) return <ErrorMessage error={error} />;
  return runs ? <Compared key={`${runs.a.recording.id} ${runs.b.recording.id}`} runs={runs} /> : <Loading />;
}
