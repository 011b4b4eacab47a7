// A request's messages as numbers, so that equal conversations are found by look-up and never by comparing calls.

import { isObject, parseJson } from '../core/json.ts';
import { memoize, memoizeByItems } from '../core/memoize.ts';
import type { Numbering } from '../core/numbering.ts';
import type { Message, ToolCall } from '../providers/types.ts';

/** One message to the model, or all the messages that one reply was sent back as. */
export interface Entry {
  isReply: boolean;
  text: string;
  toolCalls: ToolCall[];
  /** What it says, apart from ids, spacing and reasoning. */
  content: number;
  /** Stands for the conversation up to and including it. */
  prefix: number;
  /** The position of the message after it. */
  end: number;
}

export const isInstruction = ({ role }: Message): boolean => role === 'system' || role === 'developer';

const sortKeys = (_: string, value: unknown) =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** SDKs parse the arguments and write them again in their own way. */
export function signatureOf({ name, arguments: written }: ToolCall): string {
  const value = parseJson(written.trim() || '{}');
  return `${name}(${value === undefined ? written : JSON.stringify(value, sortKeys)})`;
}

export function replyContent(text: string, toolCalls: ToolCall[], numberOf: Numbering): number {
  const words = text.replace(/^\s*<(think|thinking)>.*?<\/\1>/s, '').replace(/\s+/g, '');
  return numberOf(['assistant', words, ...toolCalls.map(signatureOf)].join('\n'));
}

function messageContent({ role, text, attachments = [] }: Message, numberOf: Numbering): number {
  const attached = attachments.map(({ name, data }) => numberOf(data || name));
  return numberOf(`${role} ${attached}\n${text.trim()}`);
}

/** Reads requests' messages as entries. Instructions are left out: they can change while a conversation goes on. */
export function historyReader(numberOf: Numbering): (messages: Message[]) => Entry[] {
  const contentOf = memoize((message: Message) => messageContent(message, numberOf));
  const readReply = memoizeByItems((parts: Message[]) => {
    const [text, toolCalls] = [parts.map((part) => part.text).join(''), parts.flatMap((part) => part.toolCalls)];
    return { text, toolCalls, content: replyContent(text, toolCalls, numberOf) };
  });
  return (messages) => {
    const entries: Entry[] = [];
    const add = (
      isReply: boolean,
      { text, toolCalls }: Pick<Entry, 'text' | 'toolCalls'>,
      content: number,
      end: number,
    ) =>
      entries.push({
        isReply,
        text,
        toolCalls,
        content,
        prefix: numberOf(`${entries.at(-1)?.prefix ?? 0}+${content}`),
        end,
      });
    let [replyParts, replyEnd] = [[] as Message[], 0];
    function endReply(): void {
      if (replyParts.length === 0) return;
      const reply = readReply(replyParts);
      add(true, reply, reply.content, replyEnd);
      replyParts = [];
    }
    for (const [position, message] of messages.entries()) {
      if (message.role === 'assistant') {
        replyParts.push(message);
        replyEnd = position + 1;
      } else if (!isInstruction(message)) {
        endReply();
        add(false, message, contentOf(message), position + 1);
      }
    }
    endReply();
    return entries;
  };
}
