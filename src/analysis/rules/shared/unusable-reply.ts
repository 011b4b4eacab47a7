import type { Call } from '../../../model/call.ts';
import { textOf } from '../../../util/bytes.ts';
import { excerpt, say, type Text } from '../../../util/text.ts';
import { toEvidence } from '../rule.ts';

/** The rules that explain why a reply could not be used, the deepest cause first. */
export const BAD_REPLY_RULES = ['call-failed', 'reply-truncated', 'reply-empty'];

/** The first that a reply has of its error, its text, its reasoning and its raw body. */
export function replyEvidence({ reply, exchange }: Call): string[] {
  const accounts = [[reply.error?.message, reply.error?.failedGeneration], [reply.text], [reply.reasoning]];
  return accounts.map(toEvidence).find((texts) => texts.length > 0) ?? toEvidence([textOf(exchange.res)]);
}

/** Why the app had no text to read from a call, or null where it had some. */
export function whyNoText(call: Call): Text | null {
  const { exchange, reply } = call;
  if (exchange.state === 'stopped')
    return say('The user stopped the call before it answered.', '使用者在回覆之前按了停止。');
  const said = excerpt(reply.error?.message ?? '', 200);
  if (exchange.state === 'failed') return say(`The network failed (${said}).`, `網路連線失敗（${said}）。`);
  if (exchange.status === 429) {
    return say(
      `The provider answered 429, a rate limit or a spent allowance: “${said}”.`,
      `供應商回了 429，表示達到速率限制或額度用完：「${said}」。`,
    );
  }
  if (reply.error)
    return say(
      `The provider answered ${exchange.status} with an error: “${said}”.`,
      `供應商回了 ${exchange.status} 並附上錯誤：「${said}」。`,
    );
  return reply.text.trim() || call.notRead ? null : say('The reply was empty.', '回覆是空的。');
}
