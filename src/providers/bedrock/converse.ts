// Bedrock's Converse API. Amazon's Nova models speak the same through `invoke`.
import {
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
  type Usage,
  type Writer,
} from '../../model/provider.ts';
import {
  asDisplay,
  asNumber,
  asObject,
  asObjects,
  asString,
  isObject,
  type JsonObject,
  parseJson,
} from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';
import { assistantMessage } from '../reading/assistant-message.ts';
import { attachmentAt } from '../reading/attachments.ts';
import { itemsAt, NO_PARAMETERS, textsAt, withText, withValue } from '../writing/json-edits.ts';
import { jsonReply } from '../writing/reply.ts';
import { bedrockModelAt, decodeEventStream, isStreamed, withoutStreaming } from './transport.ts';

const MEDIA: [key: string, kind: Attachment['kind']][] = [
  ['image', 'picture'],
  ['audio', 'audio'],
  ['video', 'file'],
  ['document', 'file'],
];

const attachmentsIn = (block: JsonObject): Attachment[] =>
  MEDIA.flatMap(([key, kind]) => {
    const { format, name, source } = asObject(block[key]);
    const { bytes, s3Location } = asObject(source);
    if (!bytes && !s3Location) return [];
    const mediaType = key === 'document' ? '' : `${key}/${asString(format)}`;
    return attachmentAt(kind, asString(asObject(s3Location).uri), {
      mediaType,
      name: asString(name),
      data: asString(bytes),
    });
  });

function textIn(block: JsonObject): string {
  if ('json' in block) return asDisplay(block.json);
  const { text, content } = asObject(asObject(block.document).source ?? block.searchResult ?? block.citationsContent);
  const guarded = asObject(asObject(block.guardContent).text).text;
  return asString(block.text ?? guarded ?? text) || (content ? textOf(content) : '');
}

const textOf = (content: unknown): string => asObjects(content).map(textIn).filter(Boolean).join('\n');

function readInput(role: string, content: unknown): Message {
  const attachments = asObjects(content).flatMap(attachmentsIn);
  return { ...newMessage(role, textOf(content)), ...(attachments.length > 0 && { attachments }) };
}

function readOutput(content: unknown): Choice {
  const choice = emptyChoice();
  for (const block of asObjects(content)) {
    choice.text += textIn(block);
    choice.attachments.push(...attachmentsIn(block));
    if (isObject(block.reasoningContent)) {
      const reasoning = asString(asObject(block.reasoningContent.reasoningText).text);
      choice.reasoning += reasoning;
      if (!reasoning) choice.reasoningHidden = true;
    } else if (isObject(block.toolUse)) {
      const { toolUseId, name, input, type } = block.toolUse;
      const call = { id: asString(toolUseId), name: asString(name), arguments: asDisplay(input) };
      if (type === 'server_tool_use') choice.providerToolCalls.push({ ...call, result: '' });
      else choice.toolCalls.push(call);
    } else if (isObject(block.toolResult)) {
      const { toolUseId, content: result } = block.toolResult;
      const call = choice.providerToolCalls.findLast(({ id }) => id === toolUseId);
      if (call) call.result = textOf(result);
    }
  }
  return choice;
}

const readMessage = memoize(({ role, content }: JsonObject): Message[] => {
  if (role === 'assistant') return [assistantMessage(readOutput(content))];
  const blocks = asObjects(content);
  const results = asObjects(blocks.map(({ toolResult }) => toolResult)).map(
    (result): Message => ({
      ...readInput('tool', result.content),
      toolCallId: asString(result.toolUseId),
      ...(result.status === 'error' && { isError: true }),
    }),
  );
  const rest = blocks.filter(({ toolResult, cachePoint }) => !toolResult && !cachePoint);
  return results.length > 0 && rest.length === 0 ? results : [...results, readInput(asString(role), rest)];
});

const readTools = memoize(({ toolSpec, systemTool }: JsonObject): Tool[] => {
  const { name, description, inputSchema } = asObject(toolSpec ?? systemTool);
  const tool = { name: asString(name), description: asString(description), parameters: asObject(inputSchema).json };
  return name ? [systemTool ? { ...tool, providerRun: true } : tool] : [];
});

function readRequest(body: JsonObject, url: string): ModelRequest {
  const [system, model, { tools, toolChoice }] = [textOf(body.system), bedrockModelAt(url), asObject(body.toolConfig)];
  const { jsonSchema } = asObject(asObject(asObject(body.outputConfig).textFormat).structure);
  return {
    model,
    system,
    messages: [...(system ? [newMessage('system', system)] : []), ...asObjects(body.messages).flatMap(readMessage)],
    tools: asObjects(tools).flatMap(readTools),
    toolChoice,
    ...(model.includes(':prompt/') && { storedPromptId: model }),
    ...(isObject(jsonSchema) && { wantsJson: { schema: parseJson(asString(jsonSchema.schema)) } }),
  };
}

/** The input leaves out cached tokens, which Nova's `invoke` names a little differently. */
function readUsage(usage: JsonObject): Usage {
  const cached = asNumber(usage.cacheReadInputTokens ?? usage.cacheReadInputTokenCount);
  const cacheWritten = asNumber(usage.cacheWriteInputTokens ?? usage.cacheWriteInputTokenCount);
  const input = asNumber(usage.inputTokens) + cached + cacheWritten;
  return newUsage({ input, output: asNumber(usage.outputTokens), cached, cacheWritten });
}

