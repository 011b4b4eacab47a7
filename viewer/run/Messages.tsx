import { parseJson } from '../../src/core/json.ts';
import { count } from '../../src/core/text.ts';
import type { Message, ModelReply, ProviderError, ToolCall } from '../../src/providers/types.ts';
import { LongText } from '../shared/LongText.tsx';
import { t } from '../shared/language.ts';
import { Fold, Tag } from '../shared/parts.tsx';

const MAX_INDENTED = 2_000_000;

/** JSON with its escapes decoded, and any other text as it is. */
export function readableJson(text: string): string {
  const value = text.length < MAX_INDENTED ? parseJson(text) : undefined;
  return typeof value === 'object' ? JSON.stringify(value, null, 2) : text;
}

export function ToolArguments({ toolCall }: { toolCall: ToolCall }) {
  const isJson = parseJson(toolCall.arguments || '{}') !== undefined;
  return (
    <>
      <p>
        <code>
          <strong>{toolCall.name}</strong>
        </code>{' '}
        {!isJson && <Tag tone="error">{t('The arguments are not JSON', '參數不是 JSON')}</Tag>}
        {toolCall.cameAsObject && (
          <Tag tone="warning">{t('The arguments came as an object, not a string', '參數是物件，不是字串')}</Tag>
        )}
      </p>
      {!/^\s*(\{\s*\})?\s*$/.test(toolCall.arguments) && (
        <LongText text={readableJson(toolCall.arguments)} preview={500} />
      )}
    </>
  );
}

export function MessageView({ message: { role, text, toolCalls }, open }: { message: Message; open: boolean }) {
  const length = t(`${count(text.length)} characters`, `${count(text.length)} 個字元`);
  return (
    <div class="message">
      <Fold
        open={open}
        title={
          <>
            <strong>{role}</strong> <span class="muted">{toolCalls.map(({ name }) => name).join(', ') || length}</span>
          </>
        }
      >
        {text && <LongText text={role === 'tool' ? readableJson(text) : text} prose={role !== 'tool'} preview={1200} />}
        {toolCalls.map((toolCall, position) => (
          <ToolArguments key={position} toolCall={toolCall} />
        ))}
      </Fold>
    </div>
  );
}

export function ErrorView({ error }: { error: ProviderError }) {
  return (
    <>
      <p class="note error">{error.message.slice(0, 2000)}</p>
      {error.failedGeneration && (
        <>
          <p>
            {t(
              "This was the model's mistake: the provider refused the tool call that it wrote.",
              '這是模型的錯：它寫出的工具呼叫被供應商拒絕了。',
            )}
          </p>
          <LongText text={error.failedGeneration} preview={1200} />
        </>
      )}
    </>
  );
}

/** A reply's error, reasoning and text. Its tool calls are left to the caller, who may know their results. */
export function ReplyText({ reply, showReasoning = false }: { reply: ModelReply; showReasoning?: boolean }) {
  return (
    <>
      {reply.error && <ErrorView error={reply.error} />}
      {reply.reasoning && (
        <Fold title={t("The model's reasoning", '模型的思考')} open={showReasoning}>
          <LongText text={reply.reasoning} prose preview={600} />
        </Fold>
      )}
      {reply.text && <LongText text={reply.text} prose />}
    </>
  );
}
