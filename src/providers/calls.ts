import type { Call, EndpointPattern } from '../model/call.ts';
import { losesContent } from '../model/gaps.ts';
import { emptyReply, type ModelRequest, type Provider, type Tokens } from '../model/provider.ts';
import type { Exchange } from '../model/recording.ts';
import { parseBody } from '../model/request-pieces/parse.ts';
import { heldRequest } from '../model/request-pieces/plain.ts';
import { type Bytes, fromBase64, pictureType, textOf } from '../util/bytes.ts';
import { asObject, asObjects, asString, isObject, type JsonObject, parseJson } from '../util/json.ts';
import { pathOf } from '../util/urls.ts';
import { withUsageInHeaders } from './bedrock/transport.ts';
import { endpointOf, polledReplyId } from './endpoints.ts';
import { PROVIDERS } from './index.ts';
import { readOpenAiRequest } from './openai-chat.ts';
import { plainError } from './reading/errors.ts';
import { modelAt } from './reading/model-in-address.ts';
import { readReplyIn } from './reading/reply.ts';

const unreadRequest = (body: JsonObject, url: string): ModelRequest => ({
  model: asString(body.model) || modelAt(url),
  system: '',
  messages: [],
  tools: [],
  toolChoice: undefined,
});

function providerOf(url: string, body: unknown): Provider | undefined {
  const path = pathOf(url);
  return PROVIDERS.find(
    (provider) => provider.path.test(path) && (!isObject(body) || (provider.isRequest?.(body, url) ?? true)),
  );
}

export function readCall(exchange: Exchange, index: number, appEndpoints: EndpointPattern[] = []): Call {
  const { method, url, status, state, res } = exchange;
  // Any other recorded GET is a finished job's picture, which can be on any host.
  const fetched = polledReplyId(method, url) ? 'reply-poll' : 'job-file';
  const endpoint = endpointOf(method, url, appEndpoints) ?? (method === 'GET' ? fetched : 'chat');
  const body = parseBody(heldRequest(exchange));
  const converses = endpoint === 'chat' || endpoint === 'gemini';
  const provider = converses ? providerOf(url, body) : undefined;
  const isFetched = endpoint === fetched && (status ?? 0) < 400;
  const whole = state === 'done' && !losesContent(exchange.resGap);
  const read = status === null || isFetched ? emptyReply() : readReplyIn(provider ?? endpoint, status, res, whole);
  const notRead = converses && !(provider && read);
  const request = notRead
    ? unreadRequest(asObject(body), url)
    : (provider?.readRequest ?? readOpenAiRequest)(asObject(body), url, exchange.reqHeaders);
  const reply = withUsageInHeaders(read ?? emptyReply(), exchange.resHeaders);
  if (state === 'failed') reply.error ??= plainError(exchange.error ?? 'Network failure');
  const reader = read ? provider : undefined;
  return { index, exchange, endpoint: reader?.endpoint ?? endpoint, api: reader?.api ?? null, notRead, request, reply };
}

/** Whether the page got a reply that it could use. */
export const answered = ({ exchange, reply }: Call): boolean => exchange.state === 'done' && reply.error === null;

/** Whether the page got a usable reply, and the recording has all of it. */
export const readable = (call: Call): boolean => answered(call) && !losesContent(call.exchange.resGap);

export const modelOf = ({ request, reply }: Call): string => request.model || reply.model;

export const userText = ({ request }: Call): string => request.messages.find(({ role }) => role === 'user')?.text ?? '';

export function tokensOf(calls: Call[]): Tokens {
  const total = { input: 0, output: 0 };
  for (const { reply } of calls) {
    total.input += reply.tokens.input;
    total.output += reply.tokens.output;
  }
  return total;
}

export const totalTokens = ({ input, output }: Tokens): number => input + output;

export function pictureIn({ endpoint, exchange, reply }: Call): Bytes | null {
  if (exchange.state !== 'done' || losesContent(exchange.resGap)) return null;
  const bytes = endpoint === 'job-file' ? exchange.res : fromBase64(reply.pictures[0] ?? '');
  return bytes instanceof Uint8Array && pictureType(bytes) ? bytes : null;
}

/** The id of the image job that a call orders or polls. */
export function jobIdOf({ endpoint, exchange }: Call): string {
  if (endpoint === 'job-poll') return pathOf(exchange.url).split('/').at(-1) ?? '';
  return endpoint === 'job-order' ? asString(asObject(parseJson(textOf(exchange.res))).id) : '';
}

/** Where a finished job says that its pictures are. */
export const pictureAddressesIn = (pollBody: string): string[] =>
  asObjects(asObject(parseJson(pollBody)).images).map(({ url }) => asString(url));
