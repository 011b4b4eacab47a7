import { fullTitleOf } from '../../src/analysis/overview/titles.ts';
import type { RunRow } from '../host/source.ts';
import { dateTime } from '../shared/format.ts';
import { t } from '../shared/language.ts';
import { href } from '../shared/router.ts';
import { FindingCounts } from './FindingCounts.tsx';

const ID = 'recent-runs';

/** Opens the sidebar as a drawer on a narrow screen. */
export function SidebarButton() {
  const name = t('Recent runs', '最近的跑程');
  return (
    <button type="button" class="icon sidebar-button" popovertarget={ID} aria-label={name} title={name}>
      <svg viewBox="0 0 18 18" width="18" height="18" aria-hidden="true">
        <path d="M2 4h14M2 9h14M2 14h9" fill="none" stroke="currentColor" stroke-width="1.6" stroke-linecap="round" />
      </svg>
    </button>
  );
}

const closeDrawer = () => document.getElementById(ID)?.togglePopover(false);

export function Sidebar({ rows, current }: { rows: RunRow[]; current: string }) {
  return (
    <nav id={ID} popover="auto" class="sidebar" aria-label={t('Recent runs', '最近的跑程')}>
      <ul class="plain">
        {rows.map((row) => (
          <li key={row.id}>
            <a onClick={closeDrawer} href={href('run', row.id)} aria-current={row.id === current ? 'page' : undefined}>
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
