// Part of the page script, so it imports no reader.
import { pathOf } from '../util/urls.ts';

/** Requests that name a model without running it. */
const HOUSEKEEPING =
  /[/:](count[-_]?tokens(:rawPredict)?|computeTokens|input_tokens|(de)?tokenize|tokenize-text|estimate-token-count|token_counter|cachedContents|batches|assistants|api\/(show|create|pull|push|copy))$/i;

/** Addresses that nothing but a model has. */
const MODEL_PATH =
  /\/chat\/completions$|:(stream)?generateContent$|\/models\/[^/]+:(\w*predict\w*|\w*embed\w+)$|\/model\/.+\/(converse(-stream)?|invoke(-with-response-stream)?)$|\/openai\/deployments\/[^/]+\/(completions|embeddings|images\/generations)$|\/ai\/(run\/@|(language|embedding)-model$)|\/v1(alpha|beta)\d*\/interactions$|^https:\/\/api\.cohere\.(com|ai)\/v[12]\/(chat|embed|rerank|generate)$|^https:\/\/api\.(anthropic|openai)\.com\/v1\/(messages|responses)$/i;

export const PROMPT_KEYS = [
  'messages',
  'prompt',
  'input',
  'inputs',
  'contents',
  'texts',
  'documents',
  'previous_response_id',
];

function asksModel(path: string, bodyText: string): boolean {
  try {
    const body = JSON.parse(bodyText);
    // The provider can hold the model in a stored prompt, and the input in a conversation.
    if (path.endsWith('/responses') && (/^pmpt_/.test(body.prompt?.id) || (body.model && body.conversation)))
      return true;
    if (typeof body.model !== 'string' || !body.model) return false;
    // Cohere's first chat API has one `message`, as has many a form.
    return [...PROMPT_KEYS, ...(path.endsWith('/v1/chat') ? ['message', 'tool_results'] : [])].some(
      (key) => body[key] && body[key].length !== 0,
    );
  } catch {
    return false;
  }
}

/** Whether a request runs a model, in an API that we read or not. Without its body, only a telling address counts. */
export function isModelCall(method: string, url: string, bodyText = ''): boolean {
  const path = pathOf(url);
  return method === 'POST' && !HOUSEKEEPING.test(path) && (MODEL_PATH.test(path) || asksModel(path, bodyText));
}
