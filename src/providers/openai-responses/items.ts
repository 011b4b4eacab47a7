// The items that a Responses request's `input` and a reply's `output` are both made of.

import {
  type Attachment,
  type Choice,
  emptyChoice,
  type Message,
  newMessage,
  type ToolCall,
} from '../../model/provider.ts';
import { asDisplay, asObject, asObjects, asString, type JsonObject } from '../../util/json.ts';
import { memoize, memoizeByItems } from '../../util/memoize.ts';
import { assistantMessage } from '../reading/assistant-message.ts';
import { attachmentAt } from '../reading/attachments.ts';

const APP_CALLS = new Set([
  'function_call',
  'custom_tool_call',
  'computer_call',
  'local_shell_call',
  'apply_patch_call',
]);

const typeOf = (item: JsonObject): string => asString(item.type) || (item.role ? 'message' : 'item_reference');
const isResult = (item: JsonObject): boolean => typeOf(item).endsWith('_output');
const callIdOf = (item: JsonObject): string => asString(item.call_id) || asString(item.id);

function appRuns(call: JsonObject): boolean {
  if (call.type === 'shell_call') return !asString(asObject(call.environment).type).startsWith('container');
  return call.execution === 'client' || APP_CALLS.has(typeOf(call));
}

const partsOf = (content: unknown): JsonObject[] =>
  typeof content === 'string' ? [{ text: content }] : asObjects([content].flat());

function attachmentIn(part: JsonObject): Attachment[] {
  if (part.type === 'input_image' || part.type === 'computer_screenshot') {
    return [attachmentAt('picture', asString(part.image_url) || asString(part.file_id))];
  }
  if (part.type === 'input_audio') {
    const { data, format } = asObject(part.input_audio);
    return [attachmentAt('audio', '', { mediaType: `audio/${asString(format)}`, data: asString(data) })];
  }
  if (part.type !== 'input_file') return [];
  const inline = asString(part.file_data);
  const name = asString(part.filename);
  return inline.startsWith('data:')
    ? [attachmentAt('file', inline, { name })]
    : [attachmentAt('file', asString(part.file_url) || asString(part.file_id), { name, data: inline })];
}

/** A part that is neither words nor an attachment, such as a command's outcome, is shown as its JSON. */
const textsIn = (content: unknown): string[] =>
  partsOf(content)
    .filter((part) => !attachmentIn(part).length)
    .map((part) => asDisplay(part.text ?? part.refusal ?? part))
    .filter(Boolean);

function readInput(role: string, content: unknown): Message {
  const attachments = partsOf(content).flatMap(attachmentIn);
  return { ...newMessage(role, textsIn(content).join('\n')), ...(attachments.length > 0 && { attachments }) };
}

const readResult = (item: JsonObject): Message => ({
  ...readInput('tool', item.output ?? item.result ?? item.tools),
  toolCallId: callIdOf(item),
  ...(item.status === 'failed' && { isError: true }),
});

/** A built-in tool has no name, and each kind has its own key for what the model asked of it. */
const readToolCall = (item: JsonObject): ToolCall => ({
  id: callIdOf(item),
  name: asString(item.name) || typeOf(item).replace(/_call$/, ''),
  arguments: asDisplay(
    item.arguments ??
      item.input ??
      item.action ??
      item.actions ??
      item.operation ??
      item.code ??
      item.queries ??
      item.revised_prompt,
  ),
});

function addProviderCall(choice: Choice, item: JsonObject): void {
  const result = asDisplay(item.error ?? item.output ?? item.outputs ?? item.results ?? item.tools);
  choice.providerToolCalls.push({ ...readToolCall(item), result });
  if (item.type === 'image_generation_call' && item.result) {
    const mediaType = `image/${asString(item.output_format) || 'png'}`;
    choice.attachments.push(attachmentAt('picture', '', { mediaType, data: asString(item.result) }));
  }
}

function addProviderResult(choice: Choice, item: JsonObject): void {
  // A hosted tool search has no call id, and its result comes next.
  const call = choice.providerToolCalls.find(({ id, name, result }) =>
    item.call_id ? id === item.call_id : !result && `${name}_output` === item.type,
  );
  const result = readResult(item).text;
  if (call) call.result = result;
  else
    choice.providerToolCalls.push({
      ...readToolCall(item),
      name: typeOf(item).replace(/(_call)?_output$/, ''),
      result,
    });
}

/** What the model wrote and the provider ran, in a reply or as a later request repeats it. */
export function readOutput(items: JsonObject[]): Choice {
  const choice = emptyChoice();
  const answered = new Set(items.filter(isResult).map(callIdOf));
  for (const item of items) {
    const type = typeOf(item);
    if (type === 'message') {
      choice.text += textsIn(item.content).join('');
      choice.attachments.push(...partsOf(item.content).flatMap(attachmentIn));
      if (partsOf(item.content).some(({ refusal }) => refusal)) choice.refused = true;
    } else if (type === 'reasoning') {
      const full = textsIn(item.content);
      const words = full.length ? full : textsIn(item.summary);
      if (!words.length) choice.reasoningHidden = true;
      choice.reasoning = [choice.reasoning, ...words].filter(Boolean).join('\n\n');
    } else if (isResult(item)) addProviderResult(choice, item);
    else if (appRuns(item) && !answered.has(callIdOf(item))) choice.toolCalls.push(readToolCall(item));
    else if (type !== 'item_reference') addProviderCall(choice, item);
  }
  return choice;
}

/** Null for an item that the model or the provider made. */
const readAppItem = memoize((item: JsonObject): Message | null => {
  const type = typeOf(item);
  if (type === 'message') return item.role === 'assistant' ? null : readInput(asString(item.role), item.content);
  if (type === 'additional_tools') return readInput('developer', item.tools);
  if (type === 'mcp_approval_response' || type === 'compaction_trigger') return readInput('user', item);
  if (!isResult(item) || item.execution === 'server' || type === 'program_output') return null;
  return type === 'tool_search_output' && !item.call_id ? null : readResult(item);
});

const readTurn = memoizeByItems((items: JsonObject[]): Message => {
  const references = items.filter((item) => typeOf(item) === 'item_reference').map(({ id }) => asString(id));
  return { ...assistantMessage(readOutput(items)), ...(references.length > 0 && { references }) };
});

/** The model's items in a row make one message, as they made one reply. */
export function readMessages(items: JsonObject[]): Message[] {
  const hosted = new Set(items.filter((item) => item.type === 'shell_call' && !appRuns(item)).map(callIdOf));
  const turns: (Message | JsonObject[])[] = [];
  for (const item of items) {
    const message = isResult(item) && hosted.has(callIdOf(item)) ? null : readAppItem(item);
    const last = turns.at(-1);
    if (!message && Array.isArray(last)) last.push(item);
    else turns.push(message ?? [item]);
  }
  return turns.map((turn) => (Array.isArray(turn) ? readTurn(turn) : turn));
}
