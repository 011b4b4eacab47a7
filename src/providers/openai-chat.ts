import {
  type ApiRequest,
  type Attachment,
  type Choice,
  emptyReply,
  type Message,
  type ModelReply,
  type ModelRequest,
  newMessage,
  type Provider,
  type ProviderToolCall,
  type Tool,
  type ToolCall,
  type Usage,
  type WireReply,
  type Writer,
  type WrittenReply,
} from '../model/provider.ts';
import { fromBase64, toBase64 } from '../util/bytes.ts';
import {
  asDisplay,
  asNumber,
  asObject,
  asObjects,
  asString,
  isObject,
  type JsonObject,
  parseJson,
} from '../util/json.ts';
import { memoize } from '../util/memoize.ts';
import { attachmentAt, kindOfMedia } from './reading/attachments.ts';
import { piecesByChoice, withChoices } from './reading/choices.ts';
import {
  chatMessages,
  functionTools,
  itemsAt,
  plainTool,
  systemPosition,
  textsAt,
  withSystemMessage,
} from './writing/json-edits.ts';
import { eventStreamReply, jsonReply } from './writing/reply.ts';

const joined = <T>(items: T[], read: (item: T) => unknown): string =>
  items.map((item) => asString(read(item))).join('');

const contentText = (content: unknown): string =>
  Array.isArray(content)
    ? joined(content, (part) => (isObject(part) ? (part.text ?? part.refusal) : part))
    : asString(content);

const textIn = ({ content, refusal, audio }: JsonObject): string =>
  contentText(content) || asString(refusal) || asString(asObject(audio).transcript);

/** Compatible servers each have their own place for it, and some fill two. */
const reasoningIn = (message: JsonObject): string =>
  asString(message.reasoning_content) ||
  asString(message.reasoning) ||
  asString(message.reasoning_text) ||
  joined(asObjects(message.reasoning_details), ({ text, summary }) => text ?? summary) ||
  joined(asObjects(message.content ?? message.thinking_blocks), ({ thinking }) => contentText(thinking));

/** Some servers send every optional object, with its fields blank. */
const isFilled = (value: unknown) => Object.values(asObject(value)).some(Boolean);

const addressIn = (value: unknown) => asString(isObject(value) ? value.url : value);

function attachmentsOfPart(part: JsonObject): Attachment[] {
  if (part.image_url) return [attachmentAt('picture', addressIn(part.image_url))];
  if (part.audio_url) return [attachmentAt('audio', addressIn(part.audio_url))];
  const document = part.document_url ?? part.video_url ?? part.file_url ?? part.file_id;
  if (document) return [attachmentAt('file', addressIn(document), { name: asString(part.document_name) })];
  if (part.input_audio) {
    const { data = part.input_audio, format } = asObject(part.input_audio);
    return [attachmentAt('audio', '', { data: asString(data), mediaType: format ? `audio/${asString(format)}` : '' })];
  }
  if (!isObject(part.file)) return [];
  const content = asString(part.file.file_data);
  const name = asString(part.file.filename) || asString(part.file.file_id);
  const file = content.includes(':')
    ? attachmentAt('file', content, { name })
    : attachmentAt('file', '', { name, data: content });
  return [{ ...file, kind: kindOfMedia(file.mediaType) }];
}

function soundIn(messages: JsonObject[]): Attachment[] {
  const pieces = asObjects(messages.map(({ audio }) => audio)).filter(isFilled);
  if (pieces.length === 0) return [];
  // Each piece of a stream is padded on its own, so their Base64 cannot be joined.
  const data =
    pieces.length === 1
      ? asString(pieces[0]?.data)
      : toBase64(Uint8Array.from(pieces.flatMap((piece) => [...(fromBase64(asString(piece.data)) ?? [])])));
  return [attachmentAt('audio', asString(pieces.find(({ id }) => id)?.id), { data })];
}

const attachmentsIn = (messages: JsonObject[]): Attachment[] => [
  ...messages
    .flatMap(({ content, images }) => [...asObjects(content), ...asObjects(images)])
    .flatMap(attachmentsOfPart),
  ...soundIn(messages),
];

/** `function_call` is the API's first form, with one call and no id. */
const toolCallPieces = (message: JsonObject): JsonObject[] => {
  const calls = asObjects(message.tool_calls);
  return calls.length === 0 && isFilled(message.function_call) ? [{ function: message.function_call }] : calls;
};

function readToolCall(call: JsonObject): ToolCall {
  const { name, input, arguments: given = input } = asObject(call.function ?? call.custom);
  const toolCall = { id: asString(call.id), name: asString(name), arguments: asDisplay(given) };
  return isObject(given) ? { ...toolCall, cameAsObject: true } : toolCall;
}

