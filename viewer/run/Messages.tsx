import type { ComponentProps } from 'preact';
import type { Message, ProviderError, ProviderToolCall, ToolCall } from '../../src/model/provider.ts';
import { parseJson, unique } from '../../src/util/json.ts';
import { count, plural } from '../../src/util/text.ts';
import { Fold, Tag } from '../shared/components.tsx';
import { joined } from '../shared/format.ts';
import { HighlightedText, useHasHighlight } from '../shared/highlights.tsx';
import { t, tr } from '../shared/language.ts';
import { DataText, ModelText } from '../shared/ModelText.tsx';
import { ATTACHMENT_KINDS, Attachments } from './Attachments.tsx';

/** A fold that opens by itself where one of its texts is marked. */
function TextFold({ texts, open, ...fold }: ComponentProps<typeof Fold> & { texts: (string | null | undefined)[] }) {
  const holdsMark = useHasHighlight(texts);
  return <Fold key={holdsMark} open={open || holdsMark} {...fold} />;
}

const isBlank = (json: string) => /^\s*(\{\s*\})?\s*$/.test(json);

export function ToolArguments({ toolCall }: { toolCall: ToolCall }) {
  const isJson = parseJson(toolCall.arguments || '{}') !== undefined;
  return (
    <>
      <p>
        <code>
          <strong>
            <HighlightedText text={toolCall.name} />
          </strong>
        </code>{' '}
        {!isJson && <Tag tone="error">{t('The arguments are not JSON', '參數不是 JSON')}</Tag>}
        {toolCall.cameAsObject && (
          <Tag tone="warning">{t('The arguments came as an object, not a string', '參數是物件，不是字串')}</Tag>
        )}
      </p>
      {!isBlank(toolCall.arguments) && <DataText text={toolCall.arguments} preview={500} />}
    </>
  );
}

export const ToolCalls = ({ toolCalls }: { toolCalls: ToolCall[] }) => (
  <>
    {toolCalls.map((toolCall, position) => (
      <ToolArguments key={position} toolCall={toolCall} />
    ))}
  </>
);

/** Tools that the provider ran. Their arguments can be code or a query, so they are not checked as JSON. */
export const ProviderTools = ({ toolCalls = [] }: { toolCalls: ProviderToolCall[] | undefined }) => (
  <>
    {toolCalls.map(({ name, arguments: input, result }, position) => (
      <div key={position} class="message stack tight">
        <p>
          <code>
            <strong>{name}</strong>
          </code>{' '}
          <Tag>{t('Run by the provider', '由供應商執行')}</Tag>
        </p>
        {!isBlank(input) && <DataText text={input} preview={500} />}
        {result && (
          <TextFold title={t('Result', '結果')} texts={[result]}>
            <DataText text={result} preview={600} />
          </TextFold>
        )}
      </div>
    ))}
  </>
);

export const Reasoning = ({ text, open = false }: { text: string | undefined; open?: boolean }) =>
  text ? (
    <TextFold title={t("The model's reasoning", '模型的思考')} open={open} texts={[text]}>
      <ModelText text={text} preview={600} />
    </TextFold>
  ) : null;

function outline({ text, toolCalls, toolName, providerToolCalls = [], attachments = [] }: Message): string {
  const tools = [...providerToolCalls, ...toolCalls].map(({ name }) => name).join(', ');
  const length = t(plural(text.length, 'character'), `${count(text.length)} 個字元`);
  const kinds = unique(attachments.map(({ kind }) => tr(ATTACHMENT_KINDS[kind])));
  return joined(toolName, tools || ((text || kinds.length === 0) && length), ...kinds);
}

export function MessageView({ message, open }: { message: Message; open: boolean }) {
  const { role, text } = message;
  const Text = role === 'tool' ? DataText : ModelText;
  return (
    <div class="message">
      <TextFold
        open={open}
        texts={[text, message.reasoning, ...message.toolCalls.map((toolCall) => toolCall.arguments)]}
        title={
          <>
            <strong>{role}</strong> <span class="muted">{outline(message)}</span>{' '}
            {message.isError && <Tag tone="error">{t('The tool failed', '工具執行失敗')}</Tag>}
          </>
        }
      >
        <Reasoning text={message.reasoning} />
        <ProviderTools toolCalls={message.providerToolCalls} />
        {text && <Text text={text} preview={1200} />}
        <Attachments attachments={message.attachments} />
        <ToolCalls toolCalls={message.toolCalls} />
      </TextFold>
    </div>
  );
}

export function ErrorView({ error }: { error: ProviderError }) {
  return (
    <>
      <p class="note error">
        <HighlightedText text={error.message.slice(0, 2000)} />
      </p>
      {error.failedGeneration && (
        <>
          <p>
            {t(
              'The model wrote an invalid tool call, and the provider rejected it.',
              '模型寫出無效的工具呼叫，被供應商拒絕了。',
            )}
          </p>
          <DataText text={error.failedGeneration} preview={1200} />
        </>
      )}
    </>
  );
}
