import {
  type ApiRequest,
  type Attachment,
  type Choice,
  emptyReply,
  type Message,
  type ModelReply,
  type ModelRequest,
  newMessage,
  newUsage,
  type Provider,
  type ProviderToolCall,
  type Tool,
  type ToolCall,
  type Usage,
  type WireReply,
  type Writer,
  type WrittenReply,
} from '../../model/provider.ts';
import { asDisplay, asNumber, asObject, asObjects, asString, isObject, type JsonObject } from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';
import { attachmentAt, kindOfMedia } from '../reading/attachments.ts';
import { piecesByChoice, withChoices } from '../reading/choices.ts';
import { itemsAt, textsAt, withValue } from '../writing/json-edits.ts';
import { eventStreamReply, jsonReply, UNSIGNED } from '../writing/reply.ts';
import { argumentsFrom } from './streamed-arguments.ts';

/** The API takes each of its own keys in snake case too. Only one level is changed, so the app's data keeps its keys. */
const fieldsOf = (value: unknown): JsonObject =>
  Object.fromEntries(
    Object.entries(asObject(value)).map(([key, field]) => [
      key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase()),
      field,
    ]),
  );

/** It also takes a single value where a list is due. */
const objectsIn = (value: unknown): JsonObject[] => asObjects([value].flat());
const listOf = (value: unknown): JsonObject[] => objectsIn(value).map(fieldsOf);

const partsOf = (content: unknown) =>
  typeof content === 'string' ? [{ text: content }] : listOf(asObject(content).parts);
const joinText = (parts: JsonObject[]) => parts.map((part) => asString(part.text)).join('');

function toolCallsIn(parts: JsonObject[]): ToolCall[] {
  const calls: JsonObject[][] = [];
  for (const piece of listOf(parts.map((part) => part.functionCall))) {
    const open = calls.at(-1);
    if (open?.at(-1)?.willContinue && !piece.name) open.push(piece);
    else calls.push([piece]);
  }
  return calls.map((pieces) => {
    const [{ id, name, args } = {}] = pieces;
    const streamed = pieces.flatMap(({ partialArgs }) => listOf(partialArgs));
    // A call without arguments has no `args`.
    return {
      id: asString(id),
      name: asString(name),
      arguments: asDisplay(streamed.length ? argumentsFrom(streamed) : (args ?? {})),
    };
  });
}

function providerToolCallsIn(parts: JsonObject[]): ProviderToolCall[] {
  const calls: ProviderToolCall[] = [];
  for (const part of parts) {
    const call = fieldsOf(part.toolCall ?? part.executableCode);
    const outcome = fieldsOf(part.toolResponse ?? part.codeExecutionResult);
    if (part.toolCall || part.executableCode) {
      const name = part.toolCall ? asString(call.toolType) : 'codeExecution';
      const given = part.toolCall ? call.args : { language: call.language, code: call.code };
      calls.push({ id: asString(call.id), name, arguments: asDisplay(given), result: '' });
    }
    const asked = outcome.id ? calls.findLast(({ id }) => id === outcome.id) : calls.at(-1);
    if (asked) asked.result += asDisplay(outcome.response ?? outcome.output ?? outcome.outcome);
  }
  return calls;
}

/** Searches and fetches that a reply tells of only beside its content. */
function groundingIn(candidates: JsonObject[]): ProviderToolCall[] {
  const last = (key: string) =>
    listOf(candidates.map((one) => one[key])).findLast((found) => Object.keys(found).length) ?? {};
  const { webSearchQueries, retrievalQueries, groundingChunks } = last('groundingMetadata');
  const { urlMetadata } = last('urlContextMetadata');
  const queries = webSearchQueries ?? retrievalQueries;
  const call = (name: string, given: unknown, result: unknown) => [
    { id: '', name, arguments: asDisplay(given), result: asDisplay(result) },
  ];
  return [
    ...(urlMetadata
      ? call('urlContext', { urls: listOf(urlMetadata).map((page) => page.retrievedUrl) }, urlMetadata)
      : []),
    ...(queries || (groundingChunks && !urlMetadata)
      ? call(webSearchQueries ? 'googleSearch' : 'retrieval', { queries }, groundingChunks)
      : []),
  ];
}