function streamedToolCalls(pieces: JsonObject[]): ToolCall[] {
  const calls: ToolCall[] = [];
  const slots = new Map<unknown, ToolCall>();
  for (const piece of pieces) {
    const next = readToolCall(piece);
    const isWhole = (call: ToolCall) => isObject(parseJson(call.arguments));
    const atIndex = slots.get(piece.index);
    const withId = calls.findLast(({ id, name }) => id && id === next.id && (!next.name || name === next.name));
    // Some providers send a call again under a second index, and some give every call one id.
    if (withId && withId.arguments === next.arguments && isWhole(next)) continue;
    const startsAnother = withId && withId !== atIndex && next.name && isWhole(withId);
    // Some give every call the same index or none, so a second name starts a second call.
    const open = withId && !startsAnother ? withId : next.name && atIndex?.name ? undefined : atIndex;
    if (open) {
      open.name ||= next.name;
      open.id ||= next.id;
      open.arguments += next.arguments;
    } else calls.push(next);
    slots.set(piece.index, open ?? next);
  }
  return calls.filter((call) => call.id || call.name || call.arguments);
}

/** Groq's own tools. A stream names each twice, the second time with its result. */
function providerToolCallsIn(messages: JsonObject[]): ProviderToolCall[] {
  const tools = messages.flatMap((message) => asObjects(message.executed_tools));
  return [...new Map(tools.map((tool, place) => [tool.index ?? place, tool])).values()].map((tool) => ({
    id: '',
    name: asString(tool.name) || asString(tool.type),
    arguments: asDisplay(tool.arguments),
    result: asDisplay(tool.output ?? tool.search_results),
  }));
}

const readMessage = memoize((message: JsonObject): Message => {
  const role = message.role === 'function' ? 'tool' : asString(message.role);
  const [name, reasoning, attachments] = [asString(message.name), reasoningIn(message), attachmentsIn([message])];
  return {
    role,
    text: textIn(message),
    toolCalls: toolCallPieces(message).map(readToolCall),
    toolCallId: asString(message.tool_call_id),
    ...(name && (role === 'tool' ? { toolName: name } : { name })),
    ...(reasoning && { reasoning }),
    ...(attachments.length > 0 && { attachments }),
  };
});

const readTool = memoize((tool: JsonObject): Tool => {
  const own = tool.function ?? tool.custom;
  const { name, description, parameters } = asObject(own);
  return {
    name: asString(name ?? tool.type),
    description: asString(description),
    parameters,
    ...((!own || tool.type === 'builtin_function') && { providerRun: true }),
  };
});

const readFunction = memoize((own: JsonObject) => readTool({ function: own }));

