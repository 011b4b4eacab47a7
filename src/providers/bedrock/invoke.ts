// Bedrock's `invoke` takes each maker's own format. Most are APIs that we read anyway, and the rest complete one prompt.
import {
  emptyReply,
  type ModelReply,
  type ModelRequest,
  newMessage,
  newUsage,
  type Provider,
  type Usage,
} from '../../model/provider.ts';
import { asNumber, asObjects, asString, isObject, type JsonObject } from '../../util/json.ts';
import { anthropic } from '../anthropic.ts';
import { cohereV1 } from '../cohere/v1.ts';
import { openAiChat } from '../openai-chat.ts';
import { bedrockConverse } from './converse.ts';
import { bedrockModelAt, decodeEventStream } from './transport.ts';

const promptIn = ({ prompt, inputText }: JsonObject) => prompt ?? inputText;

/** Nova's blocks of content have no `type`. */
const isNova = ({ messages }: JsonObject) =>
  asObjects(messages).some(({ content }) => asObjects(content).some((block) => !block.type));

function readRequest(body: JsonObject, url: string): ModelRequest {
  const chat = body.anthropic_version ? anthropic : isNova(body) ? bedrockConverse : openAiChat;
  const provider = Array.isArray(body.messages) ? chat : 'message' in body ? cohereV1 : undefined;
  const messages = [newMessage('user', asString(promptIn(body)))];
  const request = provider?.readRequest(body, url) ?? { system: '', messages, tools: [], toolChoice: undefined };
  return { ...request, model: bedrockModelAt(url) };
}

/** Titan, Mistral, Cohere and DeepSeek list their completions. Llama, the first Claude and most streams do not. */
const completionIn = (chunk: JsonObject): JsonObject =>
  asObjects(chunk.results ?? chunk.outputs ?? chunk.generations ?? chunk.choices)[0] ?? chunk;

const textIn = ({ outputText, generation, completion, text }: JsonObject) =>
  outputText ?? generation ?? completion ?? text;

const reasonIn = (one: JsonObject) => asString(one.completionReason ?? one.stop_reason ?? one.finish_reason);

const isCompletion = (chunk: JsonObject) => typeof textIn(completionIn(chunk)) === 'string';

function readCompletion(chunks: JsonObject[]): ModelReply {
  const [parts, last = {}] = [chunks.map(completionIn), chunks.at(-1)];
  const input = last.prompt_token_count ?? last.inputTextTokenCount;
  const output = asNumber(last.generation_token_count ?? completionIn(last).tokenCount);
  return {
    ...emptyReply(),
    text: parts.map((part) => asString(textIn(part))).join(''),
    finishReason: parts.map(reasonIn).findLast(Boolean) ?? '',
    usage: typeof input === 'number' ? newUsage({ input, output }) : null,
  };
}

const METRICS = 'amazon-bedrock-invocationMetrics';

/** A guardrail answers in the model's place, and may give no reason to stop. */
const isGuarded = (chunk: JsonObject) => chunk['amazon-bedrock-guardrailAction'] === 'INTERVENED';

function chatApiOf(chunks: JsonObject[]): Provider | undefined {
  const hasMessage = ({ choices }: JsonObject) => asObjects(choices).some(({ message, delta }) => message || delta);
  if (chunks.some(hasMessage)) return openAiChat;
  return [anthropic, bedrockConverse, cohereV1].find(({ isReply }) => chunks.some(isReply));
}

/** Bedrock adds its own counts to a stream's last event. */
function usageInStream(chunks: JsonObject[]): Usage | null {
  const metrics = chunks.map((chunk) => chunk[METRICS]).findLast(isObject);
  return metrics
    ? newUsage({ input: asNumber(metrics.inputTokenCount), output: asNumber(metrics.outputTokenCount) })
    : null;
}

function readReply(chunks: JsonObject[]): ModelReply {
  const api = chatApiOf(chunks);
  const reply = api ? api.readReply(chunks) : readCompletion(chunks);
  return {
    ...reply,
    usage: api ? (reply.usage ?? usageInStream(chunks)) : (usageInStream(chunks) ?? reply.usage),
    finishReason: chunks.some(isGuarded) ? 'guardrail_intervened' : reply.finishReason,
  };
}

export const bedrockInvoke: Provider = {
  api: 'bedrock-invoke',
  path: /\/model\/.+\/invoke(-with-response-stream)?$/,
  // Models that draw take a `prompt` too. Their reply then shows that they are none of these.
  isRequest: (body) => Array.isArray(body.messages) || typeof (body.message ?? promptIn(body)) === 'string',
  readRequest,
  decodeStream: decodeEventStream,
  isReply: (chunk) => isCompletion(chunk) || chatApiOf([chunk]) !== undefined,
  readReply,
  isFinished: (chunks) =>
    chunks.some((chunk) => chunk[METRICS] || isGuarded(chunk) || reasonIn(completionIn(chunk))) ||
    (chatApiOf(chunks)?.isFinished(chunks) ?? false),
  headers: { authorization: 'Bearer $API_KEY' },
};
