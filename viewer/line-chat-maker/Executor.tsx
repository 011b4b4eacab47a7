import { useEffect, useMemo } from 'preact/hooks';
import { describeRefusals } from '../../src/profiles/line-chat-maker/dropped.ts';
import type { Step, ToolUse } from '../../src/profiles/line-chat-maker/executor.ts';
import { writesScript } from '../../src/profiles/line-chat-maker/script.ts';
import { unfinishedWork } from '../../src/profiles/line-chat-maker/unfinished.ts';
import { CallLine } from '../run/CallLine.tsx';
import { MessageView, ReplyText, readableJson, ToolArguments } from '../run/Messages.tsx';
import { UnfinishedNotes } from '../run/Unfinished.tsx';
import { joined, messageCount } from '../shared/format.ts';
import { LongText } from '../shared/LongText.tsx';
import { t, tr } from '../shared/language.ts';
import { Card, Tag } from '../shared/parts.tsx';
import { go, href } from '../shared/router.ts';
import { Chat, changedRows } from './Chat.tsx';
import { useAppRun } from './context.ts';

function ToolView({ tool }: { tool: ToolUse }) {
  return (
    <div class="message stack tight">
      <ToolArguments toolCall={tool} />
      {writesScript(tool.name) && (
        <p>
          {t(
            `Sent ${tool.sent}. The chat then had ${tool.total}.`,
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
      <p class="muted">
        {tool.result === null
          ? t('No later request carries its result.', '之後沒有請求帶著它的結果。')
          : t('Result', '結果')}
      </p>
      {tool.result !== null && <LongText text={readableJson(tool.result)} preview={300} />}
    </div>
  );
}

function StepView({ step }: { step: Step }) {
  const { call, news, tools, before, after } = step;
  const rows = useMemo(() => changedRows(before, after), [before, after]);
  const [added, removed] = ['added', 'removed'].map((kind) => rows.filter(({ change }) => change === kind).length);
  return (
    <div class="columns">
      <div class="stack">
        <Card title={t('New in this request', '這次請求新增的內容')}>
          {news.length === 0 && (
            <p class="muted">{t('Nothing: the same request again.', '沒有，同一個請求再送一次。')}</p>
          )}
          {news.map((message, position) => (
            <MessageView key={position} message={message} open={false} />
          ))}
        </Card>
        <Card title={t('The reply', '回覆')}>
          <CallLine call={call} />
          <ReplyText reply={call.reply} showReasoning />
          {tools.map((tool, position) => (
            <ToolView key={position} tool={tool} />
          ))}
        </Card>
      </div>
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
  );
}

function stepLook({ call, tools }: Step): string {
  if (call.reply.error) return 'failed';
  return tools.some(({ name }) => writesScript(name)) ? 'writes' : '';
}

export function Executor({ item }: { item: string | undefined }) {
  const { id, run } = useAppRun();
  const { steps } = run;
  const unfinished = useMemo(() => unfinishedWork(run), [run]);
  const number = Math.min(steps.length, Math.max(1, Math.trunc(Number(item)) || 1));
  const address = (target: number) => href('run', id, 'executor', Math.min(steps.length, Math.max(1, target)));
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      const target = (
        { ArrowLeft: number - 1, k: number - 1, ArrowRight: number + 1, j: number + 1 } as Record<string, number>
      )[event.key];
      const isElsewhere = event.target instanceof Element && event.target.closest('input, textarea, select, dialog');
      if (target !== undefined && !isElsewhere && !event.altKey && !event.ctrlKey && !event.metaKey)
        go(address(target));
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });
  const step = steps[number - 1];
  if (!step) return <p class="note">{t('The executor was not called in this run.', '這次跑程沒有呼叫執行者。')}</p>;
  return (
    <>
      <div class="row">
        <h2 aria-live="polite">{t(`Step ${number} of ${steps.length}`, `第 ${number} 步，共 ${steps.length} 步`)}</h2>
        <a class="button" href={address(number - 1)}>
          {t('← Previous', '← 上一步')}
        </a>
        <a class="button" href={address(number + 1)}>
          {t('Next →', '下一步 →')}
        </a>
        <span class="muted">
          {t('The arrow keys step too. A tinted step writes to the chat.', '也可以用方向鍵。有底色的步驟會寫入對話。')}
        </span>
      </div>
      <nav class="steps" aria-label={t('Steps', '步驟')}>
        {steps.map((one, position) => (
          <a
            key={position}
            href={address(position + 1)}
            class={stepLook(one)}
            title={one.tools.map(({ name }) => name).join(', ')}
            aria-current={one === step ? 'step' : undefined}
          >
            {position + 1}
          </a>
        ))}
      </nav>
      <UnfinishedNotes work={unfinished.filter(({ call }) => steps.some((one) => one.call === call))} />
      <StepView key={number} step={step} />
    </>
  );
}
