// Adding and removing a request's messages, in any API, without parting a tool call from its result.

import type { ApiRequest } from '../../model/provider.ts';
import { asObject, asObjects, asString, type JsonObject } from '../../util/json.ts';
import { UserError } from '../../util/text.ts';
import { writerFor } from '../index.ts';
import { isSystemRole } from './json-edits.ts';

/** Messages that stay or go together: a single one, or a turn of tool calls with their results. */
export interface MessageGroup {
  items: JsonObject[];
  /** Of its texts, in `RequestParts.messages`. The system prompt and a lone picture have none. */
  positions: number[];
  hasTools: boolean;
}

export interface NewMessage {
  role: 'user' | 'assistant';
  text: string;
}

/** A request's messages in order: its own groups by their number, and new ones. */
export type Layout = ({ group: number; isRemoved?: boolean | undefined } | NewMessage)[];

const listKeyOf = ({ api, body }: ApiRequest) =>
  writerFor(api).messagesKey ?? ['messages', 'input', 'contents'].find((key) => body[key] !== undefined);

/** False for a request that has one prompt in place of a list. */
export const hasMessageList = (request: ApiRequest): boolean => listKeyOf(request) !== undefined;

const partsIn = ({ content, parts }: JsonObject) => asObjects([content ?? parts].flat());

const isToolResult = (item: JsonObject) =>
  /^(tool|function)$/.test(asString(item.role)) ||
  /(?<!^model)_output$|^function_result$/.test(asString(item.type)) ||
  partsIn(item).some(
    (part) => part.type === 'tool_result' || part.toolResult || part.functionResponse || part.function_response,
  );

/** Responses and interactions have reasoning and tool calls as items with no role, which belong with what follows them. */
const leadsOn = (item: JsonObject) =>
  !item.role &&
  item.type !== undefined &&
  !/^(user_input|model_output)$/.test(asString(item.type)) &&
  !isToolResult(item);

export function messageGroupsOf(request: ApiRequest): MessageGroup[] {
  const key = listKeyOf(request);
  const list = request.body[key ?? 'prompt'];
  const items =
    typeof list === 'string' ? [itemFor(request, { role: 'user', text: list })] : [list ?? []].flat().map(asObject);
  const groups: MessageGroup[] = [];
  const groupOfItem = items.map((item, at) => {
    const [last, previous] = [groups.at(-1), items[at - 1]];
    const joins = last && previous && !isSystemRole(previous.role) && (isToolResult(item) || leadsOn(previous));
    const group: MessageGroup = joins ? last : { items: [], positions: [], hasTools: false };
    if (!joins) groups.push(group);
    group.items.push(item);
    group.hasTools ||= isToolResult(item);
    return group;
  });
  for (const [position, { path }] of writerFor(request.api).texts(request.body).entries())
    groupOfItem[typeof path[1] === 'number' ? path[1] : 0]?.positions.push(position);
  return groups;
}

const itemFor = ({ api }: ApiRequest, { role, text }: NewMessage): JsonObject =>
  writerFor(api).writeMessage?.(role, text) ?? { role, content: text };

export function withLayout(request: ApiRequest, layout: Layout): ApiRequest {
  const [key, groups] = [listKeyOf(request), messageGroupsOf(request)];
  const kept = layout.filter((entry) => !('group' in entry && entry.isRemoved));
  if (kept.length === groups.length && kept.every((entry, at) => 'group' in entry && entry.group === at))
    return request;
  if (!key) throw new UserError('This request has no list of messages.', '這個請求沒有訊息清單。');
  if (kept.some((entry) => 'text' in entry && !entry.text.trim()))
    throw new UserError('Write the new message, or remove it.', '請填寫新訊息，或把它移除。');
  const items = kept.flatMap((entry) =>
    'group' in entry ? (groups[entry.group]?.items ?? []) : [itemFor(request, entry)],
  );
  if (items.every(({ role }) => isSystemRole(role)))
    throw new UserError('A request needs at least one message.', '請求至少需要一則訊息。');
  return { ...request, body: { ...request.body, [key]: items } };
}
