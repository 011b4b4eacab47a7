import { roleOfCall, type Thread, type Turn } from '../../src/model/run.ts';
import { count, excerpt, plural } from '../../src/util/text.ts';
import type { ViewProps } from '../shared/app-views.ts';
import { joined, withoutMarkup } from '../shared/format.ts';
import { LongList } from '../shared/LongList.tsx';
import { t } from '../shared/language.ts';
import { threadHref, useRun } from './context.ts';
import { RoleName } from './RoleName.tsx';
import { NewMessagesCard, ReplyCard, ToolWithResult } from './StepParts.tsx';
import { Stepper } from './Stepper.tsx';

export function TurnLink({ turn }: { turn: Turn }) {
  const { id, run } = useRun();
  const turns = run.threads[turn.thread]?.turns ?? [];
  const step = turns.indexOf(turn) + 1;
  return (
    <a href={threadHref(id, turn.thread, step)}>
      {t(`Step ${step} of ${turns.length} in its thread`, `對話串的第 ${step} 步，共 ${turns.length} 步`)}
    </a>
  );
}

function ThreadLink({ thread, isCurrent }: { thread: Thread; isCurrent: boolean }) {
  const { id, run } = useRun();
  const { turns } = thread;
  const role = turns[0] && roleOfCall(run, turns[0].call);
  const opening = turns[0]?.newMessages.find((message) => message.role === 'user')?.text ?? '';
  return (
    <a href={threadHref(id, thread.index)} aria-current={isCurrent ? 'page' : undefined}>
      <strong>{role && <RoleName role={role} />}</strong>
      <span class="muted">
        {joined(
          t(plural(turns.length, 'step'), `${count(turns.length)} 步`),
          turns[0] && t(`from call ${turns[0].call.index}`, `從呼叫 ${turns[0].call.index} 開始`),
          excerpt(withoutMarkup(opening), 120),
        )}
      </span>
    </a>
  );
}

function ThreadList({ current }: { current: Thread }) {
  const label = t('Threads', '對話串');
  return (
    <nav class="thread-box" data-place="threads" aria-label={label}>
      <LongList
        name="threads"
        class="thread-rows"
        label={label}
        items={useRun().run.threads}
        keyOf={({ index }) => index}
        rowHeight={44}
        current={current}
      >
        {(thread) => <ThreadLink thread={thread} isCurrent={thread === current} />}
      </LongList>
    </nav>
  );
}

function TurnView({ turn: { call, thread, previous, newMessages, isRetry, tools } }: { turn: Turn }) {
  return (
    <>
      {previous && previous.thread !== thread && (
        <p class="note">
          {t('This thread branches off from another: ', '這個對話串從另一個分支出來：')}
          <TurnLink turn={previous} />
        </p>
      )}
      <div class="columns">
        <NewMessagesCard
          call={call}
          newMessages={newMessages}
          isRetry={isRetry}
          isOpen={(message) => message === newMessages.at(-1)}
        />
        <ReplyCard call={call}>
          {tools.map((tool, position) => (
            <ToolWithResult key={position} tool={tool} />
          ))}
        </ReplyCard>
      </div>
    </>
  );
}

export function Threads({ item, part }: ViewProps) {
  const { id, run } = useRun();
  const thread = run.threads[Number(item)] ?? run.threads[0];
  if (!thread)
    return <p class="note">{t('This run has no conversation that can be read.', '這次跑程沒有能解讀的對話。')}</p>;
  return (
    <>
      <ThreadList current={thread} />
      <Stepper
        key={thread.index}
        steps={thread.turns}
        item={part}
        addressOf={(number) => threadHref(id, thread.index, number)}
        isTinted={({ tools }) => tools.length > 0}
        legend={t('Shaded steps call a tool.', '有底色的步驟會呼叫工具。')}
        show={(turn) => <TurnView turn={turn} />}
      />
    </>
  );
}
