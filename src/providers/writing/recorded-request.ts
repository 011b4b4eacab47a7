import { HOST_MASK } from '../../masking/hosts-and-paths.ts';
import { KEY_MASK } from '../../masking/key-mask.ts';
import type { Call } from '../../model/call.ts';
import { losesContent } from '../../model/gaps.ts';
import type { ApiRequest } from '../../model/provider.ts';
import { parseBody } from '../../model/request-pieces/parse.ts';
import { isObject } from '../../util/json.ts';
import { say, type Text, UserError } from '../../util/text.ts';
import { pathOf } from '../../util/urls.ts';
import { BEDROCK_PATH } from '../bedrock/transport.ts';
import { providerFor } from '../index.ts';
import { readRequest } from './request.ts';

const MEANINGFUL_HEADER =
  /^(anthropic-(beta|version)|openai-beta|ai-language-model-(id|streaming|specification-version))$/;

/** Null where the call can be sent again. */
export function whyNotSendable({ api, endpoint, notRead, exchange }: Call): Text | null {
  if (notRead) return say('This call uses an API that Crew Recorder cannot read.', '這次呼叫使用我們無法讀取的 API。');
  if (!api || endpoint === 'embeddings')
    return say('This is not a call to a language model.', '這不是對語言模型的呼叫。');
  if (!providerFor(api).writer)
    return say(
      `Crew Recorder reads calls in ${api}, but cannot send them.`,
      `Crew Recorder 能讀取 ${api} 的呼叫，但無法送出。`,
    );
  if (losesContent(exchange.reqGap) || !isObject(parseBody(exchange.req)))
    return say(
      'The recording does not hold the whole of this request, so it cannot be sent as it was.',
      '紀錄裡沒有這個請求的完整內容，所以無法照原樣送出。',
    );
  return null;
}

/** The call's request as it was recorded. */
export function requestOf(call: Call): ApiRequest {
  const { url, req, reqHeaders } = call.exchange;
  const [refusal, body] = [whyNotSendable(call), parseBody(req)];
  if (refusal || !call.api || !isObject(body)) throw new UserError(refusal?.en ?? '', refusal?.zh ?? '');
  const headers = Object.entries(reqHeaders).filter(([name]) => MEANINGFUL_HEADER.test(name));
  return { api: call.api, url, body, ...(headers.length > 0 && { headers: Object.fromEntries(headers) }) };
}

const SET_BY_CACHE = ['systemInstruction', 'system_instruction', 'tools', 'toolConfig', 'tool_config'];

/** Throws a `UserError` for a request that its provider is known to refuse. */
export function checkedRequest(request: ApiRequest): ApiRequest {
  const { body } = request;
  if (!(body.cachedContent ?? body.cached_content) || !SET_BY_CACHE.some((key) => body[key])) return request;
  throw new UserError(
    'This request takes its system prompt and tools from cachedContent, and Gemini refuses any beside it. Remove cachedContent from the settings, or change a message instead.',
    '這個請求的系統提示和工具來自 cachedContent，Gemini 不接受另外指定。請從設定移除 cachedContent，或改為修改訊息。',
  );
}

/** The ways in which sending this may not repeat what the model was first given. */
export function warningsAbout(request: ApiRequest): Text[] {
  const text = JSON.stringify(request.body);
  const { previousReplyId, conversationId, storedPromptId, messages, tools } = readRequest(request);
  const masks = [KEY_MASK, HOST_MASK].filter((mask) => text.includes(mask)).join(', ');
  const continues =
    (request.body.previous_response_id ?? request.body.previous_interaction_id) ? previousReplyId : undefined;
  const kept = continues ?? storedPromptId ?? messages.flatMap(({ references }) => references ?? [])[0];
  return [
    masks &&
      say(
        `The request holds ${masks}, which is how masked text is recorded. The model gets that, not the original.`,
        `請求裡有 ${masks}，這是文字被遮蔽後的樣子。模型收到的會是它，而不是原文。`,
      ),
    kept &&
      say(
        `Part of this request is kept by the provider, as ${kept}. It works only on the same account, while that is kept, and that part cannot be changed here.`,
        `這個請求有一部分由供應商保存（${kept}）。只有同一個帳號、在它還被保存時才能使用，而且那一部分無法在這裡修改。`,
      ),
    conversationId &&
      say(
        `Each call is added to the provider's conversation ${conversationId}, and sees those before it. The replies are not independent.`,
        `每次呼叫都會加進供應商的對話 ${conversationId}，也看得到先前的呼叫，所以各個回覆並不獨立。`,
      ),
    BEDROCK_PATH.test(pathOf(request.url)) &&
      say(
        'Bedrock needs one of its API keys here. The request is not signed, so an AWS access key does not work.',
        '這裡需要 Bedrock 的 API 金鑰。請求不會簽章，所以 AWS 存取金鑰無法使用。',
      ),
    request.body.background === true &&
      !request.body.stream &&
      say(
        'The request runs in the background, so its reply holds no answer.',
        '這個請求在背景執行，所以它的回覆裡沒有答案。',
      ),
    tools.some(({ providerRun }) => providerRun) &&
      say(
        'The provider runs some of these tools itself, so each call may run them again.',
        '其中有些工具由供應商自己執行，所以每次呼叫都可能再執行一次。',
      ),
  ].filter((warning) => typeof warning === 'object');
}
