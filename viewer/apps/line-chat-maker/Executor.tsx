import { useMemo } from 'preact/hooks';
import { describeRefusals } from '../../../src/apps/line-chat-maker/analysis/executor/dropped-messages.ts';
import { writesScript } from '../../../src/apps/line-chat-maker/analysis/executor/script.ts';
import type { ExecutorStep, ExecutorToolUse } from '../../../src/apps/line-chat-maker/analysis/executor/steps.ts';
import { unfinishedWork } from '../../../src/apps/line-chat-maker/analysis/unfinished.ts';
import { NewMessagesCard, ReplyCard, ToolWithResult } from '../../run/StepParts.tsx';
import { Stepper } from '../../run/Stepper.tsx';
import { UnfinishedNotes } from '../../run/Unfinished.tsx';
import { Card, Tag } from '../../shared/components.tsx';
import { joined, messageCount } from '../../shared/format.ts';
import { t, tr } from '../../shared/language.ts';
import { href } from '../../shared/router.ts';
import { Chat, changedRows } from './Chat.tsx';
import { useAppRun } from './context.ts';

function ToolView({ tool }: { tool: ExecutorToolUse }) {
  return (
    <ToolWithResult tool={tool}>
      {writesScript(tool.name) && (
        <p>
          {t(
            `Messages sent: ${tool.sent}. Messages in the chat afterwards: ${tool.total}.`,
            `送出 ${tool.sent} 則，之後對話共 ${tool.total} 則。`,
          )}{' '}
          {tool.dropped > 0 && <Tag tone="warning">{t(`${tool.dropped} dropped`, `${tool.dropped} 則被丟掉`)}</Tag>}
        </p>
      )}
      {tool.dropped > 0 &&
        describeRefusals(tool.refused).map((text) => (
          <p key={text.en} class="note warning dropped">
            {t('Dropped: ', '被丟掉：')}
            {tr(text)}
          </p>
        ))}
    </ToolWithResult>
  );
}

function StepView({ step }: { step: ExecutorStep }) {
  const { call, newMessages, tools, before, after } = step;
  const rows = useMemo(() => changedRows(before, after), [before, after]);
  const [added, removed] = ['added', 'removed'].map((kind) => rows.filter(({ change }) => change === kind).length);
  return (
    <div class="columns">
      <div class="stack">
        <NewMessagesCard call={call} newMessages={newMessages} isRetry={newMessages.length === 0} />
        <ReplyCard call={call}>
          {tools.map((tool, position) => (
            <ToolView key={position} tool={tool} />
          ))}
        </ReplyCard>
      </div>
      <div class="watched">
        <Card
          title={t('The chat after this step', '這一步之後的對話')}
          aside={
            <span class="muted">
              {joined(messageCount(after.messages.length), added && `+${added}`, removed && `−${removed}`)}
            </span>
          }
        >
          <Chat script={after} rows={rows} />
        </Card>
      </div>
    </div>
  );
}

export function Executor({ item }: { item: string | undefined }) {
  const { id, run } = useAppRun();
  const { steps } = run;
  const unfinished = useMemo(() => unfinishedWork(run), [run]);
  if (steps.length === 0)
    return <p class="note">{t('The executor was not called in this run.', '這次跑程沒有呼叫執行者。')}</p>;
  return (
    <>
      <UnfinishedNotes work={unfinished.filter(({ call }) => steps.some((one) => one.call === call))} />
      <Stepper
        steps={steps}
        item={item}
        addressOf={(number) => href('run', id, 'executor', number)}
        isTinted={({ tools }) => tools.some(({ name }) => writesScript(name))}
        legend={t('Shaded steps write to the chat.', '有底色的步驟會寫入對話。')}
        show={(step) => <StepView step={step} />}
      />
    </>
  );
}
