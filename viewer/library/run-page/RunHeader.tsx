import { useEffect } from 'preact/hooks';
import { subjectOf, titleOf } from '../../../src/analysis/overview/titles.ts';
import { startedAt } from '../../../src/model/recording-id.ts';
import type { Run } from '../../../src/model/run.ts';
import { excerpt } from '../../../src/util/text.ts';
import type { RunRow } from '../../host/source.ts';
import { FindingCount } from '../../run/FindingCount.tsx';
import { Tag } from '../../shared/components.tsx';
import { dateTime, joined } from '../../shared/format.ts';
import { t } from '../../shared/language.ts';
import { SidebarButton } from '../Sidebar.tsx';
import { RunActions } from './RunActions.tsx';

export function RunHeader({ run, row }: { run: Run; row: RunRow }) {
  const { recording } = run;
  const [title, at] = [excerpt(titleOf(recording), 120), startedAt(recording)];
  const subject = recording.name && excerpt(subjectOf(recording), 200);
  useEffect(() => {
    document.title = joined(title, 'Crew Recorder');
    return () => {
      document.title = 'Crew Recorder';
    };
  }, [title]);
  return (
    <div class="run-header">
      <SidebarButton />
      <div class="run-title">
        <h1 title={joined(title, subject)}>
          {title} {subject && <span class="subject">{subject}</span>}
        </h1>
        <p class="muted">
          <FindingCount id={recording.id} run={run} />
          {recording.exchanges.some(({ state }) => state === 'pending') && <Tag tone="good">{t('Live', '進行中')}</Tag>}{' '}
          {joined(at && dateTime(at), recording.page)}
        </p>
      </div>
      <RunActions run={run} row={row} />
    </div>
  );
}
