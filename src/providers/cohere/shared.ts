// What both versions of Cohere's chat API have alike.
import { type Message, newMessage, newUsage, type Usage } from '../../model/provider.ts';
import { asArray, asDisplay, asNumber, asObject, isObject } from '../../util/json.ts';

/** The billed tokens. The other count includes Cohere's own prompt, which the user neither wrote nor pays for. */
export function readCohereUsage(usage: unknown): Usage | null {
  const counts = asObject(usage).billed_units ?? asObject(usage).tokens;
  return isObject(counts)
    ? newUsage({ input: asNumber(counts.input_tokens), output: asNumber(counts.output_tokens) })
    : null;
}

/** A document is a text, or has fields that the model reads as they are. */
export function documentText(document: unknown): string {
  const fields = asObject(document).data ?? document;
  if (!isObject(fields)) return asDisplay(fields);
  return Object.entries(fields)
    .map(([name, value]) => `${name}: ${asDisplay(value)}`)
    .join('\n');
}

/** The documents stand beside the conversation. They are shown as one message, after the prompt. */
export function withDocuments(messages: Message[], documents: unknown): Message[] {
  const text = asArray(documents).map(documentText).join('\n\n');
  return text ? messages.toSpliced(messages[0]?.role === 'system' ? 1 : 0, 0, newMessage('user', text)) : messages;
}
