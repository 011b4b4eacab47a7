import type { RenderableProps } from 'preact';
import type { Call } from '../../src/model/call.ts';
import type { Choice } from '../../src/model/provider.ts';
import { plural } from '../../src/util/text.ts';
import { t } from '../shared/language.ts';
import { ModelText } from '../shared/ModelText.tsx';
import { Attachments } from './Attachments.tsx';
import { ErrorView, ProviderTools, Reasoning, ToolCalls } from './Messages.tsx';

const hasContent = (choice: Choice): boolean =>
  Boolean(choice.text || choice.reasoning || choice.reasoningHidden || choice.refused) ||
  choice.toolCalls.length + choice.providerToolCalls.length + choice.attachments.length > 0;

export const hasReplyContent = ({ reply }: Call): boolean =>
  reply.error !== null || reply.vectors !== undefined || [reply, ...reply.otherChoices].some(hasContent);

function ChoiceView({ choice, showReasoning, children }: RenderableProps<{ choice: Choice; showReasoning: boolean }>) {
  return (
    <>
      <Reasoning text={choice.reasoning} open={showReasoning} />
      {choice.reasoningHidden && !choice.reasoning && (
        <p class="muted">
          {t(
            'The model reasoned first, but the provider did not return its reasoning.',
            '模型有思考，但供應商沒有提供內容。',
          )}
        </p>
      )}
      <ProviderTools toolCalls={choice.providerToolCalls} />
      {choice.refused && <p class="note warning">{t('The model refused.', '模型拒絕回答。')}</p>}
      {choice.text && <ModelText text={choice.text} />}
      <Attachments attachments={choice.attachments} />
      {children ?? <ToolCalls toolCalls={choice.toolCalls} />}
      {choice.finishReason && (
        <p class="muted">
          {t('Finish reason: ', '結束原因：')}
          <code>{choice.finishReason}</code>
        </p>
      )}
    </>
  );
}

/** If given, `children` replace the first choice's tool calls. A caller uses this to show them with their results. */
export function ReplyView({
  call: { reply },
  showReasoning = false,
  children,
}: RenderableProps<{ call: Call; showReasoning?: boolean }>) {
  const choices = [reply, ...reply.otherChoices];
  return (
    <>
      {reply.error && <ErrorView error={reply.error} />}
      {reply.vectors && !reply.error && (
        <p>
          {t(
            `${plural(reply.vectors.count, 'vector')} of ${plural(reply.vectors.dimensions, 'number')}.`,
            `${reply.vectors.count} 個向量，各有 ${reply.vectors.dimensions} 個數值。`,
          )}
        </p>
      )}
      {choices.map((choice, position) => (
        <div key={position} class="choice stack tight">
          {choices.length > 1 && (
            <h3>
              {t(`Choice ${position + 1} of ${choices.length}`, `第 ${position + 1} 個回答，共 ${choices.length} 個`)}
            </h3>
          )}
          <ChoiceView choice={choice} showReasoning={showReasoning}>
            {position === 0 ? children : null}
          </ChoiceView>
        </div>
      ))}
      {reply.endedEarly && (
        <p class="note warning">{t('The stream ended before the reply was complete.', '串流還沒結束就中斷了。')}</p>
      )}
      {reply.pending && (
        <p class="note">
          {t('The provider had not finished this work when it replied.', '供應商回覆時還沒完成這項工作。')}
        </p>
      )}
    </>
  );
}
