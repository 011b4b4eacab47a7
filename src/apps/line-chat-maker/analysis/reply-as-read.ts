// Reads a reply as the app does. The app understands fewer forms than we do, and its behaviour follows from what it
// understood.

import { whyNoText } from '../../../analysis/rules/shared/unusable-reply.ts';
import type { Call } from '../../../model/call.ts';
import type { ToolCall } from '../../../model/provider.ts';
import { answered } from '../../../providers/calls.ts';
import { textOf } from '../../../util/bytes.ts';
import { asObject, asObjects, parseJson } from '../../../util/json.ts';
import { excerpt, say, type Text } from '../../../util/text.ts';

/** Names the form in which a reply's text came, if that is not the string under `content` that the app reads. */
function unreadForm({ exchange, reply }: Call): 'parts' | 'refusal' | null {
  if (!reply.text) return null;
  const [choice] = asObjects(asObject(parseJson(textOf(exchange.res))).choices);
  const { content, refusal } = asObject(choice?.message);
  if (refusal === reply.text && content !== refusal) return 'refusal';
  return Array.isArray(content) ? 'parts' : null;
}

/** A reply's text as the app has it. */
export const textAsRead = (call: Call): string => (answered(call) && !unreadForm(call) ? call.reply.text.trim() : '');

/** A tool call's arguments as the app has them, or undefined where it could not parse them. */
export const argumentsAsRead = (toolCall: ToolCall): unknown =>
  toolCall.cameAsObject ? undefined : parseJson(toolCall.arguments || '{}');

/** Why the app had no text to read from a call, or null where it had some. */
export function whyNothingWasRead(call: Call): Text | null {
  const { reply } = call;
  const form = answered(call) && unreadForm(call);
  if (form === 'parts')
    return say(
      'The reply came as a list of parts, and the app reads "content" only where it is a string.',
      '回覆是由多個片段組成的陣列，而應用程式只讀字串形式的「content」。',
    );
  if (form === 'refusal') {
    const words = excerpt(reply.text, 200);
    return say(`The model refused: “${words}”.`, `模型拒絕回答：「${words}」。`);
  }
  return whyNoText(call);
}
