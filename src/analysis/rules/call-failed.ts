import { excerpt, plural, say, type Text } from '../../core/text.ts';
import type { Call } from '../../providers/calls.ts';
import { type Rule, wasted } from './rule.ts';
import { whyNoText } from './unusable.ts';

function whyFailed(call: Call): Text {
  const { error } = call.reply;
  if (!error?.failedGeneration) return whyNoText(call) ?? say('', '');
  const [said, wrote] = [excerpt(error.message, 120), excerpt(error.failedGeneration, 80)];
  return say(
    `It was the model's mistake: the provider refused its tool call (“${said}”). It wrote: ${wrote}`,
    `這是模型的錯：供應商拒絕了它的工具呼叫（「${said}」）。它寫的是：${wrote}`,
  );
}

export const callFailed: Rule = {
  id: 'call-failed',
  severity: 'error',
  title: say('A call failed', '呼叫失敗'),
  find(run) {
    // The allowance check is not part of the pipeline: without it the app only hides a badge.
    const failed = run.calls.filter(
      ({ reply, exchange, endpoint }) => reply.error && exchange.state !== 'stopped' && endpoint !== 'allowance',
    );
    const alike = new Map<string, Call[]>();
    for (const call of failed) if (!alike.get(whyFailed(call).en)?.push(call)) alike.set(whyFailed(call).en, [call]);
    return [...alike.values()].flatMap((calls) =>
      calls.slice(0, 1).map((first) => ({
        what: say(
          `${plural(calls.length, 'call')} gave no usable reply.`,
          `有 ${calls.length} 次呼叫沒有得到可用的回覆。`,
        ),
        why: whyFailed(first),
        cost: wasted(calls),
        calls,
      })),
    );
  },
};
