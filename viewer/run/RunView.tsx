import type { RenderableProps } from 'preact';
import { say } from '../../src/util/text.ts';
import type { RunTab, TabGroup } from '../shared/app-views.ts';
import { ErrorBoundary } from '../shared/components.tsx';
import { lazyComponent } from '../shared/lazy-component.tsx';
import { WithCallPane } from './CallPane.tsx';
import { RunContext, type ShownRun } from './context.ts';
import { TraceOffer } from './map/TraceOffer.tsx';
import { NOTES } from './notes/NotesView.tsx';
import { Overview } from './Overview.tsx';
import { RunTabs } from './RunTabs.tsx';

const Handoffs = lazyComponent(() => import('./map/Handoffs.tsx'), 'Handoffs');
const Threads = lazyComponent(() => import('./Threads.tsx'), 'Threads');
const Tokens = lazyComponent(() => import('./Tokens.tsx'), 'Tokens');
const Calls = lazyComponent(() => import('./Calls.tsx'), 'Calls');

const OVERVIEW: RunTab = { id: 'overview', name: say('Overview', '總覽'), View: Overview };
const HANDOFFS: RunTab = { id: 'handoffs', name: say('Hand-offs', '交接'), View: Handoffs };
const THREADS: RunTab = { id: 'threads', name: say('Threads', '對話串'), View: Threads };
const TOKENS: RunTab = { id: 'tokens', name: say('Tokens', 'Token'), View: Tokens };
const CALLS: RunTab = { id: 'calls', name: say('Calls', '呼叫'), View: Calls };

export function RunView({
  shown,
  path: [wanted, item, part],
  children,
}: RenderableProps<{ shown: ShownRun; path: string[] }>) {
  const groups: TabGroup[] = [
    { tabs: [OVERVIEW] },
    ...shown.views.groups,
    { tabs: [HANDOFFS, THREADS, TOKENS, CALLS] },
    { tabs: [NOTES] },
  ];
  const { id, View } = groups.flatMap(({ tabs }) => tabs).find((view) => view.id === wanted) ?? OVERVIEW;
  return (
    <RunContext.Provider value={shown}>
      <RunTabs groups={groups} current={id} />
      <WithCallPane>
        {children}
        <ErrorBoundary key={id}>
          <View item={item} part={part} />
        </ErrorBoundary>
      </WithCallPane>
      <TraceOffer />
    </RunContext.Provider>
  );
}
