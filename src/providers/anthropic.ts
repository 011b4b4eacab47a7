import {
  type ApiRequest,
  type Attachment,
  type Choice,
  emptyChoice,
  emptyReply,
  type Message,
  type ModelReply,
  type ModelRequest,
  newMessage,
  newUsage,
  type Provider,
  type Tool,
  type ToolCall,
  type Usage,
  type WireReply,
  type Writer,
  type WrittenReply,
} from '../model/provider.ts';
import {
  asDisplay,
  asNumber,
  asObject,
  asObjects,
  asString,
  isObject,
  type JsonObject,
  parseJson,
  sum,
} from '../util/json.ts';
import { memoize, memoizeByItems } from '../util/memoize.ts';
import { decodeEventStream, isStreamed, withoutStreaming } from './bedrock/transport.ts';
import { assistantMessage } from './reading/assistant-message.ts';
import { attachmentAt } from './reading/attachments.ts';
import { modelAt } from './reading/model-in-address.ts';
import { chatMessages, itemsAt, NO_PARAMETERS, textsAt, withText, withValue } from './writing/json-edits.ts';
import { eventStreamReply, jsonReply } from './writing/reply.ts';

/** The kinds of tool that Anthropic defines and the app runs. It runs all others of its own itself. */
const APP_RUN = /^(custom$|(bash|text_editor|memory|computer|browser)_(toolset_)?\d)/;

