import type { RenderableProps } from 'preact';
import { say } from '../../src/core/text.ts';
import { viewsOf } from '../profiles.ts';
import { t, tr } from '../shared/language.ts';
import { Guard, Tabs } from '../shared/parts.tsx';
import { href } from '../shared/router.ts';
import { Calls } from './Calls.tsx';
import { CallView } from './CallView.tsx';
import { RunContext, type ShownRun, useRun } from './context.ts';
import { Handoffs } from './map/Handoffs.tsx';
import { TraceOffer } from './map/TraceOffer.tsx';
import { Overview } from './Overview.tsx';
import type { RunTab, ViewProps } from './profile-views.ts';
import { Threads } from './Threads.tsx';
import { TOKENS } from './Tokens.tsx';

function CallsOrCall({ item }: ViewProps) {
  const call = useRun().run.calls[Number(item)];
  return call ? <CallView key={call.index} call={call} /> : <Calls />;
}

const OVERVIEW: RunTab = { id: 'overview', name: say('Overview', '總覽'), View: Overview };
const HANDOFFS: RunTab = { id: 'handoffs', name: say('Hand-offs', '交接'), View: Handoffs };
const THREADS: RunTab = { id: 'threads', name: say('Threads', '對話串'), View: Threads };
const CALLS: RunTab = { id: 'calls', name: say('Calls', '呼叫'), View: CallsOrCall };

export function RunView({
  shown,
  path: [wanted, item, part],
  children,
}: RenderableProps<{ shown: ShownRun; path: string[] }>) {
  const views = [OVERVIEW, ...viewsOf(shown.run).tabs, HANDOFFS, THREADS, TOKENS, CALLS];
  const { id, View } = views.find((view) => view.id === wanted) ?? OVERVIEW;
  return (
    <RunContext.Provider value={shown}>
      <Tabs
        lined
        label={t('Views of this run', '這次跑程的檢視')}
        current={id}
        tabs={views.map((view) => [view.id, tr(view.name), href('run', shown.id, view.id)])}
      />
      {children}
      <Guard key={id === 'calls' ? `${id}/${item}` : id}>
        <View item={item} part={part} />
      </Guard>
      <TraceOffer />
    </RunContext.Provider>
  );
}
