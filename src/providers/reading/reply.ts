import { createParser, type EventSourceMessage } from 'eventsource-parser';
import type { Endpoint } from '../../model/call.ts';
import { emptyReply, type ModelReply, type Provider } from '../../model/provider.ts';
import { type Body, bytesOf, textOf } from '../../util/bytes.ts';
import { asObject, asObjects, isObject, type JsonObject, parseJson } from '../../util/json.ts';
import { openAiChat } from '../openai-chat.ts';
import { errorIn, messageIn, plainError } from './errors.ts';
import { readImageReply } from './images.ts';
import { usageOfUnread } from './unread-usage.ts';

interface Chunks {
  chunks: JsonObject[];
  /** Whether they came as a stream that lacks a closing mark of its own. */
  openEnded: boolean;
}

function eventsOf(body: string): Chunks {
  const chunks: JsonObject[] = [];
  let openEnded = true;
  const onEvent = ({ event, data }: EventSourceMessage) => {
    const value = parseJson(data);
    if (data.trim() === '[DONE]') openEnded = false;
    else if (event === 'error') chunks.push({ error: value ?? data, ...asObject(value) });
    else if (isObject(value)) chunks.push(value);
  };
  createParser({ onEvent }).feed(`${body}\n\n`);
  return { chunks, openEnded };
}

/** The JSON values in a body: one, an array of them that may be left open, a line each, or a server-sent event each. */
function chunksOf(body: string): Chunks {
  const opening = /\S/.exec(body)?.[0];
  if (opening === '[')
    return { chunks: asObjects(parseJson(body) ?? parseJson(`${body.trimEnd().replace(/,$/, '')}]`)), openEnded: true };
  if (opening !== '{') return eventsOf(body);
  const whole = parseJson(body);
  return isObject(whole)
    ? { chunks: [whole], openEnded: false }
    : { chunks: asObjects(body.split('\n').map(parseJson)), openEnded: true };
}

/** A binary stream begins with the length of its first frame, and so with a zero, which no text does. */
const mayBeBinary = (body: Body) => (typeof body === 'string' ? body.charCodeAt(0) : body[0]) === 0;

/** The JSON values in a reply, of a binary stream too where its provider has such streams. */
export function chunksIn(body: Body | null, provider?: Provider): Chunks {
  const chunks = (body && mayBeBinary(body) && provider?.decodeStream?.(bytesOf(body))) || [];
  return chunks.length > 0 ? { chunks, openEnded: true } : chunksOf(textOf(body));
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
  received: Body | null,
  whole: boolean,
): ModelReply | null {
  const { chunks, openEnded } = chunksIn(received, typeof source === 'string' ? undefined : source);
  const body = textOf(received);
  if (source === 'chat') {
    const usage = usageOfUnread(chunks.at(-1) ?? {});
    return completed({ ...emptyReply(), usage }, status >= 400 ? chunks : [], status, body);
  }
  if (typeof source === 'string') {
    const reply = completed(readImageReply(chunks), chunks, status, body);
    const state = chunks[0]?.status;
    if (source === 'job-poll' && (state === 'failed' || state === 'expired'))
      reply.error ??= plainError(`Job ${state}`);
    return reply;
  }
  const reply = completed(source.readReply(chunks), chunks, status, body);
  if (reply.error || !whole) return reply;
  if (!chunks.some(source.isReply)) {
    // Nothing, a web page and broken JSON are no service's answer.
    const isOtherAnswer = chunks.length > 0 || status !== 200 || /^\s*[^\s<{]/.test(body);
    if (source.isRequest && isOtherAnswer) return null;
    reply.error = plainError(messageIn(chunks[0], body) || `HTTP ${status}`);
  } else if (openEnded && !source.isFinished(chunks)) reply.endedEarly = true;
  return reply;
}

/** The reply to a call that we sent ourselves, and so know the API of. */
export const readReply = (api: Provider | 'chat', status: number, body: string): ModelReply =>
  readReplyIn(api === 'chat' ? openAiChat : api, status, body, true) ?? {
    ...emptyReply(),
    error: plainError(messageIn(undefined, body) || `HTTP ${status}`),
  };
