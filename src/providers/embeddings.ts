// Embeddings, in the formats of OpenAI, Gemini, Vertex, Cohere, Bedrock, Ollama and the AI SDK's Gateway.
import { emptyReply, type ModelReply, newMessage, newUsage, type Provider } from '../model/provider.ts';
import { asArray, asNumber, asObject, asObjects, asString, isObject, type JsonObject, sum } from '../util/json.ts';
import { modelAt } from './reading/model-in-address.ts';

/** The texts within one input, which is a string or holds parts. Token ids and pictures have none. */
function textsIn(input: unknown): string[] {
  if (typeof input === 'string') return [input];
  const inner = isObject(input) ? [input.text, input.value, input.content, input.parts] : asArray(input);
  return inner.flatMap(textsIn);
}

const INPUT_KEYS = [
  'input',
  'inputs',
  'texts',
  'values',
  'inputText',
  'prompt',
  'content',
  'requests',
  'instances',
  'singleEmbeddingParams',
];

/** Each is a list of numbers, or their bytes in base64. */
function vectorsIn({ data, embedding, embeddings, predictions }: JsonObject): unknown[] {
  // Cohere lists the vectors once for each type of number that was asked for.
  const byType = isObject(embeddings) ? Object.values(embeddings).find(Array.isArray) : embeddings;
  return asArray(data ?? predictions ?? byType ?? [embedding])
    .map((one) => asObject(one).embedding ?? asObject(one).embeddings ?? one)
    .map((one) => asObject(one).values ?? one)
    .filter((one) => typeof one === 'string' || Array.isArray(one));
}

const FLOAT_BYTES = 4;

const dimensionsOf = (vector: unknown): number =>
  typeof vector === 'string'
    ? Math.floor((vector.replace(/=/g, '').length * 3) / 4 / FLOAT_BYTES)
    : asArray(vector).length;

function tokensIn(reply: JsonObject): number {
  const [usage, billed] = [asObject(reply.usage), asObject(asObject(reply.meta).billed_units)];
  const onVertex = asObjects(reply.predictions).map(({ embeddings }) =>
    asNumber(asObject(asObject(embeddings).statistics).token_count),
  );
  const counts = [
    usage.prompt_tokens,
    usage.total_tokens,
    usage.tokens,
    billed.input_tokens,
    asObject(reply.usageMetadata).promptTokenCount,
    reply.prompt_eval_count,
    reply.inputTextTokenCount,
    sum(onVertex),
  ];
  return counts.map(asNumber).find(Boolean) ?? 0;
}

function readReply([reply = {}]: JsonObject[]): ModelReply {
  const [vectors, input] = [vectorsIn(reply), tokensIn(reply)];
  return {
    ...emptyReply(),
    model: asString(reply.model),
    usage: input > 0 ? newUsage({ input }) : null,
    vectors: { count: vectors.length, dimensions: dimensionsOf(vectors[0]) },
  };
}

export const embeddings: Provider = {
  api: 'embeddings',
  endpoint: 'embeddings',
  path: /\/embed(dings|ding-model)?$|:(batchEmbedContents|embedContent)$|embed[^/]*(:predict|\/invoke)$/,
  isRequest: (body) => INPUT_KEYS.some((key) => key in body),
  readRequest: (body, url, headers) => ({
    model: asString(body.model).replace(/^models\//, '') || headers?.['ai-model-id'] || modelAt(url),
    system: '',
    messages: INPUT_KEYS.flatMap((key) => textsIn(body[key])).map((text) => newMessage('user', text)),
    tools: [],
    toolChoice: undefined,
  }),
  isReply: (chunk) => Array.isArray(chunk.data) || vectorsIn(chunk).length > 0,
  readReply,
  isFinished: () => true,
  headers: { authorization: 'Bearer $API_KEY' },
};
