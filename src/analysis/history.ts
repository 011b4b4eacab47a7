// A request's messages as numbers, so that equal conversations are found by look-up and never by comparing calls.
import { digest } from '../core/digest.ts';
import { isObject, parseJson } from '../core/json.ts';
import type { Message, ToolCall } from '../providers/types.ts';

/** V8 hashes a very long string by its length alone, which would make a map of them quadratic. */
const LONGEST_KEY = 8000;

export type Numbering = (text: string) => number;

/** Equal texts get the same number, from 1. */
export function newNumbering(): Numbering {
  const numbers = new Map<string, number>();
  return (text) => {
    const key = text.length > LONGEST_KEY ? digest([text]) : text;
    if (!numbers.has(key)) numbers.set(key, numbers.size + 1);
    return numbers.get(key) ?? 0;
  };
}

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

/** Instructions are left out: they can change while a conversation goes on. */
export function historyOf(messages: Message[], numberOf: Numbering): Entry[] {
  const entries: Entry[] = [];
  for (const [position, message] of messages.entries()) {
    if (isInstruction(message)) continue;
    const [last, isReply, end] = [entries.at(-1), message.role === 'assistant', position + 1];
    if (isReply && last?.isReply) {
      last.text += message.text;
      last.toolCalls.push(...message.toolCalls);
      last.end = end;
    } else {
      const content = isReply ? 0 : messageContent(message, numberOf);
      entries.push({ isReply, text: message.text, toolCalls: [...message.toolCalls], content, prefix: 0, end });
    }
  }
  for (const [position, entry] of entries.entries()) {
    if (entry.isReply) entry.content = replyContent(entry.text, entry.toolCalls, numberOf);
    entry.prefix = numberOf(`${entries[position - 1]?.prefix ?? 0}+${entry.content}`);
  }
  return entries;
}
