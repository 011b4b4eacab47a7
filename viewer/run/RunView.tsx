import type { ComponentType, RenderableProps } from 'preact';
import { say, type Text } from '../../src/core/text.ts';
import { ROLE_NAMES } from '../../src/line-chat-maker/roles.ts';
import { t, tr } from '../shared/language.ts';
import { Guard, Tabs } from '../shared/parts.tsx';
import { href } from '../shared/router.ts';
import { Calls } from './Calls.tsx';
import { CallView } from './CallView.tsx';
import { ChatVersions } from './ChatVersions.tsx';
import { Critic } from './Critic.tsx';
import { RunContext, type ShownRun, useRun } from './context.ts';
import { Executor } from './Executor.tsx';
import { Overview } from './Overview.tsx';
import { Pictures } from './Pictures.tsx';
import { Writer } from './Writer.tsx';

type ViewProps = { item: string | undefined };

function CallsOrCall({ item }: ViewProps) {
  const call = useRun().run.calls[Number(item)];
  return call ? <CallView key={call.index} call={call} /> : <Calls />;
}

const VIEWS: { id: string; name: Text; View: ComponentType<ViewProps>; anySite?: true }[] = [
  { id: 'overview', name: say('Overview', '總覽'), View: Overview, anySite: true },
  { id: 'writer', name: ROLE_NAMES.writer, View: Writer },
  { id: 'critic', name: ROLE_NAMES.critic, View: Critic },
  { id: 'executor', name: ROLE_NAMES.executor, View: Executor },
  { id: 'pictures', name: say('Pictures', '圖片'), View: Pictures },
  { id: 'phone', name: say('Phone', '手機'), View: ChatVersions },
  { id: 'calls', name: say('Calls', '呼叫'), View: CallsOrCall, anySite: true },
];

export function RunView({
  shown,
  path: [wanted, item],
  children,
}: RenderableProps<{ shown: ShownRun; path: string[] }>) {
  const views = VIEWS.filter(({ anySite }) => anySite || shown.run.fromApp);
  const { id, View } = views.find((view) => view.id === wanted) ?? { id: 'overview', View: Overview };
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
        <View item={item} />
      </Guard>
    </RunContext.Provider>
  );
}
