import type { Api, Provider } from '../model/provider.ts';
import { anthropic } from './anthropic.ts';
import { gemini } from './gemini/index.ts';
import { ollama } from './ollama.ts';
import { openAiChat } from './openai-chat.ts';
import { openAiResponses } from './openai-responses/index.ts';

/** The APIs that we read. The first that fits a call reads it. */
export const PROVIDERS: Provider[] = [anthropic, openAiChat, openAiResponses, gemini, ollama];

export const APIS: Api[] = PROVIDERS.map(({ api }) => api);

export const providerFor = (api: Api): Provider => PROVIDERS.find((provider) => provider.api === api) ?? openAiChat;