export function readOpenAiRequest(body: JsonObject, url = ''): ModelRequest {
  const messages =
    typeof body.prompt === 'string' ? [newMessage('user', body.prompt)] : asObjects(body.messages).map(readMessage);
  const format = asObject(body.response_format);
  return {
    model: asString(body.model) || (/\/deployments\/([^/?]+)\//.exec(url)?.[1] ?? ''),
    system: messages.find(({ role }) => role === 'system' || role === 'developer')?.text ?? '',
    messages,
    tools: [...asObjects(body.tools).map(readTool), ...asObjects(body.functions).map(readFunction)],
    toolChoice: body.tool_choice ?? body.function_call,
    ...(asString(format.type).startsWith('json') && {
      wantsJson: { schema: asObject(format.json_schema).schema ?? format.schema },
    }),
  };
}

export function readOpenAiUsage(usage: JsonObject): Usage | null {
  const [prompt, completion] = [
    usage.prompt_tokens ?? usage.input_tokens,
    usage.completion_tokens ?? usage.output_tokens,
  ];
  if (typeof prompt !== 'number' && typeof completion !== 'number') return null;
  const input = asNumber(prompt);
  // Gemini's compatible endpoint and xAI count thinking in the total alone.
  const output = Math.max(asNumber(completion), asNumber(usage.total_tokens) - input);
  const details = asObject(usage.prompt_tokens_details ?? usage.input_tokens_details);
  return {
    input,
    output,
    cached: asNumber(
      details.cached_tokens ??
        usage.prompt_cache_hit_tokens ??
        usage.cached_tokens ??
        usage.num_cached_tokens ??
        usage.cache_read_input_tokens,
    ),
    cacheWritten: asNumber(details.cache_write_tokens ?? usage.cache_creation_input_tokens),
    reasoning: asNumber(asObject(usage.completion_tokens_details).reasoning_tokens ?? usage.reasoning_tokens),
  };
}

/** A stream's last count is its total. Zeros are what some servers send in place of a count. */
const usageIn = (chunks: JsonObject[]): Usage | null =>
  asObjects(chunks.flatMap((chunk) => [asObjects(chunk.choices)[0]?.usage, asObject(chunk.x_groq).usage, chunk.usage]))
    .map(readOpenAiUsage)
    .findLast((usage) => usage && usage.input + usage.output > 0) ?? null;

function readChoice(pieces: JsonObject[]): Choice {
  const deltas = asObjects(pieces.map(({ delta }) => delta));
  // Some streams repeat the message so far beside each delta.
  const hasDeltas = deltas.some((delta) => textIn(delta) || toolCallPieces(delta).length > 0);
  const whole = hasDeltas ? undefined : asObjects(pieces.map(({ message }) => message)).at(-1);
  const messages = whole ? [whole] : deltas;
  const reasoning = joined(messages, reasoningIn);
  const refuses = (message: JsonObject) => message.refusal || asObjects(message.content).some(({ refusal }) => refusal);
  return {
    text: joined(messages, textIn),
    reasoning,
    toolCalls: whole ? toolCallPieces(whole).map(readToolCall) : streamedToolCalls(deltas.flatMap(toolCallPieces)),
    providerToolCalls: providerToolCallsIn(messages),
    attachments: attachmentsIn(messages),
    finishReason: asString(pieces.findLast((piece) => piece.finish_reason)?.finish_reason),
    ...(messages.some(refuses) && { refused: true }),
  };
}

function readReply(chunks: JsonObject[]): ModelReply {
  const [id, usage] = [asString(chunks.find((chunk) => chunk.id)?.id), usageIn(chunks)];
  const reply = withChoices(
    { ...emptyReply(), ...(id && { id }), model: asString(chunks.findLast(({ model }) => model)?.model), usage },
    piecesByChoice(chunks.map(({ choices }) => asObjects(choices))).map(readChoice),
  );
  return usage?.reasoning && !reply.reasoning ? { ...reply, reasoningHidden: true } : reply;
}

function writeReply({ body }: ApiRequest, { text, toolCalls }: WrittenReply, id: string): WireReply {
  const calls = toolCalls.map((call, index) => ({
    ...(body.stream === true && { index }),
    id: `call_${id}${index}`,
    type: 'function',
    function: { name: call.name, arguments: JSON.stringify(call.arguments) },
  }));
  const message = {
    role: 'assistant',
    content: text,
    ...(calls.length > 0 && { content: text || null, tool_calls: calls }),
  };
  const ending = { index: 0, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' };
  const usage = { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 };
  const head = { id: `chatcmpl-${id}`, created: Math.floor(Date.now() / 1000), model: asString(body.model) };
  if (!body.stream) return jsonReply({ ...head, object: 'chat.completion', choices: [{ ...ending, message }], usage });
  const chunks = [
    { choices: [{ index: 0, delta: message, finish_reason: null }] },
    { choices: [{ ...ending, delta: {} }], usage },
  ];
  return eventStreamReply(
    chunks.map((chunk) => ({ ...head, object: 'chat.completion.chunk', ...chunk })),
    'data: [DONE]\n\n',
  );
}

const writer: Writer = {
  writeReply,
  endpoint: /\/chat\/completions$|\/publishers\/[^/]+\/models\/[^/]+$/,
  version: '/v1',
  modelInPath: /(?<=\/deployments\/|\/publishers\/[^/]+\/models\/)[^/:]+/,
  contentKeys: ['messages'],
  fresh: (model, system, input) => ({
    url: '/chat/completions',
    body: { model, messages: chatMessages(system, input) },
  }),
  withSystem: (body, text) => withSystemMessage(body, 'messages', systemPosition(body.messages), text),
  texts: (body) =>
    itemsAt(body, ['messages'])
      .filter((_, position) => position !== systemPosition(body.messages))
      .flatMap(([message, at]) => textsAt(body, readMessage(message).role, [...at, 'content'])),
  // The API's first form has `functions`, which are bare.
  toolsPath: (body) => [body.functions && !body.tools ? 'functions' : 'tools'],
  isOwnTool: (tool, key) => (key === 'functions' ? !tool.type && 'parameters' in tool : functionTools.isOwnTool(tool)),
  writeTools: (tools, key) => (key === 'functions' ? tools.map(plainTool) : functionTools.writeTools(tools)),
};

export const openAiChat: Provider = {
  api: 'openai-chat',
  path: /\/chat\/completions$|\/publishers\/(mistralai|ai21)\/models\/[^/]+:(rawPredict|streamRawPredict)$/,
  readRequest: readOpenAiRequest,
  isReply: (chunk) => Array.isArray(chunk.choices),
  readReply,
  isFinished: (chunks) => chunks.some(({ choices }) => asObjects(choices).some((choice) => choice.finish_reason)),
  headers: { authorization: 'Bearer $API_KEY' },
  writer,
};
