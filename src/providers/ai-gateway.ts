// The AI SDK's Gateway, which takes the SDK's own form of a call, and the model in a header.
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
} from '../model/provider.ts';
import type { HeaderMap } from '../model/recording.ts';
import { asDisplay, asNumber, asObject, asObjects, asString, isObject, type JsonObject } from '../util/json.ts';
import { memoize } from '../util/memoize.ts';
import { assistantMessage } from './reading/assistant-message.ts';
import { attachmentAt, kindOfMedia } from './reading/attachments.ts';
import { itemsAt, NO_PARAMETERS, systemPosition, textsAt, valueAt, withSystemMessage } from './writing/json-edits.ts';

import { eventStreamReply, jsonReply } from './writing/reply.ts';

const MODEL_HEADER = 'ai-language-model-id';
const VERSION_HEADER = 'ai-language-model-specification-version';
const STREAMING_HEADER = 'ai-language-model-streaming';

const partsOf = (content: unknown): JsonObject[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : asObjects(content);

const textOf = (parts: JsonObject[]) =>
  parts
    .filter(({ type }) => type === 'text')
    .map(({ text }) => asString(text))
    .join('\n');

const attachmentsIn = (parts: JsonObject[]): Attachment[] =>
  parts
    .filter(({ mediaType }) => mediaType)
    .map((part) => {
      const [mediaType, given] = [
        asString(part.mediaType),
        asObject(part.data).data ?? asObject(part.data).url ?? part.data,
      ];
      // Bare base64 has no colon.
      const [address, data] = asString(given).includes(':') ? [asString(given), ''] : ['', asString(given)];
      return attachmentAt(kindOfMedia(mediaType), address, { mediaType, name: asString(part.filename), data });
    });

function resultText({ output, result }: JsonObject): string {
  const { type, value, reason } = asObject(output);
  return type === 'content' ? textOf(asObjects(value)) : asDisplay(value ?? reason ?? result);
}

function readOutput(parts: JsonObject[]): Choice {
  const choice = { ...emptyChoice(), attachments: attachmentsIn(parts.filter(({ type }) => type === 'file')) };
  for (const part of parts) {
    if (part.type === 'text') choice.text += asString(part.text);
    else if (part.type === 'reasoning') {
      choice.reasoning += asString(part.text);
      if (!part.text) choice.reasoningHidden = true;
    } else if (part.type === 'tool-call') {
      const call = {
        id: asString(part.toolCallId),
        name: asString(part.toolName),
        arguments: asDisplay(part.input) || '{}',
      };
      if (part.providerExecuted) choice.providerToolCalls.push({ ...call, result: '' });
      else choice.toolCalls.push(call);
    } else if (part.type === 'tool-result') {
      const call = choice.providerToolCalls.findLast(({ id }) => id === part.toolCallId);
      if (call) call.result = resultText(part);
    }
  }
  return choice;
}

const readResult = (part: JsonObject): Message => ({
  ...newMessage('tool', resultText(part)),
  toolCallId: asString(part.toolCallId),
  toolName: asString(part.toolName),
  ...(asString(asObject(part.output).type).startsWith('error') && { isError: true }),
});

const readMessage = memoize(({ role, content }: JsonObject): Message[] => {
  const parts = partsOf(content);
  if (role === 'assistant') return [assistantMessage(readOutput(parts))];
  if (role === 'tool') return parts.filter(({ type }) => type === 'tool-result').map(readResult);
  const attachments = attachmentsIn(parts);
  return [{ ...newMessage(asString(role), textOf(parts)), ...(attachments.length > 0 && { attachments }) }];
});

const readTool = memoize(
  ({ type, name, description, inputSchema }: JsonObject): Tool => ({
    name: asString(name),
    description: asString(description),
    parameters: inputSchema,
    ...(asString(type).startsWith('provider') && { providerRun: true }),
  }),
);

function readRequest(body: JsonObject, _url: string, headers?: HeaderMap): ModelRequest {
  const [messages, format] = [asObjects(body.prompt).flatMap(readMessage), asObject(body.responseFormat)];
  return {
    model: headers?.[MODEL_HEADER] ?? '',
    system: messages.find(({ role }) => role === 'system')?.text ?? '',
    messages,
    tools: asObjects(body.tools).map(readTool),
    toolChoice: body.toolChoice,
    ...(format.type === 'json' && { wantsJson: { schema: format.schema } }),
  };
}

/** Version 2 of the SDK's interface has flat counts, and later versions group them. */
function readUsage({ inputTokens, outputTokens, cachedInputTokens, reasoningTokens }: JsonObject): Usage | null {
  const [input, output] = [asObject(inputTokens), asObject(outputTokens)];
  if (typeof (input.total ?? inputTokens) !== 'number') return null;
  return newUsage({
    input: asNumber(input.total ?? inputTokens),
    output: asNumber(output.total ?? outputTokens),
    cached: asNumber(input.cacheRead ?? cachedInputTokens),
    cacheWritten: asNumber(input.cacheWrite),
    reasoning: asNumber(output.reasoning ?? reasoningTokens),
  });
}

/** The plain reply that a stream's parts add up to. A tool call comes whole, after its pieces. */
const assemble = (chunks: JsonObject[]): JsonObject => ({
  ...chunks.findLast(({ type }) => type === 'finish'),
  response: chunks.findLast(({ type }) => type === 'response-metadata'),
  content: chunks
    .filter(({ delta }) => delta !== '')
    .map((part) => {
      const kind = /^(text|reasoning)-delta$/.exec(asString(part.type))?.[1];
      return kind ? { type: kind, text: part.delta } : part;
    }),
});

function readReply(chunks: JsonObject[]): ModelReply {
  const { content, finishReason, usage, response } =
    chunks.find((chunk) => Array.isArray(chunk.content)) ?? assemble(chunks);
  const { unified = finishReason, raw } = asObject(finishReason);
  return {
    ...emptyReply(),
    ...readOutput(asObjects(content)),
    model: asString(asObject(response).modelId),
    // The SDK says "other" for any reason that it has no word for, which need be no fault.
    finishReason: asString(unified === 'other' ? raw : unified),
    usage: readUsage(asObject(usage)),
  };
}

const writeMessage = (role: string, text: string) => ({ role, content: [{ type: 'text', text }] });

const writeReply: NonNullable<Writer['writeReply']> = ({ headers }, { text, toolCalls }, id) => {
  const calls = toolCalls.map(({ name, arguments: input }, at) => ({
    type: 'tool-call',
    toolCallId: `call_${id}${at}`,
    toolName: name,
    input: JSON.stringify(input),
  }));
  const unified = calls.length > 0 ? 'tool-calls' : 'stop';
  const ending =
    headers?.[VERSION_HEADER] === '2'
      ? { finishReason: unified, usage: { inputTokens: 0, outputTokens: 0, totalTokens: 0 } }
      : { finishReason: { unified }, usage: { inputTokens: { total: 0 }, outputTokens: { total: 0 } } };
  if (headers?.[STREAMING_HEADER] !== 'true')
    return jsonReply({ content: [...(text ? [{ type: 'text', text }] : []), ...calls], warnings: [], ...ending });
  const said = [
    { type: 'text-start', id },
    { type: 'text-delta', id, delta: text },
    { type: 'text-end', id },
  ];
  return eventStreamReply([...(text ? said : []), ...calls, { type: 'finish', ...ending }]);
};

const writer: Writer = {
  writeReply,
  endpoint: /(\/ai)?\/language-model$/,
  version: '/v3',
  modelHeader: MODEL_HEADER,
  contentKeys: ['prompt'],
  fresh: (model, system, input) => ({
    url: '/ai/language-model',
    headers: { [MODEL_HEADER]: model },
    body: { prompt: [...(system ? [{ role: 'system', content: system }] : []), writeMessage('user', input)] },
  }),
  withSystem: (body, text) => withSystemMessage(body, 'prompt', systemPosition(body.prompt), text),
  texts: (body) =>
    itemsAt(body, ['prompt'])
      .filter((_, position) => position !== systemPosition(body.prompt))
      .flatMap(([{ role }, at]) => {
        if (role !== 'tool') return textsAt(body, asString(role), [...at, 'content']);
        return itemsAt(body, [...at, 'content']).flatMap(([{ output }, part]) => {
          const path = [...part, 'output', 'value'];
          if (asObject(output).type === 'content') return textsAt(body, role, path);
          return valueAt(body, path) === undefined ? [] : { role, path };
        });
      }),
  messagesKey: 'prompt',
  writeMessage,
  isOwnTool: (tool) =>
    (tool.type === 'function' && 'inputSchema' in tool) || asString(tool.type).startsWith('provider'),
  writeTools: (tools) =>
    tools.map(({ name, description, parameters }) => ({
      type: 'function',
      name,
      ...(description && { description }),
      inputSchema: parameters ?? NO_PARAMETERS,
    })),
};

export const aiGateway: Provider = {
  api: 'ai-gateway',
  path: /\/language-model$/,
  isRequest: ({ prompt }) => Array.isArray(prompt),
  readRequest,
  isReply: ({ type, content, usage }) =>
    /^(stream-start|finish|tool-call|(text|reasoning)-(start|delta))$/.test(asString(type)) ||
    (Array.isArray(content) && isObject(usage)),
  readReply,
  isFinished: (chunks) => chunks.some(({ type }) => type === 'finish'),
  headers: {
    authorization: 'Bearer $API_KEY',
    'ai-gateway-protocol-version': '0.0.1',
    [VERSION_HEADER]: '3',
    [STREAMING_HEADER]: 'false',
  },
  writer,
};