const attachmentsIn = (parts: JsonObject[]): Attachment[] =>
  listOf(parts.map((part) => part.inlineData ?? part.fileData)).map(({ mimeType, data, fileUri, displayName }) => {
    const mediaType = asString(mimeType);
    return attachmentAt(!mediaType && data ? 'picture' : kindOfMedia(mediaType), asString(fileUri), {
      mediaType,
      name: asString(displayName),
      // The Python SDK writes Base64 in its alphabet for addresses.
      data: asString(data).replaceAll('-', '+').replaceAll('_', '/'),
    });
  });

const readParts = (parts: JsonObject[]) => ({
  text: joinText(parts.filter((part) => !part.thought)),
  reasoning: joinText(parts.filter((part) => part.thought)),
  toolCalls: toolCallsIn(parts),
  providerToolCalls: providerToolCallsIn(parts),
  attachments: attachmentsIn(parts),
});

function readResult(result: JsonObject): Message {
  const attachments = attachmentsIn(listOf(result.parts));
  return {
    ...newMessage('tool', asDisplay(result.response)),
    toolCallId: asString(result.id),
    toolName: asString(result.name),
    ...(attachments.length > 0 && { attachments }),
  };
}

const readContent = memoize((content: JsonObject): Message[] => {
  const parts = partsOf(content);
  const results = listOf(parts.map((part) => part.functionResponse)).map(readResult);
  const { text, reasoning, toolCalls, providerToolCalls, attachments } = readParts(parts);
  if (results.length > 0 && !text && toolCalls.length + attachments.length === 0) return results;
  const message = {
    ...newMessage(content.role === 'model' ? 'assistant' : 'user', text),
    toolCalls,
    ...(reasoning && { reasoning }),
    ...(providerToolCalls.length > 0 && { providerToolCalls }),
    ...(attachments.length > 0 && { attachments }),
  };
  return [...results, message];
});

const readTools = ({ functionDeclarations, ...builtIn }: JsonObject): Tool[] => [
  ...listOf(functionDeclarations).map(({ name, description, parameters, parametersJsonSchema }) => ({
    name: asString(name),
    description: asString(description),
    parameters: parametersJsonSchema ?? parameters,
  })),
  ...Object.entries(builtIn)
    .filter(([, settings]) => isObject(settings))
    // With `computerUse` the model asks, and the app acts.
    .map(
      ([name, parameters]): Tool => ({
        name,
        description: '',
        parameters,
        ...(name !== 'computerUse' && { providerRun: true }),
      }),
    ),
];

const readToolSet = memoize((tools: JsonObject) => readTools(fieldsOf(tools)));
const readSystem = memoize((content: JsonObject) => joinText(partsOf(content)));

function readRequest(given: JsonObject, url: string): ModelRequest {
  const body = fieldsOf(given);
  const system = asString(body.systemInstruction) || readSystem(asObject(body.systemInstruction));
  const { responseMimeType, responseJsonSchema, responseSchema } = fieldsOf(body.generationConfig);
  return {
    model: /\/(?:models|tunedModels|endpoints)\/([^:?]+):/.exec(url)?.[1] ?? asString(body.model),
    system,
    messages: [...(system ? [newMessage('system', system)] : []), ...objectsIn(body.contents).flatMap(readContent)],
    tools: objectsIn(body.tools).flatMap(readToolSet),
    toolChoice: body.toolConfig,
    ...(asString(body.continuationToken) && { continuationToken: asString(body.continuationToken) }),
    ...(asString(body.cachedContent) && { storedPromptId: asString(body.cachedContent) }),
    ...(responseMimeType === 'application/json' && { wantsJson: { schema: responseJsonSchema ?? responseSchema } }),
  };
}

export function readGeminiUsage(counts: JsonObject): Usage | null {
  const reasoning = asNumber(counts.thoughtsTokenCount);
  const input = asNumber(counts.promptTokenCount) + asNumber(counts.toolUsePromptTokenCount);
  const output = asNumber(counts.candidatesTokenCount) + reasoning;
  return input + output > 0
    ? newUsage({ input, output, reasoning, cached: asNumber(counts.cachedContentTokenCount) })
    : null;
}

/** Google's older clients ask for enums as numbers. Past these, the Gemini API and Vertex number them differently. */
const FINISH_REASONS = ['', 'STOP', 'MAX_TOKENS', 'SAFETY', 'RECITATION', 'OTHER'];

