import { useLayoutEffect, useRef } from 'preact/hooks';
import { t, tr } from '../shared/language.ts';
import { href } from '../shared/router.ts';
import { useRun } from './context.ts';
import type { TabGroup } from './profile-views.ts';

/** One line of tabs in named groups. Where it does not fit, it scrolls to the current one. */
export function RunTabs({ groups, current }: { groups: TabGroup[]; current: string }) {
  const { id } = useRun();
  const bar = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const [box, tab] = [bar.current, bar.current?.querySelector<HTMLElement>('[aria-current]')];
    if (!box || !tab) return;
    // An observer reports once at its start, and again when a pane, the window or the language changes a width.
    const widths = new ResizeObserver(() => {
      box.scrollLeft = tab.offsetLeft - (box.clientWidth - tab.offsetWidth) / 2;
    });
    for (const element of [box, tab]) widths.observe(element);
    return () => widths.disconnect();
  }, [current]);
  return (
    <nav ref={bar} class="tabs lined run-tabs" aria-label={t('Views of this run', '這次跑程的檢視')}>
      {groups.map(({ name, tabs }) => (
        <div key={tabs[0]?.id} class="tab-group">
          {name && <span class="eyebrow">{tr(name)}</span>}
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
