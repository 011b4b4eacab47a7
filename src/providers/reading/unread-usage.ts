import { newUsage, type Usage } from '../../model/provider.ts';
import { asNumber, asObject, type JsonObject } from '../../util/json.ts';
import { readAnthropicUsage } from '../anthropic.ts';
import { readGeminiUsage } from '../gemini/index.ts';
import { readOpenAiUsage } from '../openai-chat.ts';

/** Bedrock's Converse API leaves cached tokens out of its input. */
function readConverseUsage(usage: JsonObject): Usage {
  const [cached, cacheWritten] = [asNumber(usage.cacheReadInputTokens), asNumber(usage.cacheWriteInputTokens)];
  const input = asNumber(usage.inputTokens) + cached + cacheWritten;
  return newUsage({ input, output: asNumber(usage.outputTokens), cached, cacheWritten });
}

/** The usage that a reply states in an API that we do not otherwise read, such as embeddings. */
export function usageOfUnread(reply: JsonObject): Usage | null {
  const usage = asObject(reply.usage);
  if ('inputTokens' in usage) return readConverseUsage(usage);
  if (reply.type === 'message' && 'input_tokens' in usage) return readAnthropicUsage(usage);
  const embedded = reply.embeddings || reply.data ? asNumber(reply.prompt_eval_count ?? usage.total_tokens) : 0;
  return (
    readOpenAiUsage(usage) ??
    readGeminiUsage(asObject(reply.usageMetadata)) ??
    (embedded > 0 ? newUsage({ input: embedded }) : null)
  );
}
