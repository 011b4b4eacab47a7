import { parseJson } from '../util/json.ts';
import { explain, UserError } from '../util/text.ts';

interface Written {
  text: string | null;
  toolCalls?: { arguments: string }[] | undefined;
}

/** What a reply wrote: its text, and each tool call's arguments. */
export const textsOfReply = ({ text, toolCalls = [] }: Written): string[] => [
  ...(text || toolCalls.length === 0 ? [text ?? ''] : []),
  ...toolCalls.map((tool) => tool.arguments),
];

export function parseExpectation(source: string): RegExp {
  try {
    return new RegExp(source, /\\[pP]\{|\\u\{/.test(source) ? 'u' : '');
  } catch (error) {
    const cause = explain(error).en.replace(/^.*: /s, '');
    throw new UserError(
      `"${source}" is not a regular expression: ${cause}.`,
      `「${source}」不是有效的正規表示式：${cause}。`,
    );
  }
}

/** Some models write every character beyond ASCII as an escape, which is not how a user would look for it. */
const unescaped = (text: string) => (text.includes('\\u') ? (JSON.stringify(parseJson(text)) ?? text) : text);

export const meetsExpectation = (pattern: RegExp, reply: Written): boolean =>
  reply.text !== null && textsOfReply(reply).some((text) => pattern.test(text) || pattern.test(unescaped(text)));
