import { asDisplay, asNumber, asObject, asObjects, asString, isObject, type JsonObject } from '../core/json.ts';
import { attachmentAt } from './attachments.ts';
import {
  emptyReply,
  type Message,
  type ModelReply,
  type ModelRequest,
  newMessage,
  newUsage,
  type Provider,
  type ToolCall,
} from './types.ts';

const partsOf = (content: unknown) => asObjects(asObject(content).parts);
const joinText = (parts: JsonObject[]) => parts.map((part) => asString(part.text)).join('');

const toolCallsIn = (parts: JsonObject[]): ToolCall[] =>
  asObjects(parts.map((part) => part.functionCall)).map((call) => ({
    id: asString(call.id),
    name: asString(call.name),
    arguments: asDisplay(call.args),
  }));

function readContent(content: JsonObject): Message[] {
  const parts = partsOf(content);
  const results = asObjects(parts.map((part) => part.functionResponse));
  if (results.length) {
    return results.map((result) => ({
      ...newMessage('tool', asDisplay(result.response)),
      toolCallId: asString(result.id),
    }));
  }
  return [
    { ...newMessage(content.role === 'model' ? 'assistant' : 'user', joinText(parts)), toolCalls: toolCallsIn(parts) },
  ];
}

export function readGeminiRequest(body: JsonObject, url: string): ModelRequest {
  const system = joinText(partsOf(body.systemInstruction ?? body.system_instruction));
  return {
    model: /\/models\/([^/:?]+):/.exec(url)?.[1] ?? '',
    system,
    messages: [...(system ? [newMessage('system', system)] : []), ...asObjects(body.contents).flatMap(readContent)],
    tools: asObjects(body.tools)
      .flatMap((tool) => asObjects(tool.functionDeclarations ?? tool.function_declarations))
      .map(({ name, description, parameters }) => ({
        name: asString(name),
        description: asString(description),
        parameters,
      })),
    toolChoice: body.toolConfig,
  };
}

export function readGeminiReply(chunks: JsonObject[]): ModelReply {
  const reply = emptyReply();
  for (const chunk of chunks) {
    reply.model = asString(chunk.modelVersion) || reply.model;
    if (isObject(chunk.usageMetadata)) {
      const { promptTokenCount, candidatesTokenCount, thoughtsTokenCount } = chunk.usageMetadata;
      reply.usage = newUsage({
        input: asNumber(promptTokenCount),
        output: asNumber(candidatesTokenCount) + asNumber(thoughtsTokenCount),
      });
    }
    const [candidate = {}] = asObjects(chunk.candidates);
    const parts = partsOf(candidate.content);
    reply.text += joinText(parts.filter((part) => !part.thought));
    reply.reasoning += joinText(parts.filter((part) => part.thought));
    reply.toolCalls.push(...toolCallsIn(parts));
    reply.attachments.push(
      ...parts
        .map((part) => asString(asObject(part.inlineData ?? part.inline_data).data))
        .filter(Boolean)
        .map((data) => attachmentAt('picture', '', { data })),
    );
    reply.finishReason = asString(candidate.finishReason) || reply.finishReason;
  }
  return reply;
}

export const gemini: Provider = {
  api: 'gemini',
  path: /:(generateContent|streamGenerateContent)$/,
  readRequest: readGeminiRequest,
  isReply: (chunk) => Array.isArray(chunk.candidates),
  readReply: readGeminiReply,
  isFinished: (chunks) => chunks.some(({ candidates }) => asObjects(candidates).some((one) => one.finishReason)),
  headers: { 'x-goog-api-key': '$API_KEY' },
};
