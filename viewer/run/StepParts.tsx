// What a step shows, in a thread and in a profile's own view of one.

import type { RenderableProps } from 'preact';
import type { Call } from '../../src/model/call.ts';
import type { Message, ToolCall } from '../../src/model/provider.ts';
import { Card, Tag } from '../shared/components.tsx';
import { t } from '../shared/language.ts';
import { DataText } from '../shared/ModelText.tsx';
import { CallLine } from './CallLine.tsx';
import { MessageView, ToolArguments } from './Messages.tsx';
import { textFrom } from './notes/source.ts';
import { ReplyView } from './ReplyView.tsx';

interface News {
  call: Call;
  newMessages: Message[];
  isRetry: boolean;
  isOpen?(message: Message): boolean;
}

export function NewMessagesCard({ call, newMessages, isRetry, isOpen }: News) {
  return (
    <Card
      {...textFrom(call, 'request')}
      title={t('New in this request', '這次請求新增的內容')}
      aside={isRetry && <Tag>{t('Retry', '重試')}</Tag>}
    >
      {newMessages.length === 0 && (
        <p class="muted">
          {isRetry
            ? t('Nothing is new. The same request was sent again.', '沒有，同一個請求再送一次。')
            : t('No message.', '沒有訊息。')}
        </p>
      )}
      {newMessages.map((message, position) => (
        <MessageView key={position} message={message} open={isOpen?.(message) ?? false} />
      ))}
    </Card>
  );
}

/** The children are the reply's tool calls, with their results. */
export const ReplyCard = ({ call, children }: RenderableProps<{ call: Call }>) => (
  <Card {...textFrom(call, 'reply')} title={t('The reply', '回覆')}>
    <CallLine call={call} />
    <ReplyView call={call} showReasoning>
      {children}
    </ReplyView>
  </Card>
);

/** `children` are shown between the arguments and the result. */
export function ToolWithResult({
  tool,
  children,
}: RenderableProps<{ tool: ToolCall & { result: string | null; isError?: boolean; resultCall?: Call | null } }>) {
  return (
    <div class="message stack tight">
      <ToolArguments toolCall={tool} />
      {children}
      <p class="muted">
        {tool.result === null
          ? t('The result of this tool call was never sent to the model.', '這個工具呼叫的結果沒有再送給模型。')
          : tool.result
            ? t('Result', '結果')
            : t('Its result has no text.', '它的結果沒有文字。')}{' '}
        {tool.isError && <Tag tone="error">{t('The tool failed', '工具執行失敗')}</Tag>}
      </p>
      {tool.result && (
        <div {...(tool.resultCall && textFrom(tool.resultCall, 'request'))}>
          <DataText text={tool.result} preview={300} />
        </div>
      )}
    </div>
  );
}
