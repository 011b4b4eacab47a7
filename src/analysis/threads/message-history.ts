// Turns a request's messages into numbers, so that equal conversations are found by a look-up, without comparing calls.

import type { Message, ToolCall } from '../../model/provider.ts';
import { isObject, parseJson } from '../../util/json.ts';
import { memoize, memoizeByItems } from '../../util/memoize.ts';
import type { Numbering } from '../../util/text-ids.ts';

/** One message to the model, or all the messages that one reply was sent back as. */
export interface Entry {
  isReply: boolean;
  text: string;
  toolCalls: ToolCall[];
  /** A number that is equal for equal contents, ignoring ids, spacing and reasoning. */
  content: number;
  /** A number that is equal for equal conversations, up to and including this entry. */
  prefix: number;
  /** The position of the message after it. */
  end: number;
}

export const isInstruction = ({ role }: Message): boolean => role === 'system' || role === 'developer';

const sortKeys = (_: string, value: unknown) =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** A tool call in one canonical form, because SDKs parse the arguments and serialise them again in their own way. */
export const signatureOf = memoize(({ name, arguments: written }: ToolCall): string => {
  const value = parseJson(written.trim() || '{}');
  return `${name}(${value === undefined ? written : JSON.stringify(value, sortKeys)})`;
});

export function replyContent(text: string, toolCalls: ToolCall[], numberOf: Numbering): number {
  const words = text.replace(/^\s*<(think|thinking)>.*?<\/\1>/s, '').replace(/\s+/g, '');
  return numberOf(['assistant', words, ...toolCalls.map(signatureOf)].join('\n'));
}

export function messageContent({ role, text, attachments = [] }: Message, numberOf: Numbering): number {
  const attached = attachments.map(({ name, data }) => numberOf(data || name));
  return numberOf(`${role} ${attached}\n${text.trim()}`);
}

/** Gives each pair of a prefix and the content that follows it a number of its own, from 1. */
function newPrefixes(): (before: number, content: number) => number {
  const following = [new Map<number, number>()];
  return (before, content) => {
    const known = following[before]?.get(content);
    if (known) return known;
    following[before]?.set(content, following.length);
    return following.push(new Map()) - 1;
  };
}

type EntryContent = Omit<Entry, 'prefix' | 'end'>;

/** Reads requests' messages as entries. Instructions are left out: they can change while a conversation goes on. */
export function historyReader(numberOf: Numbering): (messages: Message[]) => Entry[] {
  const prefixAfter = newPrefixes();
  const readMessage = memoize((message: Message): EntryContent => {
    const { text, toolCalls } = message;
    return { isReply: false, text, toolCalls, content: messageContent(message, numberOf) };
  });
  const readReply = memoizeByItems((parts: Message[]): EntryContent => {
    const [text, toolCalls] = [parts.map((part) => part.text).join(''), parts.flatMap((part) => part.toolCalls)];
    return { isReply: true, text, toolCalls, content: replyContent(text, toolCalls, numberOf) };
  });
  return (messages) => {
    const entries: Entry[] = [];
    let prefix = 0;
    function add({ isReply, text, toolCalls, content }: EntryContent, end: number): void {
      prefix = prefixAfter(prefix, content);
      entries.push({ isReply, text, toolCalls, content, prefix, end });
    }
    const replyParts: Message[] = [];
    let [end, replyEnd] = [0, 0];
    for (const message of messages) {
      end++;
      if (message.role === 'assistant') {
        replyParts.push(message);
        replyEnd = end;
      } else if (!isInstruction(message)) {
        if (replyParts.length > 0) add(readReply(replyParts.splice(0)), replyEnd);
        add(readMessage(message), end);
      }
    }
    if (replyParts.length > 0) add(readReply(replyParts), replyEnd);
    return entries;
  };
}
