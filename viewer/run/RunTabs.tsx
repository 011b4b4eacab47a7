import type { TabGroup } from '../shared/app-views.ts';
import { t, tr } from '../shared/language.ts';
import { href } from '../shared/router.ts';
import { useTabStrip } from '../shared/tab-strip.ts';
import { useRun } from './context.ts';

/** One line of tabs, with a divider between groups. */
export function RunTabs({ groups, current }: { groups: TabGroup[]; current: string }) {
  const { id } = useRun();
  const bar = useTabStrip(current);
  return (
    <nav ref={bar} class="tabs lined run-tabs" aria-label={t('Views of this run', '這次跑程的檢視')}>
      {groups.map(({ tabs }) => (
        <div key={tabs[0]?.id} class="tab-group">
          {tabs.map((tab) => (
            <a key={tab.id} href={href('run', id, tab.id)} aria-current={tab.id === current ? 'page' : undefined}>
              {tr(tab.name)}
            </a>
          ))}
        </div>
      ))}
    </nav>
  );
}
