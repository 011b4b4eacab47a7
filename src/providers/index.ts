import type { Api, Provider, Writer } from '../model/provider.ts';
import { aiGateway } from './ai-gateway.ts';
import { anthropic } from './anthropic.ts';
import { bedrockConverse } from './bedrock/converse.ts';
import { bedrockInvoke } from './bedrock/invoke.ts';
import { cohereV1 } from './cohere/v1.ts';
import { cohere } from './cohere/v2.ts';
import { embeddings } from './embeddings.ts';
import { gemini } from './gemini/index.ts';
import { geminiInteractions } from './gemini-interactions.ts';
import { ollama } from './ollama.ts';
import { openAiChat } from './openai-chat.ts';
import { openAiCompletions } from './openai-completions.ts';
import { openAiResponses } from './openai-responses/index.ts';

/** The APIs that we read. The first that fits a call reads it. */
export const PROVIDERS: Provider[] = [
  anthropic,
  openAiChat,
  openAiCompletions,
  openAiResponses,
  gemini,
  geminiInteractions,
  ollama,
  embeddings,
  bedrockConverse,
  bedrockInvoke,
  aiGateway,
  cohere,
  cohereV1,
];

/** The APIs that a bench or a rerun can send in. */
export const APIS: Api[] = PROVIDERS.filter(({ writer }) => writer).map(({ api }) => api);

export const providerFor = (api: Api): Provider => PROVIDERS.find((provider) => provider.api === api) ?? openAiChat;

/** `api` is one of `APIS`, as that of every `ApiRequest` is. */
export function writerFor(api: Api): Writer {
  const { writer } = providerFor(api);
  if (!writer) throw new Error(`A request cannot be written in ${api}.`);
  return writer;
}
