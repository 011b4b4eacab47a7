import { useMemo } from 'preact/hooks';
import { roleNamed } from '../../../src/analysis/trends/pipelines.ts';
import { ORDERS } from '../../../src/analysis/trends/versions.ts';
import { pipelinesIn } from '../../host/pipelines.ts';
import { isSummarised } from '../../host/search/jobs.ts';
import type { RunRow } from '../../host/source.ts';
import { Card, ErrorMessage, Loading } from '../../shared/components.tsx';
import { SelectField } from '../../shared/Field.tsx';
import { t, tr } from '../../shared/language.ts';
import { go, href } from '../../shared/router.ts';
import { useRecentRuns } from '../hooks.ts';
import { queryValue, trendsHref } from './address.ts';
import { runCount, Trend } from './Trend.tsx';

const Empty = () => (
  <Card title={t('No runs yet', '還沒有跑程')}>
    <p>
      {t(
        'Record or import some runs, change a prompt or a tool, and record some more. This page groups the runs by version automatically, and shows which findings went away and which are new.',
        '先錄製或匯入幾次跑程，修改提示或工具後再錄幾次。這一頁會自動依版本分組，不必加標籤，並指出哪些問題消失或出現。',
      )}
    </p>
    <p>
      <a href={href()}>{t('Get started', '開始使用')}</a>
    </p>
  </Card>
);

function Pipelines({ rows }: { rows: RunRow[] }) {
  const pipelines = useMemo(() => pipelinesIn(rows), [rows]);
  const pipeline = pipelines.find(({ id }) => id === queryValue('pipeline')) ?? pipelines[0];
  if (!pipeline) return <Empty />;
  const by = roleNamed(pipeline, queryValue('by'));
  const choose = (id: string, role: string) => go(trendsHref({ pipeline: id, by: role, versions: '', rule: '' }));
  return (
    <>
      <div class="fields">
        <SelectField
          label={t('Pipeline', '流程')}
          value={pipeline.id}
          options={pipelines.map(({ id, name, runs }) => [id, `${tr(name)} · ${runCount(runs.length)}`])}
          onValue={(id) => choose(id, '')}
        />
        <SelectField
          label={t('Versions of', '版本依據')}
          value={by?.id ?? ''}
          options={[
            ['', t('All roles', '所有角色')],
            ...pipeline.roles.map(({ id, name }): [string, string] => [id, tr(name)]),
          ]}
          onValue={(role) => choose(pipeline.id, role)}
        />
      </div>
      <p class="muted">
        {pipeline.order === 'given'
          ? t(
              'Some runs have no recorded time, so they are in the order they were imported.',
              '有些跑程沒有時間，依匯入的時間排列。',
            )
          : tr(ORDERS[pipeline.order])}
      </p>
      <Trend pipeline={pipeline} by={by} rows={new Map(rows.map((row) => [row.id, row]))} />
    </>
  );
}

export function TrendsPage() {
  const { value: rows, error } = useRecentRuns(Number.POSITIVE_INFINITY);
  // A run being recorded still has its last sample. Wait for runs that have none, since leaving them out would skew
  // every count.
  const unread = rows?.filter((row) => !isSummarised(row) && !row.summary?.sample).length ?? 0;
  const unreadable = rows?.filter(({ summary }) => summary?.unreadable).length ?? 0;
  return (
    <>
      <h1>{t('Trends', '趨勢')}</h1>
      <ErrorMessage error={error} />
      {!error && (!rows || unread > 0) && <Loading />}
      {unread > 0 && <p class="muted">{t(`Reading ${runCount(unread)}…`, `正在讀取 ${unread} 次跑程…`)}</p>}
      {unreadable > 0 && (
        <p class="note warning">
          {t(`Left out: ${runCount(unreadable)} that cannot be read.`, `未列入 ${unreadable} 次無法讀取的跑程。`)}
        </p>
      )}
      {rows && unread === 0 && <Pipelines rows={rows} />}
    </>
  );
}
