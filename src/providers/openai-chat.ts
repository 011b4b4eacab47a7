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
  type Tokens,
  type ToolCall,
} from './types.ts';

const contentText = (content: unknown): string =>
  Array.isArray(content)
    ? content.map((part) => asString(isObject(part) ? part.text : part)).join('')
    : asString(content);

function readToolCall(call: JsonObject): ToolCall {
  const { name, arguments: given } = asObject(call.function);
  const toolCall = { id: asString(call.id), name: asString(name), arguments: asDisplay(given) };
  return isObject(given) ? { ...toolCall, cameAsObject: true } : toolCall;
}

const readMessage = (message: JsonObject): Message => ({
  role: asString(message.role),
  text: contentText(message.content),
  toolCalls: asObjects(message.tool_calls).map(readToolCall),
  toolCallId: asString(message.tool_call_id),
});

export function readOpenAiRequest(body: JsonObject): ModelRequest {
  const messages =
    typeof body.prompt === 'string' ? [newMessage('user', body.prompt)] : asObjects(body.messages).map(readMessage);
  return {
    model: asString(body.model),
    system: messages.find(({ role }) => role === 'system' || role === 'developer')?.text ?? '',
    messages,
    tools: asObjects(body.tools).map((tool) => {
      const { name, description, parameters } = asObject(tool.function);
      return { name: asString(name ?? tool.type), description: asString(description), parameters };
    }),
    toolChoice: body.tool_choice,
  };
}

function readTokens(usage: JsonObject): Tokens {
  const input = asNumber(usage.prompt_tokens ?? usage.input_tokens);
  // Gemini's compatible endpoint counts thinking in the total alone.
  const output = Math.max(
    asNumber(usage.completion_tokens ?? usage.output_tokens),
    asNumber(usage.total_tokens) - input,
  );
  return { input, output };
}

function addToolCallPieces(calls: ToolCall[], slots: Map<unknown, ToolCall>, pieces: JsonObject[]): void {
  for (const piece of pieces) {
    const next = readToolCall(piece);
    const open = slots.get(piece.index);
    // Some providers give every call the same index or none, so a second name starts a second call.
    if (open && !(next.name && open.name && (!next.id || next.id !== open.id))) {
      open.name ||= next.name;
      open.id ||= next.id;
      open.arguments += next.arguments;
    } else {
      calls.push(next);
      slots.set(piece.index, next);
    }
  }
}

/** A plain reply is a stream of one chunk. */
export function readOpenAiReply(chunks: JsonObject[]): ModelReply {
  const reply = emptyReply();
  const slots = new Map<unknown, ToolCall>();
  for (const chunk of chunks) {
    reply.model = asString(chunk.model) || reply.model;
    const usage = chunk.usage ?? asObject(chunk.x_groq).usage;
    if (isObject(usage)) reply.usage = newUsage(readTokens(usage));
    reply.attachments.push(
      ...asObjects(chunk.data).map((item) => attachmentAt('picture', '', { data: asString(item.b64_json) })),
    );
    const choice = asObjects(chunk.choices).find(({ index }) => !index) ?? {};
    const message = asObject(choice.message ?? choice.delta);
    reply.text += contentText(message.content) || asString(message.refusal);
    reply.reasoning += asString(message.reasoning_content) || asString(message.reasoning);
    reply.finishReason = asString(choice.finish_reason) || reply.finishReason;
    if (choice.message) reply.toolCalls = asObjects(message.tool_calls).map(readToolCall);
    else addToolCallPieces(reply.toolCalls, slots, asObjects(message.tool_calls));
  }
  return reply;
}

export const openAiChat: Provider = {
  api: 'openai-chat',
  path: /\/chat\/completions$/,
  readRequest: readOpenAiRequest,
  isReply: (chunk) => Array.isArray(chunk.choices),
  readReply: readOpenAiReply,
  isFinished: (chunks) => chunks.some(({ choices }) => asObjects(choices).some((choice) => choice.finish_reason)),
  headers: { authorization: 'Bearer $API_KEY' },
};
