import { createParser } from 'eventsource-parser';
import { asObjects, type JsonObject, parseJson } from '../core/json.ts';
import type { Endpoint } from './endpoints.ts';
import { errorIn, messageIn, plainError } from './errors.ts';
import { openAiChat } from './openai-chat.ts';
import { emptyReply, type ModelReply, type Provider } from './types.ts';

interface Chunks {
  chunks: JsonObject[];
  streamed: boolean;
}

/** The JSON values in a body: one, an array of them, a line each, or a server-sent event each. */
function chunksOf(body: string): Chunks {
  const whole = parseJson(body);
  if (whole !== undefined) return { chunks: asObjects([whole].flat()), streamed: Array.isArray(whole) };
  if (/^\s*\{/.test(body)) return { chunks: asObjects(body.split('\n').map(parseJson)), streamed: true };
  const events: unknown[] = [];
  createParser({ onEvent: ({ data }) => events.push(parseJson(data)) }).feed(`${body}\n\n`);
  return { chunks: asObjects(events), streamed: true };
}

function completed(reply: ModelReply, chunks: JsonObject[], status: number, body: string): ModelReply {
  reply.tokens = { input: reply.usage?.input ?? 0, output: reply.usage?.output ?? 0 };
  reply.pictures = reply.attachments.flatMap(({ kind, data }) => (kind === 'picture' && data ? [data] : []));
  reply.error ??= chunks.map(errorIn).find(Boolean) ?? null;
  if (status >= 400) reply.error ??= plainError(messageIn(chunks[0], body) || `HTTP ${status}`);
  return reply;
}

/**
 * Null where the body shows that the call was to some other service on the same path.
 * `whole` is false for a body that the recording lacks part of, whose shape says nothing about the provider.
 */
export function readReplyIn(
  source: Provider | Endpoint,
  status: number,
  body: string,
  whole: boolean,
): ModelReply | null {
  const { chunks, streamed } = chunksOf(body);
  if (source === 'chat') return completed(emptyReply(), status >= 400 ? chunks : [], status, body);
  if (typeof source === 'string') {
    const reply = completed(openAiChat.readReply(chunks), chunks, status, body);
    const state = chunks[0]?.status;
    if (source === 'job-poll' && (state === 'failed' || state === 'expired'))
      reply.error ??= plainError(`Job ${state}`);
    return reply;
  }
  const reply = completed(source.readReply(chunks), chunks, status, body);
  if (reply.error || !whole) return reply;
  if (!chunks.some(source.isReply)) {
    if (source.isRequest) return null;
    reply.error = plainError(messageIn(chunks[0], body) || `HTTP ${status}`);
  } else if (streamed && !source.isFinished(chunks)) reply.endedEarly = true;
  return reply;
}

/** The reply to a call that we sent ourselves, and so know the API of. */
export const readReply = (api: Provider | 'chat', status: number, body: string): ModelReply =>
  readReplyIn(api === 'chat' ? openAiChat : api, status, body, true) ?? {
    ...emptyReply(),
    error: plainError(messageIn(undefined, body) || `HTTP ${status}`),
  };
