import { fullTitleOf } from '../../src/analysis/titles.ts';
import type { RunRow } from '../../src/store/rows.ts';
import { dateTime } from '../shared/format.ts';
import { t } from '../shared/language.ts';
import { href } from '../shared/router.ts';
import { FindingCounts } from './library/FindingCounts.tsx';

export function Sidebar({ rows, current }: { rows: RunRow[]; current: string }) {
  return (
    <nav class="sidebar" aria-label={t('Recent runs', '最近的跑程')}>
      <ul class="plain">
        {rows.map((row) => (
          <li key={row.id}>
            <a href={href('run', row.id)} aria-current={row.id === current ? 'page' : undefined}>
              <strong class="clip">{fullTitleOf(row)}</strong>
              <span class="muted">{dateTime(row.at)}</span>
              <FindingCounts row={row} />
            </a>
          </li>
        ))}
        <li>
          <a href={href('runs')}>{t('All runs and search →', '所有跑程與搜尋 →')}</a>
        </li>
      </ul>
    </nav>
  );
}