const blocksOf = (content: unknown): JsonObject[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : asObjects(content);

function attachmentIn(block: JsonObject): Attachment[] {
  if (block.type === 'container_upload') return [attachmentAt('file', asString(block.file_id))];
  const source = asObject(block.source);
  if ((block.type !== 'image' && block.type !== 'document') || source.type === 'text' || source.type === 'content') {
    return [];
  }
  return [
    attachmentAt(block.type === 'image' ? 'picture' : 'file', asString(source.url ?? source.file_id), {
      mediaType: asString(source.media_type),
      name: asString(block.title),
      data: asString(source.data),
    }),
  ];
}

/** A document that is given as text is read as text, and a block of another kind is shown as its JSON. */
function textIn(block: JsonObject): string {
  if (block.type === 'text') return asString(block.text);
  if (attachmentIn(block).length) return '';
  const { data, content } = asObject(block.source);
  if (block.type === 'document') return asString(data) || textOf(content);
  if (block.type === 'search_result') return textOf(block.content);
  return asDisplay({ ...block, cache_control: undefined });
}

const textOf = (content: unknown): string => blocksOf(content).map(textIn).filter(Boolean).join('\n');

function readInput(role: string, content: unknown): Message {
  const attachments = blocksOf(content).flatMap(attachmentIn);
  return { ...newMessage(role, textOf(content)), ...(attachments.length > 0 && { attachments }) };
}

const readToolCall = ({ id, name, input, toolset_name: toolset }: JsonObject): ToolCall => ({
  id: asString(id),
  name: asString(name),
  arguments: asDisplay(input),
  ...(typeof toolset === 'string' && { toolset }),
});

function addProviderResult({ providerToolCalls }: Choice, block: JsonObject): void {
  const id = asString(block.tool_use_id);
  const result =
    block.type === 'mcp_tool_result'
      ? textOf(block.content)
      : JSON.stringify(block.content ?? null, (key, value) => (key.startsWith('encrypted_') ? undefined : value));
  const call = providerToolCalls.findLast((one) => one.id === id);
  if (call) call.result = result;
  // A paused turn made the call in the reply before.
  else providerToolCalls.push({ id, name: asString(block.type).replace(/_tool_result$/, ''), arguments: '', result });
}

/** What the model wrote, in a reply or as a later request repeats it. */
function readOutput(content: unknown): Choice {
  const choice = emptyChoice();
  for (const block of blocksOf(content)) {
    const type = asString(block.type);
    if (type === 'text') choice.text += asString(block.text);
    else if (type === 'thinking' || type === 'redacted_thinking') {
      if (!block.thinking) choice.reasoningHidden = true;
      choice.reasoning = [choice.reasoning, asString(block.thinking)].filter(Boolean).join('\n\n');
    } else if (type === 'tool_use') choice.toolCalls.push(readToolCall(block));
    else if (type.endsWith('_tool_use')) choice.providerToolCalls.push({ ...readToolCall(block), result: '' });
    else if (type.endsWith('_tool_result')) addProviderResult(choice, block);
    else if (type === 'compaction') {
      choice.providerToolCalls.push({ id: '', name: type, arguments: '', result: asString(block.content) });
    } else choice.attachments.push(...attachmentIn(block));
  }
  return choice;
}

const readMessage = memoize(({ role, content }: JsonObject): Message[] => {
  if (role === 'assistant') return [assistantMessage(readOutput(content))];
  const blocks = blocksOf(content);
  const results = blocks
    .filter(({ type }) => type === 'tool_result')
    .map(
      (block): Message => ({
        ...readInput('tool', block.content),
        toolCallId: asString(block.tool_use_id),
        ...(block.is_error === true && { isError: true }),
      }),
    );
  const rest = blocks.filter(({ type }) => type !== 'tool_result');
  return results.length && !rest.length ? results : [...results, readInput(asString(role), rest)];
});

const readTool = memoize((tool: JsonObject): Tool => {
  const type = asString(tool.type) || 'custom';
  return {
    name: asString(tool.name ?? tool.mcp_server_name) || type.replace(/_toolset_\d+$/, ''),
    description: asString(tool.description),
    parameters: tool.input_schema,
    ...(!APP_RUN.test(type) && { providerRun: true }),
  };
});

const toolsAddedBy = memoize(({ content }: JsonObject): Tool[] => {
  const changes = asObjects(content).flatMap((block) => [block, ...asObjects(block.tool_changes)]);
  return asObjects(changes.map(({ tool }) => asObject(tool).definition)).map(readTool);
});

const readSystem = memoizeByItems<JsonObject, string>(textOf);

function readRequest(body: JsonObject, url: string): ModelRequest {
  const system = asString(body.system) || readSystem(asObjects(body.system));
  const messages = asObjects(body.messages);
  const format = asObject(body.output_config).format ?? body.output_format;
  return {
    // Vertex and Bedrock name the model in the address.
    model: asString(body.model) || modelAt(url),
    system,
    messages: [...(system ? [newMessage('system', system)] : []), ...messages.flatMap(readMessage)],
    tools: [...asObjects(body.tools).map(readTool), ...messages.flatMap(toolsAddedBy)],
    toolChoice: body.tool_choice,
    ...(isObject(format) && { wantsJson: { schema: format.schema } }),
  };
}

export function readAnthropicUsage(usage: JsonObject): Usage {
  // The totals leave out what a compaction or an advisor used.
  const apart = asObjects(usage.iterations).filter(({ type }) => type === 'compaction' || type === 'advisor_message');
  const count = (key: string) => sum([usage, ...apart].map((part) => asNumber(part[key])));
  const cached = count('cache_read_input_tokens');
  const cacheWritten = count('cache_creation_input_tokens');
  return newUsage({
    input: count('input_tokens') + cached + cacheWritten,
    output: count('output_tokens'),
    cached,
    cacheWritten,
    reasoning: asNumber(asObject(usage.output_tokens_details).thinking_tokens),
  });
}

/** A null in a later event takes nothing back. */
const stated = (value: unknown): JsonObject =>
  Object.fromEntries(Object.entries(asObject(value)).filter(([, inner]) => inner !== null));

/** The message that a stream's events add up to. */
function assemble(chunks: JsonObject[]): JsonObject {
  let message: JsonObject = {};
  const blocks = new Map<unknown, JsonObject>();
  for (const chunk of chunks) {
    if (Array.isArray(chunk.content)) return chunk;
    if (chunk.type === 'message_start') message = asObject(chunk.message);
    else if (chunk.type === 'message_delta') {
      const usage = isObject(chunk.usage) ? { ...asObject(message.usage), ...stated(chunk.usage) } : message.usage;
      message = { ...message, ...stated(chunk.delta), usage };
    } else if (chunk.type === 'content_block_start') blocks.set(chunk.index, { ...asObject(chunk.content_block) });
    else if (chunk.type === 'content_block_delta') {
      const delta = asObject(chunk.delta);
      const block = blocks.get(chunk.index) ?? { type: asString(delta.type).replace(/_delta$/, '') };
      blocks.set(chunk.index, block);
      for (const key of ['text', 'thinking', 'partial_json', 'content']) {
        if (typeof delta[key] === 'string') block[key] = asString(block[key]) + delta[key];
      }
    }
  }
  for (const block of blocks.values()) {
    if (!block.partial_json) continue;
    const input = parseJson(asString(block.partial_json));
    block.input = isObject(input) ? input : block.partial_json;
  }
  return { ...message, content: [...asObjects(message.content), ...blocks.values()] };
}

function readReply(chunks: JsonObject[]): ModelReply {
  const { id, model, content, stop_reason: reason, usage } = assemble(chunks);
  return {
    ...emptyReply(),
    ...readOutput(content),
    ...(typeof id === 'string' && { id }),
    model: asString(model),
    finishReason: asString(reason),
    usage: isObject(usage) ? readAnthropicUsage(usage) : null,
    ...(reason === 'refusal' && { refused: true }),
    ...((reason === 'pause_turn' || reason === 'compaction') && { pending: true }),
  };
}

function eventsOfBlock(block: JsonObject, index: number): JsonObject[] {
  const [empty, delta] =
    block.type === 'text'
      ? [{ text: '' }, { type: 'text_delta', text: block.text }]
      : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...empty } },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}

