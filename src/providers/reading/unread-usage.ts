import { newUsage, type Usage } from '../../model/provider.ts';
import { asNumber, asObject, type JsonObject } from '../../util/json.ts';
import { readGeminiUsage } from '../gemini/index.ts';
import { readOpenAiUsage } from '../openai-chat.ts';

/** The usage that a reply states in an API that we do not otherwise read, such as reranking. */
export function usageOfUnread(reply: JsonObject): Usage | null {
  const usage = asObject(reply.usage);
  // A reranker only reads, so its total is its input.
  const input = reply.data ? asNumber(usage.total_tokens) : 0;
  return (
    readOpenAiUsage(usage) ?? readGeminiUsage(asObject(reply.usageMetadata)) ?? (input > 0 ? newUsage({ input }) : null)
  );
}
