import type { Call } from '../../model/call.ts';
import type { Choice } from '../../model/provider.ts';
import { type Cut, cutIn } from '../../providers/reading/truncation.ts';
import { textOf } from '../../util/bytes.ts';
import { count, plural, say, type Text } from '../../util/text.ts';
import { type Rule, toEvidence, tokensAndTime } from './rule.ts';

function atLimit({ reply: { usage } }: Call, { reasoning, reasoningHidden }: Choice): { what: Text; why: Text } {
  return {
    what: usage
      ? say(
          `The reply stopped at the token limit, after ${plural(usage.output, 'token')}.`,
          `回覆在輸出 ${count(usage.output)} 個 token 後碰到上限而中斷。`,
        )
      : say('The reply stopped at the token limit.', '回覆碰到 token 上限而中斷。'),
    why:
      reasoning || reasoningHidden
        ? say("The model's reasoning counts against the same limit as its answer.", '模型的思考和答案共用同一個上限。')
        : say('The answer was longer than the request or the provider allows.', '答案比請求或供應商允許的還長。'),
  };
}

const endedWith = ({ finishReason }: Choice) =>
  say(`The provider ended it with “${finishReason}”.`, `供應商給的結束原因是「${finishReason}」。`);

const EXPLANATIONS: Record<Cut, typeof atLimit> = {
  limit: atLimit,
  filter: (_, choice) => ({
    what: say("The provider's filter stopped or changed the reply.", '回覆被供應商的過濾機制擋下或改寫。'),
    why: endedWith(choice),
  }),
  provider: (_, choice) => ({
    what: say('The reply was broken off before the model had finished.', '模型還沒答完，回覆就被中止。'),
    why: endedWith(choice),
  }),
  stream: () => ({
    what: say('The stream ended before the reply was complete.', '串流還沒收尾就結束了。'),
    why: say(
      'The provider, or a gateway on the way, closed it with no error and no reason.',
      '供應商或途中的閘道關閉了串流，沒有附上錯誤或原因。',
    ),
  }),
};

const ADVICE: Record<Cut, Text> = {
  limit: say(
    'Raise the limit on output tokens or ask for less, and have the app check the finish reason before it uses a reply.',
    '調高輸出 token 上限或少要一點內容，並讓應用程式先檢查結束原因再使用回覆。',
  ),
  filter: say(
    'Reword what set off the filter, and have the app treat such a reply as a failure.',
    '改寫觸發過濾的內容，並讓應用程式把這種回覆當成失敗。',
  ),
  provider: say('Have the app check the finish reason, and retry.', '讓應用程式檢查結束原因並重試。'),
  stream: say(
    'Retry a stream that has no finish, and check the timeouts of any gateway on the way.',
    '串流沒有收尾時就重試，並檢查途中閘道的逾時設定。',
  ),
};

/** What the model had written when it was cut off. */
function partialOutputOf({ text, toolCalls, reasoning, finishReason }: Choice): string[] {
  const answer = toEvidence([text, ...toolCalls.map((toolCall) => toolCall.arguments)]);
  return answer.length > 0 ? answer : toEvidence([reasoning || finishReason]);
}

const MAX_LABEL_TOKENS = 5;
const OUTPUT_LIMIT = /"(?:max_?(?:completion_|output_?)?tokens|num_predict)"\s*:\s*(\d+)/i;

/** A router or a classifier sets a limit of a few tokens on purpose, to get only a label. */
function isLabel({ request, exchange }: Call, { text, toolCalls }: Choice): boolean {
  if (!text.trim() || toolCalls.length > 0 || request.wantsJson) return false;
  return Number(OUTPUT_LIMIT.exec(textOf(exchange.req))?.[1]) <= MAX_LABEL_TOKENS;
}

export const replyTruncated: Rule = {
  id: 'reply-truncated',
  severity: 'error',
  title: say('A reply was cut off', '回覆被截斷'),
  find: ({ calls }) =>
    calls.flatMap((call) => {
      const ending = cutIn(call.reply);
      // Where the provider states an error, `call-failed` explains the cut better.
      if (!ending || (call.reply.error && ending.cut !== 'limit')) return [];
      if (ending.cut === 'limit' && isLabel(call, ending.choice)) return [];
      const spent = tokensAndTime([call]);
      return {
        ...EXPLANATIONS[ending.cut](call, ending.choice),
        spent: { calls: [call] },
        cost: say(`${spent.en} bought an unfinished answer.`, `花了 ${spent.zh}，只得到不完整的答案。`),
        evidence: partialOutputOf(ending.choice),
        advice: ADVICE[ending.cut],
        calls: [call],
      };
    }),
};
