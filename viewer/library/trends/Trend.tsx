import { useMemo } from 'preact/hooks';
import { costNotes } from '../../../src/analysis/cost/wording.ts';
import { costOfAll } from '../../../src/analysis/trends/measures.ts';
import type { RoleHistory } from '../../../src/analysis/trends/members.ts';
import type { Pipeline } from '../../../src/analysis/trends/pipelines.ts';
import { shiftsOf } from '../../../src/analysis/trends/shifts.ts';
import { type Version, versionsOf } from '../../../src/analysis/trends/versions.ts';
import { ONE_VERSION, SCORES_NOTE } from '../../../src/analysis/trends/wording.ts';
import { paragraph, plural } from '../../../src/util/text.ts';
import { storedPrices } from '../../host/load-run.ts';
import type { RunRow } from '../../host/source.ts';
import { Card, Fold } from '../../shared/components.tsx';
import { dateTime } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { TextDiff } from '../../shared/TextDiff.tsx';
import { useAsync } from '../../shared/use-async.ts';
import { type RunsLink, runsLinkIn } from './address.ts';
import { OpenedRuns } from './OpenedRuns.tsx';
import { Plots, versionName } from './Plots.tsx';
import { Shifts } from './Shifts.tsx';
import { measureSeries, rateSeries } from './series.ts';

export const runCount = (runs: number): string => t(plural(runs, 'run'), `${runs} 次跑程`);

function VersionItem({ version: { number, runs, changes }, link }: { version: Version; link: RunsLink }) {
  const since = runs[0]?.sample.at;
  return (
    <li class="stack tight">
      <div class="row">
        <h3>{versionName(number)}</h3>
        <a href={link(number)}>{runCount(runs.length)}</a>
        {since && <span class="muted">{t(`first seen ${dateTime(since)}`, `最早出現於 ${dateTime(since)}`)}</span>}
      </div>
      {changes.map(({ role, tool, what, before, after }) => (
        <Fold key={`${role} ${tool}`} title={tr(what)}>
          <TextDiff before={before} after={after} />
        </Fold>
      ))}
    </li>
  );
}

export function Trend({
  pipeline,
  by,
  rows,
}: {
  pipeline: Pipeline;
  by: RoleHistory | undefined;
  rows: Map<string, RunRow>;
}) {
  const versions = useMemo(() => versionsOf(pipeline, by), [pipeline, by]);
  const shifts = useMemo(() => shiftsOf(versions), [versions]);
  const prices = useAsync(storedPrices, []).value;
  const link = runsLinkIn(pipeline.id);
  const runs = versions.flatMap((version) => version.runs);
  const [rates, leftOut] = [rateSeries(versions, link), pipeline.runs.length - runs.length];
  return (
    <>
      <Card title={t('Did it help?', '修改有效嗎？')}>
        {versions.length > 1 ? <Shifts shifts={shifts} link={link} /> : <p>{tr(ONE_VERSION)}</p>}
        {leftOut > 0 && (
          <p class="muted">
            {t(
              `Left out: ${runCount(leftOut)} with no call of this role.`,
              `未列入 ${leftOut} 次沒有呼叫這個角色的跑程。`,
            )}
          </p>
        )}
      </Card>
      <Card title={t('What changed', '改了什麼')}>
        <ol class="plain stack">
          {versions.map((version) => (
            <VersionItem key={version.number} version={version} link={link} />
          ))}
        </ol>
      </Card>
      {rates.length > 0 && (
        <Card title={t('Runs with each finding', '各項發現出現的比率')}>
          <p class="muted">
            {t(
              'Each bar is a 95% confidence interval (Wilson). Click a point to see its runs.',
              '直線是 95% Wilson 信賴區間。點一下資料點，可開啟它的跑程。',
            )}
          </p>
          <Plots series={rates} />
        </Card>
      )}
      <Card title={t('Average per run', '每次跑程的平均')}>
        <p class="muted">{t('Each bar spans the lowest to the highest run.', '直線是最低到最高的範圍。')}</p>
        <Plots series={measureSeries(versions, link)} />
        {versions.length > 1 && runs.some(({ sample }) => sample.score !== null) && (
          <p class="muted">{tr(SCORES_NOTE)}</p>
        )}
        {prices && <p class="muted">{tr(paragraph(costNotes(costOfAll(runs), prices)))}</p>}
      </Card>
      <OpenedRuns versions={versions} rows={rows} />
    </>
  );
}
