// What the providers' writers share. Nothing here changes the body that it is given.

import type { JsonPath, TextPlace, Tool } from '../../model/provider.ts';
import { asObject, asObjects, isObject, type JsonObject } from '../../util/json.ts';

export const valueAt = (value: unknown, path: JsonPath): unknown =>
  path.reduce((inner, key) => (Array.isArray(inner) ? inner[Number(key)] : asObject(inner)[key]), value);

function replaced(value: unknown, [key, ...rest]: JsonPath, next: unknown): unknown {
  if (key === undefined) return next;
  if (Array.isArray(value)) return value.map((item, at) => (at === key ? replaced(item, rest, next) : item));
  const { [key]: old, ...others } = asObject(value);
  const inner = replaced(old, rest, next);
  return inner === undefined ? others : { ...asObject(value), [key]: inner };
}

/** Keys keep their order. `undefined` removes the key. */
export const withValue = (body: JsonObject, path: JsonPath, next: unknown): JsonObject =>
  asObject(replaced(body, path, next));

/** Each item of a list with its path. A single object counts as a list of one. */
export const itemsAt = (body: JsonObject, path: JsonPath): [JsonObject, JsonPath][] => {
  const value = valueAt(body, path);
  if (isObject(value)) return [[value, path]];
  return Array.isArray(value) ? value.map((item, at) => [asObject(item), [...path, at]]) : [];
};

/** The texts of a content that is a string, or a list of parts. */
export const textsAt = (body: JsonObject, role: string, path: JsonPath): TextPlace[] =>
  typeof valueAt(body, path) === 'string'
    ? [{ role, path }]
    : itemsAt(body, path)
        .filter(([part]) => typeof part.text === 'string' && !part.thought)
        .map(([, at]) => ({ role, path: [...at, 'text'] }));

/** A content with its text parts made one. The last lends its other fields, as a cache mark sits on the last. */
export function withText(content: unknown, text: string): unknown {
  if (isObject(content)) return { ...content, text };
  const parts = asObjects(content);
  const last = parts.findLast((part) => typeof part.text === 'string');
  if (!last) return text;
  return parts.flatMap((part) => (part === last ? [{ ...part, text }] : typeof part.text === 'string' ? [] : [part]));
}

export const isSystemRole = (role: unknown): boolean => /^(system|developer)$/i.test(String(role));

/** For a list of messages whose prompt is the one at `position`, or that has none where it is -1. */
export function withSystemMessage(body: JsonObject, key: string, position: number, text: string): JsonObject {
  const messages = asObjects(body[key]);
  if (position < 0) return { ...body, [key]: [{ role: 'system', content: text }, ...messages] };
  if (!text) return { ...body, [key]: messages.filter((_, at) => at !== position) };
  return withValue(body, [key, position, 'content'], withText(messages[position]?.content, text));
}

export const systemPosition = (messages: unknown): number =>
  asObjects(messages).findIndex(({ role }) => isSystemRole(role));

export const chatMessages = (system: string, input: string): JsonObject[] => [
  ...(system ? [{ role: 'system', content: system }] : []),
  { role: 'user', content: input },
];

export const NO_PARAMETERS = { type: 'object', properties: {} };

export const plainTool = ({ name, description, parameters }: Tool): JsonObject => ({
  name,
  ...(description && { description }),
  parameters: parameters ?? NO_PARAMETERS,
});

/** OpenAI's chat API and Ollama declare tools alike. */
export const functionTools = {
  isOwnTool: (tool: JsonObject) =>
    isObject(tool.function) || isObject(tool.custom) || (typeof tool.type === 'string' && !('name' in tool)),
  writeTools: (tools: Tool[]) => tools.map((tool) => ({ type: 'function', function: plainTool(tool) })),
};
