import type { Tool, WrittenReply } from '../model/provider.ts';
import { asObject, asString, isObject, type JsonObject, parseJson } from '../util/json.ts';
import { UserError } from '../util/text.ts';

/** Reads a tool call that is written in any API's format, or as `{name, arguments}`. */
function toolCallIn(value: unknown): { name: string; given: unknown } {
  const outer = asObject(value);
  const { name, arguments: own, args, input } = asObject(outer.function ?? outer.functionCall ?? outer);
  return { name: asString(name), given: own ?? args ?? input };
}

function argumentsOf({ name, given = {} }: ReturnType<typeof toolCallIn>): JsonObject {
  const value = typeof given === 'string' ? parseJson(given) : given;
  if (name && isObject(value)) return value;
  throw new UserError(
    'Each tool call needs a "name", and "arguments" that are a JSON object.',
    '每個工具呼叫都需要 "name"，而且 "arguments" 必須是 JSON 物件。',
  );
}

/**
 * Reads what the user wrote as a reply. JSON is taken as plain text, unless it has a list of `tool_calls`, or consists
 * of calls to the request's own tools.
 */
export function parseWrittenReply(text: string, tools: Tool[]): WrittenReply {
  const value = parseJson(text);
  const { tool_calls, toolCalls = tool_calls, content, text: said = content } = asObject(value);
  const isListed = Array.isArray(toolCalls);
  const calls = (isListed ? toolCalls : [value].flat()).map(toolCallIn);
  const isDeclared = calls.length > 0 && calls.every((call) => tools.some(({ name }) => name === call.name));
  if (!isListed && !isDeclared) return { text, toolCalls: [] };
  return {
    text: isListed ? asString(said) : '',
    toolCalls: calls.map((call) => ({ name: call.name, arguments: argumentsOf(call) })),
  };
}
