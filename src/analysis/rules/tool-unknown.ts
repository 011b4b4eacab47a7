import { excerpt, say } from '../../util/text.ts';
import { toolUsesOf } from '../threads/tool-uses.ts';
import type { Rule } from './rule.ts';
import { groupFaults, limitedEvidence, timesSuffix, uniqueCalls } from './shared/group-faults.ts';
import { toolStepCost } from './shared/tool-cost.ts';

export const toolUnknown: Rule = {
  id: 'tool-unknown',
  severity: 'error',
  title: say('A tool that was not declared', '呼叫了沒有宣告的工具'),
  find(run) {
    const unknown = toolUsesOf(run).filter(({ insteadOf }) => insteadOf);
    return groupFaults(unknown, ({ tool }) => tool.name).map((uses) => {
      const [name, often, calls] = [excerpt(uses[0].tool.name, 80), timesSuffix(uses), uniqueCalls(uses)];
      const offered = excerpt(uses[0].insteadOf?.join(', ') ?? '', 200);
      return {
        what: say(
          `The model called “${name}”, which its request did not declare${often.en}.`,
          `模型呼叫了請求裡沒有宣告的「${name}」${often.zh}。`,
        ),
        why: offered
          ? say(`The request offered only ${offered}.`, `請求只提供了 ${offered}。`)
          : say('The request offered no tools.', '請求沒有提供任何工具。'),
        spent: { calls },
        cost: toolStepCost(calls),
        evidence: limitedEvidence(uses.flatMap(({ tool }) => [tool.name, tool.arguments])),
        advice: say(
          'Declare the tool if the job needs it. Otherwise take out what suggests it in the prompt or the history, and say what to do when no tool fits.',
          '如果工作需要這個工具，就宣告它。否則請拿掉提示詞或歷史訊息裡暗示它的內容，並說明沒有合適工具時該怎麼做。',
        ),
        calls,
      };
    });
  },
};
