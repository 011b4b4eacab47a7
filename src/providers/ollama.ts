import {
  type ApiRequest,
  type Attachment,
  emptyReply,
  type Message,
  type ModelReply,
  type ModelRequest,
  newMessage,
  newUsage,
  type Provider,
  type Tool,
  type ToolCall,
  type WireReply,
  type Writer,
  type WrittenReply,
} from '../model/provider.ts';
import { digest } from '../util/digest.ts';
import {
  asArray,
  asDisplay,
  asNumber,
  asObject,
  asObjects,
  asString,
  isObject,
  type JsonObject,
} from '../util/json.ts';
import { memoize } from '../util/memoize.ts';
import { attachmentAt } from './reading/attachments.ts';
import {
  chatMessages,
  functionTools,
  itemsAt,
  systemPosition,
  textsAt,
  withSystemMessage,
  withValue,
} from './writing/json-edits.ts';

/** Pictures are bare base64, with no media type. */
const picturesIn = (images: unknown): Attachment[] =>
  asArray(images)
    .map(asString)
    .filter(Boolean)
    .map((data) => attachmentAt('picture', '', { data }));

const toolCallsIn = (message: JsonObject): ToolCall[] =>
  asObjects(message.tool_calls).map((call) => {
    const { name, arguments: given } = asObject(call.function);
    return { id: asString(call.id), name: asString(name), arguments: asDisplay(given) };
  });

const readMessage = memoize((message: JsonObject): Message => {
  const attachments = picturesIn(message.images);
  const reasoning = asString(message.thinking);
  const toolName = asString(message.tool_name);
  return {
    // The server takes a role in any case.
    ...newMessage(asString(message.role).toLowerCase(), asString(message.content)),
    toolCalls: toolCallsIn(message),
    toolCallId: asString(message.tool_call_id),
    ...(toolName && { toolName }),
    ...(reasoning && { reasoning }),
    ...(attachments.length > 0 && { attachments }),
  };
});

const readTool = memoize((tool: JsonObject): Tool => {
  const { name, description, parameters } = asObject(tool.function);
  return { name: asString(name), description: asString(description), parameters };
});

/** `/api/generate` continues a reply by sending back its `context`, which so serves as the reply's id. */
const contextId = (context: unknown): string => (asArray(context).length ? digest([asDisplay(context)]) : '');

function readRequest(body: JsonObject): ModelRequest {
  const { system, prompt, images, format } = body;
  const given = Array.isArray(body.messages)
    ? asObjects(body.messages)
    : [...(system ? [{ role: 'system', content: system }] : []), { role: 'user', content: prompt, images }];
  const messages = given.map(readMessage);
  const previousReplyId = contextId(body.context);
  return {
    model: asString(body.model),
    system: messages.find(({ role }) => role === 'system')?.text ?? '',
    messages,
    tools: asObjects(body.tools).map(readTool),
    toolChoice: undefined,
    ...(previousReplyId && { previousReplyId }),
    ...(format === 'json' && { wantsJson: { schema: undefined } }),
    ...(isObject(format) && { wantsJson: { schema: format } }),
  };
}

function readReply(chunks: JsonObject[]): ModelReply {
  const reply = emptyReply();
  for (const chunk of chunks) {
    const message = asObject(chunk.message);
    reply.model = asString(chunk.model) || reply.model;
    reply.text += asString(message.content ?? chunk.response);
    reply.reasoning += asString(message.thinking ?? chunk.thinking);
    reply.toolCalls.push(...toolCallsIn(message));
    reply.attachments.push(...picturesIn(message.images ?? [chunk.image]));
    reply.finishReason = asString(chunk.done_reason) || reply.finishReason;
    // A request with no prompt only loads or unloads the model.
    if (chunk.done_reason === 'load' || chunk.done_reason === 'unload') reply.pending = true;
    const id = contextId(chunk.context);
    if (id) reply.id = id;
    // A count of 0 is left out.
    if (chunk.prompt_eval_count || chunk.eval_count) {
      reply.usage = newUsage({ input: asNumber(chunk.prompt_eval_count), output: asNumber(chunk.eval_count) });
    }
  }
  // A stream of one line looks like a plain reply.
  if (chunks.length === 1 && chunks[0]?.done === false) reply.endedEarly = true;
  return reply;
}

/** One line serves as a plain reply and as a stream. */
function writeReply({ body }: ApiRequest, { text, toolCalls }: WrittenReply): WireReply {
  const calls = toolCalls.length > 0 && { tool_calls: toolCalls.map((call) => ({ function: call })) };
  const said = Array.isArray(body.messages)
    ? { message: { role: 'assistant', content: text, ...calls } }
    : { response: text };
  const line = { model: body.model, created_at: new Date().toISOString(), ...said, done: true, done_reason: 'stop' };
  return {
    contentType: body.stream === false ? 'application/json' : 'application/x-ndjson',
    body: `${JSON.stringify(line)}\n`,
  };
}

const writer: Writer = {
  writeReply,
  endpoint: /\/api\/(chat|generate)$/,
  version: '',
  contentKeys: ['system', 'prompt', 'messages'],
  fresh: (model, system, input) => ({
    url: '/api/chat',
    body: { model, messages: chatMessages(system, input), stream: false },
  }),
  withSystem: (body, text) =>
    Array.isArray(body.messages)
      ? withSystemMessage(body, 'messages', systemPosition(body.messages), text)
      : withValue(body, ['system'], text || undefined),
  texts: (body) => [
    ...textsAt(body, 'user', ['prompt']),
    ...itemsAt(body, ['messages'])
      .filter((_, position) => position !== systemPosition(body.messages))
      .flatMap(([message, at]) => textsAt(body, readMessage(message).role, [...at, 'content'])),
  ],
  ...functionTools,
};

export const ollama: Provider = {
  api: 'ollama',
  path: /\/api\/(chat|generate)$/,
  // The AI SDK's chat hook posts to the same path, with messages made of `parts`.
  isRequest: ({ model, messages, prompt }) =>
    typeof model === 'string' &&
    (Array.isArray(messages) ? !asObjects(messages).some(({ parts }) => parts) : typeof prompt === 'string'),
  readRequest,
  isReply: ({ done, model, message, response }) =>
    typeof done === 'boolean' && (typeof model === 'string' || isObject(message) || typeof response === 'string'),
  readReply,
  isFinished: (chunks) => chunks.some(({ done }) => done === true),
  headers: { authorization: 'Bearer $API_KEY' },
  writer,
};