function withDelta(block: JsonObject, { text, toolUse, toolResult, reasoningContent }: JsonObject): JsonObject {
  if (typeof text === 'string') return { text: asString(block.text) + text };
  if (toolResult) {
    const begun = asObject(block.toolResult);
    return { toolResult: { ...begun, content: [...asObjects(begun.content), ...asObjects(toolResult)] } };
  }
  if (isObject(toolUse)) {
    const begun = asObject(block.toolUse);
    return { toolUse: { ...begun, input: asString(begun.input) + asString(toolUse.input) } };
  }
  if (!isObject(reasoningContent)) return block;
  const before = asString(asObject(asObject(block.reasoningContent).reasoningText).text);
  return { reasoningContent: { reasoningText: { text: before + asString(reasoningContent.text) } } };
}

/** The plain reply that a stream's events add up to. */
function assemble(chunks: JsonObject[]): JsonObject {
  const blocks = new Map<unknown, JsonObject>();
  let ending: JsonObject = {};
  for (const { contentBlockStart: start, contentBlockDelta: more, messageStop, metadata } of chunks) {
    if (isObject(start)) blocks.set(start.contentBlockIndex, asObject(start.start));
    else if (isObject(more))
      blocks.set(more.contentBlockIndex, withDelta(blocks.get(more.contentBlockIndex) ?? {}, asObject(more.delta)));
    else ending = { ...ending, ...asObject(messageStop), ...asObject(metadata) };
  }
  const content = [...blocks.values()].map((block) => {
    if (!isObject(block.toolUse)) return block;
    // A tool that takes no arguments is streamed with none.
    const written = asString(block.toolUse.input) || '{}';
    return { toolUse: { ...block.toolUse, input: parseJson(written) ?? written } };
  });
  return { ...ending, output: { message: { content } } };
}

function readReply(chunks: JsonObject[]): ModelReply {
  const { output, stopReason, usage, trace } = chunks.find(({ output, usage }) => output || usage) ?? assemble(chunks);
  return {
    ...emptyReply(),
    ...readOutput(asObject(asObject(output).message).content),
    // A reply names its model only where a router chose it.
    model: asString(asObject(asObject(trace).promptRouter).invokedModelId).replace(/^.*\//, ''),
    finishReason: asString(stopReason),
    usage: isObject(usage) ? readUsage(usage) : null,
  };
}

const writeMessage = (role: string, text: string) => ({ role, content: [{ text }] });

const writeReply: NonNullable<Writer['writeReply']> = ({ url }, { text, toolCalls }, id) => {
  if (isStreamed(url)) return undefined;
  const uses = toolCalls.map(({ name, arguments: input }, at) => ({
    toolUse: { toolUseId: `tooluse_${id}${at}`, name, input },
  }));
  return jsonReply({
    output: { message: { role: 'assistant', content: [...(text ? [{ text }] : []), ...uses] } },
    stopReason: uses.length > 0 ? 'tool_use' : 'end_turn',
    usage: { inputTokens: 0, outputTokens: 0, totalTokens: 0 },
    metrics: { latencyMs: 0 },
  });
};

const writer: Writer = {
  writeReply,
  endpoint: /\/model\/[^/]+\/converse(-stream)?$/,
  version: '',
  modelInPath: /(?<=\/model\/)[^/]+(?=\/converse)/,
  addressToSend: withoutStreaming,
  contentKeys: ['system', 'messages'],
  fresh: (model, system, input) => ({
    url: `/model/${encodeURIComponent(model)}/converse`,
    body: { ...(system && { system: [{ text: system }] }), messages: [writeMessage('user', input)] },
  }),
  withSystem: (body, text) =>
    withValue(
      body,
      ['system'],
      text ? withText(textsAt(body, '', ['system']).length > 0 ? body.system : [{ text }], text) : undefined,
    ),
  texts: (body) =>
    itemsAt(body, ['messages']).flatMap(([{ role }, at]) =>
      itemsAt(body, [...at, 'content']).flatMap(([{ toolResult }, block]) =>
        toolResult
          ? itemsAt(body, [...block, 'toolResult', 'content']).flatMap(([part, place]) =>
              'json' in part ? { role: 'tool', path: [...place, 'json'] } : textsAt(body, 'tool', place),
            )
          : textsAt(body, asString(role), block),
      ),
    ),
  writeMessage,
  toolsPath: () => ['toolConfig', 'tools'],
  isOwnTool: (tool) => ['toolSpec', 'systemTool', 'cachePoint'].some((key) => key in tool),
  writeTools: (tools) =>
    tools.map(({ name, description, parameters }) => ({
      toolSpec: { name, ...(description && { description }), inputSchema: { json: parameters ?? NO_PARAMETERS } },
    })),
};

export const bedrockConverse: Provider = {
  api: 'bedrock-converse',
  path: /\/model\/.+\/converse(-stream)?$/,
  readRequest,
  decodeStream: decodeEventStream,
  isReply: ({ output, usage, messageStart, contentBlockDelta }) =>
    'inputTokens' in asObject(usage) || [asObject(output).message, messageStart, contentBlockDelta].some(isObject),
  readReply,
  isFinished: (chunks) => chunks.some(({ messageStop }) => messageStop),
  headers: { authorization: 'Bearer $API_KEY' },
  writer,
};
