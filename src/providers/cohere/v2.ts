// Cohere's chat API, whose messages are much like OpenAI's.
import {
  type Choice,
  emptyChoice,
  emptyReply,
  type Message,
  type ModelReply,
  type ModelRequest,
  newMessage,
  type Provider,
  type Tool,
  type Writer,
} from '../../model/provider.ts';
import { asObject, asObjects, asString, isObject, type JsonObject } from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';
import { assistantMessage } from '../reading/assistant-message.ts';
import { attachmentAt } from '../reading/attachments.ts';
import { plainError } from '../reading/errors.ts';
import {
  chatMessages,
  functionTools,
  itemsAt,
  systemPosition,
  textsAt,
  withSystemMessage,
} from '../writing/json-edits.ts';
import { documentText, readCohereUsage, withDocuments } from './shared.ts';

const blocksOf = (content: unknown): JsonObject[] =>
  typeof content === 'string' ? [{ text: content }] : asObjects(content);

function readOutput({ content, tool_plan: plan, tool_calls: calls }: JsonObject): Choice {
  const joined = (key: string) =>
    blocksOf(content)
      .map((block) => asString(block[key]))
      .join('');
  return {
    ...emptyChoice(),
    text: joined('text'),
    reasoning: joined('thinking') + asString(plan),
    toolCalls: asObjects(calls).map(({ id, function: called }) => ({
      id: asString(id),
      name: asString(asObject(called).name),
      // A tool that takes no arguments is called with none.
      arguments: asString(asObject(called).arguments) || '{}',
    })),
  };
}

const readMessage = memoize((message: JsonObject): Message => {
  if (message.role === 'assistant') return assistantMessage(readOutput(message));
  const blocks = blocksOf(message.content);
  const texts = blocks.map(({ text, document }) => (document ? documentText(document) : asString(text)));
  const attachments = asObjects(blocks.map((block) => block.image_url)).map(({ url }) =>
    attachmentAt('picture', asString(url)),
  );
  return {
    ...newMessage(asString(message.role), texts.filter(Boolean).join('\n')),
    toolCallId: asString(message.tool_call_id),
    ...(attachments.length > 0 && { attachments }),
  };
});

const readTool = memoize((tool: JsonObject): Tool => {
  const { name, description, parameters } = asObject(tool.function);
  return { name: asString(name), description: asString(description), parameters };
});

function readRequest(body: JsonObject): ModelRequest {
  const [messages, format] = [asObjects(body.messages).map(readMessage), asObject(body.response_format)];
  return {
    model: asString(body.model),
    system: messages.find(({ role }) => role === 'system')?.text ?? '',
    messages: withDocuments(messages, body.documents),
    tools: asObjects(body.tools).map(readTool),
    toolChoice: body.tool_choice,
    ...(format.type === 'json_object' && { wantsJson: { schema: format.json_schema ?? format.schema } }),
  };
}

/** The plain reply that a stream's events add up to. */
function assemble(chunks: JsonObject[]): JsonObject {
  const messages = chunks.map(({ delta }) => asObject(asObject(delta).message));
  const calls = new Map<unknown, { id: unknown; function: { name: unknown; arguments: string } }>();
  for (const [at, { tool_calls: piece }] of messages.entries()) {
    if (!isObject(piece)) continue;
    const [index, { name, arguments: more }] = [chunks[at]?.index, asObject(piece.function)];
    const call = calls.get(index) ?? { id: piece.id, function: { name, arguments: '' } };
    call.function.arguments += asString(more);
    calls.set(index, call);
  }
  return {
    id: chunks[0]?.id,
    ...asObject(chunks.findLast(({ type }) => type === 'message-end')?.delta),
    message: {
      content: messages.map(({ content }) => content),
      tool_plan: messages.map(({ tool_plan }) => asString(tool_plan)).join(''),
      tool_calls: [...calls.values()],
    },
  };
}

function readReply(chunks: JsonObject[]): ModelReply {
  const { id, message, finish_reason, usage, error } =
    chunks.find((chunk) => isObject(chunk.message)) ?? assemble(chunks);
  return {
    ...emptyReply(),
    ...readOutput(asObject(message)),
    ...(typeof id === 'string' && { id }),
    finishReason: asString(finish_reason),
    usage: readCohereUsage(usage),
    error: asString(error) ? plainError(asString(error)) : null,
  };
}

const writer: Writer = {
  endpoint: /(?<=\/v2)\/chat$/,
  version: '/v2',
  contentKeys: ['messages'],
  fresh: (model, system, input) => ({ url: '/v2/chat', body: { model, messages: chatMessages(system, input) } }),
  withSystem: (body, text) => withSystemMessage(body, 'messages', systemPosition(body.messages), text),
  texts: (body) =>
    itemsAt(body, ['messages'])
      .filter((_, position) => position !== systemPosition(body.messages))
      .flatMap(([{ role }, at]) => textsAt(body, asString(role), [...at, 'content'])),
  ...functionTools,
};

export const cohere: Provider = {
  api: 'cohere',
  path: /\/v2\/chat$/,
  isRequest: ({ model, messages }) => typeof model === 'string' && Array.isArray(messages),
  readRequest,
  isReply: ({ type, message, finish_reason }) =>
    /^(message|content|tool-call|tool-plan)-(start|delta|end)$/.test(asString(type)) ||
    (isObject(message) && typeof finish_reason === 'string'),
  readReply,
  isFinished: (chunks) => chunks.some(({ type }) => type === 'message-end'),
  headers: { authorization: 'Bearer $API_KEY' },
  writer,
};