function writeReply({ body, url }: ApiRequest, { text, toolCalls }: WrittenReply, id: string): WireReply | undefined {
  if (isStreamed(url)) return undefined;
  const content = [
    ...(text ? [{ type: 'text', text }] : []),
    ...toolCalls.map((call, at) => ({
      type: 'tool_use',
      id: `toolu_${id}${at}`,
      name: call.name,
      input: call.arguments,
    })),
  ];
  const usage = { input_tokens: 0, output_tokens: 0 };
  const head = { id: `msg_${id}`, type: 'message', role: 'assistant', model: asString(body.model), usage };
  const ending = { stop_reason: toolCalls.length > 0 ? 'tool_use' : 'end_turn', stop_sequence: null };
  if (!body.stream) return jsonReply({ ...head, content, ...ending });
  return eventStreamReply([
    { type: 'message_start', message: { ...head, content: [], stop_reason: null, stop_sequence: null } },
    ...content.flatMap(eventsOfBlock),
    { type: 'message_delta', delta: ending, usage },
    { type: 'message_stop' },
  ]);
}

const writer: Writer = {
  writeReply,
  endpoint: /\/messages$|\/publishers\/anthropic\/models\/[^/]+$|\/model\/[^/]+\/invoke(-with-response-stream)?$/,
  version: '/v1',
  modelInPath: /(?<=\/anthropic\/models\/)[^/:]+|(?<=\/model\/)[^/]+(?=\/invoke)/,
  addressToSend: withoutStreaming,
  contentKeys: ['system', 'messages'],
  fresh: (model, system, input) => ({
    url: '/messages',
    // The API demands a limit, and every model allows this one.
    body: { model, max_tokens: 4096, ...(system && { system }), messages: chatMessages('', input) },
  }),
  withSystem: (body, text) => withValue(body, ['system'], text ? withText(body.system, text) : undefined),
  texts: (body) =>
    itemsAt(body, ['messages']).flatMap(([{ role, content }, at]) =>
      typeof content === 'string'
        ? textsAt(body, asString(role), [...at, 'content'])
        : itemsAt(body, [...at, 'content']).flatMap(([{ type }, block]) =>
            type === 'tool_result'
              ? textsAt(body, 'tool', [...block, 'content'])
              : textsAt(body, asString(role), block),
          ),
    ),
  isOwnTool: (tool) => 'input_schema' in tool || /_\d{8}$|toolset/.test(asString(tool.type)),
  writeTools: (tools) =>
    tools.map(({ name, description, parameters }) => ({
      name,
      ...(description && { description }),
      input_schema: parameters ?? NO_PARAMETERS,
    })),
};

export const anthropic: Provider = {
  api: 'anthropic',
  path: /\/messages$|\/anthropic\/models\/[^/]+:(raw|streamRaw)Predict$|\/model\/.*anthropic.*\/invoke(-with-response-stream)?$/,
  isRequest: (body) => Array.isArray(body.messages) && Boolean(body.model || body.anthropic_version),
  readRequest,
  decodeStream: decodeEventStream,
  isReply: ({ type, role, content }) =>
    /^(message|content_block)_(start|delta|stop)$/.test(asString(type)) ||
    ((type === 'message' || role === 'assistant') && Array.isArray(content)),
  readReply,
  isFinished: (chunks) =>
    chunks.some((chunk) => chunk.type === 'message_stop' || chunk.stop_reason || asObject(chunk.delta).stop_reason),
  headers: { 'x-api-key': '$API_KEY', 'anthropic-version': '2023-06-01' },
  writer,
};
