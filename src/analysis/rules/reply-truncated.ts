import { count, say } from '../../core/text.ts';
import { type Rule, spentOn } from './rule.ts';

export const replyTruncated: Rule = {
  id: 'reply-truncated',
  severity: 'error',
  title: say('A reply was cut off', '回覆被截斷'),
  find: ({ calls }) =>
    calls
      .filter(({ reply }) => /^(length|max_tokens)$/i.test(reply.finishReason))
      .map((call) => {
        const [output, spent] = [count(call.reply.tokens.output), spentOn([call])];
        return {
          what: say(
            `The reply stopped at the token limit, after ${output} tokens.`,
            `回覆在輸出 ${output} 個 token 後碰到上限而中斷。`,
          ),
          why: call.reply.reasoning
            ? say(
                "The model's reasoning counts against the same limit as its answer.",
                '模型的思考和答案共用同一個上限。',
              )
            : say('The answer was longer than the request or the provider allows.', '答案比請求或供應商允許的還長。'),
          cost: say(`${spent.en} bought an unfinished answer.`, `花了 ${spent.zh}，只得到不完整的答案。`),
          calls: [call],
        };
      }),
};