function readCandidate(pieces: JsonObject[]): Choice {
  const content = readParts(pieces.flatMap((piece) => partsOf(piece.content)));
  const reason = pieces.findLast((piece) => piece.finishReason)?.finishReason;
  const toldInParts = content.providerToolCalls.some(({ name }) => name !== 'codeExecution');
  return {
    ...content,
    providerToolCalls: [...content.providerToolCalls, ...(toldInParts ? [] : groundingIn(pieces))],
    finishReason: typeof reason === 'number' ? (FINISH_REASONS[reason] ?? 'OTHER') : asString(reason),
  };
}

function readReply(given: JsonObject[]): ModelReply {
  const chunks = listOf(given);
  const id = asString(chunks.find(({ responseId }) => responseId)?.responseId);
  const usage = chunks.map(({ usageMetadata }) => readGeminiUsage(fieldsOf(usageMetadata))).findLast(Boolean) ?? null;
  const model = asString(chunks.findLast(({ modelVersion }) => modelVersion)?.modelVersion);
  const ending = chunks.flatMap(({ candidates }) => listOf(candidates)).findLast(({ finishReason }) => finishReason);
  const continuationToken = asString(ending?.continuationToken);
  const reply = withChoices(
    { ...emptyReply(), ...(id && { id }), ...(continuationToken && { continuationToken }), model, usage },
    piecesByChoice(chunks.map(({ candidates }) => listOf(candidates))).map(readCandidate),
  );
  return usage?.reasoning && !reply.reasoning ? { ...reply, reasoningHidden: true } : reply;
}

/** The key as this object spells it. */
function spelt(holder: JsonObject, key: string): string {
  const snake = key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return snake in holder ? snake : key;
}

function writeReply({ url }: ApiRequest, { text, toolCalls }: WrittenReply, responseId: string): WireReply {
  const parts = [
    ...(text || toolCalls.length === 0 ? [{ text }] : []),
    ...toolCalls.map(({ name, arguments: args }) => ({ functionCall: { name, args }, thoughtSignature: UNSIGNED })),
  ];
  const reply = {
    candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }],
    usageMetadata: { promptTokenCount: 0, candidatesTokenCount: 0, totalTokenCount: 0 },
    responseId,
  };
  if (!url.includes(':streamGenerateContent')) return jsonReply(reply);
  return /[?&]alt=sse/.test(url) ? eventStreamReply([reply]) : jsonReply([reply]);
}

const writer: Writer = {
  writeReply,
  endpoint: /(\/publishers\/[^/]+)?\/(models|tunedModels|endpoints)\/[^:]+:\w+$/,
  version: '/v1beta',
  modelInPath: /(?<=\/(?:models|tunedModels|endpoints)\/)[^:]+(?=:)/,
  contentKeys: ['systemInstruction', 'system_instruction', 'contents'],
  fresh: (model, system, input) => ({
    url: `/models/${encodeURIComponent(model.replace(/^models\//, ''))}:generateContent`,
    body: {
      ...(system && { systemInstruction: { parts: [{ text: system }] } }),
      contents: [{ role: 'user', parts: [{ text: input }] }],
    },
  }),
  withSystem(body, text) {
    const key = spelt(body, 'systemInstruction');
    return withValue(body, [key], text ? { ...asObject(body[key]), parts: [{ text }] } : undefined);
  },
  texts: (body) =>
    itemsAt(body, ['contents']).flatMap(([{ role }, at]) =>
      itemsAt(body, [...at, 'parts']).flatMap(([part, path]) => {
        const result = spelt(part, 'functionResponse');
        return part[result]
          ? [{ role: 'tool', path: [...path, result, 'response'] }]
          : textsAt(body, role === 'model' ? 'assistant' : 'user', path);
      }),
    ),
  writeMessage: (role, text) => ({ role: role === 'user' ? 'user' : 'model', parts: [{ text }] }),
  isOwnTool: (tool) => !('name' in tool || 'type' in tool || 'function' in tool),
  writeTools: (tools) => [
    {
      // `parameters` takes only part of JSON Schema.
      functionDeclarations: tools.map(({ name, description, parameters }) => ({
        name,
        description,
        ...(isObject(parameters) && { parametersJsonSchema: parameters }),
      })),
    },
  ],
};

export const gemini: Provider = {
  api: 'gemini',
  path: /:(generateContent|streamGenerateContent)$/,
  readRequest,
  isReply: (chunk) => Array.isArray(chunk.candidates) || isObject(chunk.usageMetadata),
  readReply,
  isFinished: (chunks) => chunks.some(({ candidates }) => listOf(candidates).some((one) => one.finishReason)),
  headers: { 'x-goog-api-key': '$API_KEY' },
  writer,
};
