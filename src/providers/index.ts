import { gemini } from './gemini.ts';
import { openAiChat } from './openai-chat.ts';
import type { Provider } from './types.ts';

/** The APIs that we read. The first that fits a call reads it. */
export const PROVIDERS: Provider[] = [openAiChat, gemini];
