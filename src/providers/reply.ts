import { createParser } from 'eventsource-parser';
import { asObjects, type JsonObject, parseJson } from '../core/json.ts';
import type { Endpoint } from './endpoints.ts';
import { errorIn, messageIn, plainError } from './errors.ts';
import { readGeminiReply } from './gemini.ts';
import { readOpenAiReply } from './openai-chat.ts';
import type { ModelReply } from './types.ts';

/** The JSON values in a body: one, an array of them, or a server-sent event each. */
function chunksOf(body: string): JsonObject[] {
  const whole = parseJson(body);
  if (whole !== undefined) return asObjects([whole].flat());
  const events: unknown[] = [];
  createParser({ onEvent: ({ data }) => events.push(parseJson(data)) }).feed(`${body}\n\n`);
  return asObjects(events);
}

/** `whole` is false for a body that the recording lacks part of, whose shape says nothing about the provider. */
export function readReply(endpoint: Endpoint, status: number, body: string, whole = true): ModelReply {
  const chunks = chunksOf(body);
  const reply = endpoint === 'gemini' ? readGeminiReply(chunks) : readOpenAiReply(chunks);
  const [first] = chunks;
  reply.error = chunks.map(errorIn).find(Boolean) ?? null;
  if (reply.error) return reply;
  const answersInText = endpoint === 'chat' || endpoint === 'gemini';
  const unanswered = answersInText && whole && !chunks.some((chunk) => chunk.choices || chunk.candidates);
  if (status >= 400 || unanswered) reply.error = plainError(messageIn(first, body) || `HTTP ${status}`);
  if (endpoint === 'job-poll' && (first?.status === 'failed' || first?.status === 'expired')) {
    reply.error = plainError(`Job ${first.status}`);
  }
  return reply;
}
