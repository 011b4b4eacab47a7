import { toEvidence, tokensAndTime } from '../../../../analysis/rules/rule.ts';
import { say } from '../../../../util/text.ts';
import { loopsAtLimit, turnsOf } from '../executor/step-limit.ts';
import type { AppRule } from '../run.ts';

export const loopLimit: AppRule = {
  id: 'loop-limit',
  severity: 'error',
  title: say('The executor ran out of steps', '執行者用完了步數'),
  find(run) {
    return loopsAtLimit(run).map((loop) => {
      const calls = loop.map(({ call }) => call);
      const spent = tokensAndTime(calls);
      return {
        what: say(
          `The app stopped the executor at its limit, after ${turnsOf(loop)} steps.`,
          `執行者跑了 ${turnsOf(loop)} 步後，被應用程式的上限擋下。`,
        ),
        why: say(
          'The loop ends only on a reply with no tool call, and each change asks for another review.',
          '迴圈只在回覆不含工具呼叫時結束，而每次修改又會再要求一次自審。',
        ),
        spent: { calls },
        cost: say(`The chat may be unfinished, after ${spent.en}.`, `花了 ${spent.zh}，對話可能還沒做完。`),
        evidence: toEvidence((loop.at(-1)?.tools ?? []).map((tool) => `${tool.name} ${tool.arguments}`)),
        advice: say(
          "Raise the app's limit of steps, or ask for one review at the end and not one after each change.",
          '調高應用程式的步數上限，或只在最後自審一次，而不是每次修改都自審。',
        ),
        calls: calls.slice(-1),
      };
    });
  },
};
