import { titleOf } from '../../src/core/recording/names.ts';
import type { RunRow } from '../../src/store/database.ts';
import { callCount, dateTime, joined } from '../shared/format.ts';
import { t } from '../shared/language.ts';
import { href } from '../shared/router.ts';

export function Sidebar({ rows, current }: { rows: RunRow[]; current: string }) {
  return (
    <nav class="sidebar" aria-label={t('Recent runs', '最近的跑程')}>
      <ul class="plain">
        {rows.map((row) => (
          <li key={row.id}>
            <a href={href('run', row.id)} aria-current={row.id === current ? 'page' : undefined}>
              <strong class="clip">{titleOf(row)}</strong>
              <span class="muted">{joined(dateTime(row.at), callCount(row.calls))}</span>
            </a>
          </li>
        ))}
      </ul>
    </nav>
  );
}
