// Messages in the shape of OpenTelemetry's GenAI conventions, v1.41.
import { type JsonObject, parseJson } from '../../core/json.ts';
import type { Message, ModelReply, ToolCall } from '../../providers/types.ts';

const textPart = (type: string, content: string) => (content ? [{ type, content }] : []);

const toolCallPart = ({ id, name, arguments: written }: ToolCall) => ({
  type: 'tool_call',
  id,
  name,
  arguments: parseJson(written) ?? written,
});

export const inputMessages = (messages: Message[]): JsonObject[] =>
  messages.map(({ role, text, toolCalls, toolCallId }) => ({
    role,
    parts:
      role === 'tool'
        ? [{ type: 'tool_call_response', id: toolCallId, response: text }]
        : [...textPart('text', text), ...toolCalls.map(toolCallPart)],
  }));

const FINISH_REASONS = new Map([
  ['tool_calls', 'tool_call'],
  ['max_tokens', 'length'],
  ['safety', 'content_filter'],
]);

export function outputMessages({ text, reasoning, toolCalls, finishReason }: ModelReply): JsonObject[] {
  const parts = [...textPart('reasoning', reasoning), ...textPart('text', text), ...toolCalls.map(toolCallPart)];
  const reason = finishReason.toLowerCase();
  return parts.length > 0
    ? [{ role: 'assistant', parts, finish_reason: FINISH_REASONS.get(reason) ?? (reason || 'stop') }]
    : [];
}
