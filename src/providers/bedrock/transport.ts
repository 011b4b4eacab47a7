// What Bedrock's APIs share: the model in the address, and the binary stream.
import { type ModelReply, newUsage } from '../../model/provider.ts';
import type { HeaderMap } from '../../model/recording.ts';
import { eventFramesOf, headersOfFrame } from '../../util/aws-event-stream.ts';
import { type Bytes, fromBase64, textOf } from '../../util/bytes.ts';
import { asObject, asString, type JsonObject, parseJson } from '../../util/json.ts';
import { pathOf } from '../../util/urls.ts';

export const BEDROCK_PATH = /\/model\/(.+)\/(?:converse(?:-stream)?|invoke(?:-with-response-stream)?)$/;

/** A model's id or ARN. These are the only two characters in one that an SDK escapes. */
export const bedrockModelAt = (url: string): string =>
  (BEDROCK_PATH.exec(pathOf(url))?.[1] ?? '').replace(/%3A/gi, ':').replace(/%2F/gi, '/');

/** The same body gets the same answer there, as plain JSON. */
export const withoutStreaming = (url: string): string =>
  url.replace(/(\/converse|\/invoke)-(with-response-)?stream(?=$|\?)/, '$1');

export const isStreamed = (url: string): boolean => withoutStreaming(url) !== url;

/** Converse's events come as `{eventType: payload}`, and those of `invoke` as the model wrote them. */
export const decodeEventStream = (body: Bytes): JsonObject[] =>
  eventFramesOf(body).map((frame) => {
    const [headers, payload] = [headersOfFrame(frame), asObject(parseJson(textOf(frame.payload)))];
    const [type, code] = [headers.get(':event-type'), headers.get(':exception-type') ?? headers.get(':error-code')];
    if (code) return { error: { code, message: payload.message ?? payload.Message ?? headers.get(':error-message') } };
    if (type === 'chunk') return asObject(parseJson(textOf(fromBase64(asString(payload.bytes)))));
    return type ? { [type]: payload } : {};
  });

/** Some makers' replies to `invoke` count no tokens, and Bedrock then has the counts only in its headers. */
export function withUsageInHeaders(reply: ModelReply, headers: HeaderMap): ModelReply {
  const count = (side: string) => Number(headers[`x-amzn-bedrock-${side}-token-count`]) || 0;
  const tokens = { input: count('input'), output: count('output') };
  return reply.usage || tokens.input === 0 ? reply : { ...reply, usage: newUsage(tokens), tokens };
}
