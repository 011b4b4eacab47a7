// The app reads a reply more narrowly than we do, and what it did follows from what it read.
import { textOf } from '../core/bytes.ts';
import { answered, type Call } from '../core/calls.ts';
import { asObject, asObjects, parseJson } from '../core/json.ts';
import type { ToolCall } from '../core/providers/types.ts';

/** How a reply's text came, where that is not as the string under `content` that the app reads. */
export function unreadForm({ exchange, reply }: Call): 'parts' | 'refusal' | null {
  if (!reply.text) return null;
  const [choice] = asObjects(asObject(parseJson(textOf(exchange.res))).choices);
  const { content, refusal } = asObject(choice?.message);
  if (refusal === reply.text && content !== refusal) return 'refusal';
  return Array.isArray(content) ? 'parts' : null;
}

/** A reply's text as the app has it. */
export const textHeard = (call: Call): string => (answered(call) && !unreadForm(call) ? call.reply.text.trim() : '');

/** A tool call's arguments as the app has them, or undefined where it could not parse them. */
export const argumentsHeard = (toolCall: ToolCall): unknown =>
  toolCall.cameAsObject ? undefined : parseJson(toolCall.arguments || '{}');
