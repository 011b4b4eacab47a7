// The reply to a request that a replay refuses. Each API has its own shape of error, from which its SDKs read the message.
import { pathOf } from '../util/urls.ts';
import type { Reply } from './recorded-reply.ts';

const CODE = 'crew_recorder_replay';

type Shape = [path: RegExp, body: (message: string) => object, headers?: Record<string, string>];

const SHAPES: Shape[] = [
  // Bedrock.
  [
    /\/model\/.+\/(converse|invoke|count-tokens)[\w-]*$|\/async-invoke/,
    (message) => ({ message }),
    { 'x-amzn-errortype': 'ValidationException' },
  ],
  // Anthropic, also on Vertex.
  [
    /\/v1\/messages(\/|$)|:(stream)?rawPredict$/i,
    (message) => ({ type: 'error', error: { type: 'invalid_request_error', message } }),
  ],
  // Gemini and Vertex.
  [
    /\/[^/]+\/[^/]+:[a-zA-Z]+$|\/v1(alpha|beta)\d*\/(?!openai\/)/,
    (message) => ({ error: { code: 400, message, status: 'INVALID_ARGUMENT' } }),
  ],
  // Ollama.
  [/\/api\/(chat|generate|embed|embeddings|tags|show)$/, (error) => ({ error })],
  // Cohere.
  [/\/v[12]\/(chat|embed|generate)$|\/v2\/rerank$/, (message) => ({ id: CODE, message })],
];

const OPENAI: Shape = [
  /./,
  (message) => ({ error: { message, type: 'invalid_request_error', param: null, code: CODE } }),
];

/** SDKs do not retry a 400. */
export function refusalReply(url: string, message: string): Reply {
  const path = pathOf(url);
  const [, body, headers] = SHAPES.find(([pattern]) => pattern.test(path)) ?? OPENAI;
  return {
    kind: 'reply',
    status: 400,
    headers: { 'content-type': 'application/json', 'x-should-retry': 'false', ...headers },
    body: JSON.stringify(body(message)),
    ms: 0,
  };
}
