// What the providers share to write a reply that no model gave.
import type { WireReply } from '../../model/provider.ts';
import type { JsonObject } from '../../util/json.ts';

/** Gemini demands a signature on a tool call, and documents this one for a history that it did not write. */
export const UNSIGNED = 'skip_thought_signature_validator';

export const jsonReply = (value: unknown): WireReply => ({
  contentType: 'application/json',
  body: JSON.stringify(value),
});

/** Server-sent events. An event that has a `type` is named by it. */
export const eventStreamReply = (events: JsonObject[], ending = ''): WireReply => ({
  contentType: 'text/event-stream',
  body:
    events.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join('') +
    ending,
});
