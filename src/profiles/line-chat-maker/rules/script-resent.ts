import { spentOn } from '../../../analysis/rules/rule.ts';
import { unique } from '../../../core/json.ts';
import { count, say } from '../../../core/text.ts';
import { tokensOf, totalTokens } from '../../../providers/calls.ts';
import { writesOf } from '../executor.ts';
import type { AppRule } from '../run.ts';
import { MAX_BATCH } from '../script.ts';

export const scriptResent: AppRule = {
  id: 'script-resent',
  severity: 'warning',
  title: say('The whole script was sent again', '整份腳本被重送'),
  find(run) {
    const writes = writesOf(run.steps);
    const firstWrite = writes.findIndex(({ tool }) => tool.sent > tool.dropped);
    const resent = writes.filter(
      ({ tool }, position) =>
        firstWrite >= 0 && position > firstWrite && tool.name === 'apply_script' && tool.sent > MAX_BATCH,
    );
    if (resent.length === 0) return [];
    const calls = unique(resent.map(({ step }) => step.call));
    const sizes = unique(resent.map(({ tool }) => tool.sent)).join(', ');
    const [spent, tokens] = [spentOn(calls), tokensOf(calls)];
    const share = Math.round((100 * totalTokens(tokens)) / (totalTokens(tokensOf(run.calls)) || 1));
    return [
      {
        what: say(
          `The executor sent the whole script again ${resent.length > 1 ? `${resent.length} times` : 'once'} (${sizes} messages).`,
          `執行者把整份腳本重送了 ${resent.length} 次（${sizes} 則訊息）。`,
        ),
        why: say(
          'No tool changes one message, so any correction means replacing them all.',
          '沒有只改一則訊息的工具，任何修正都得整份取代。',
        ),
        cost: say(
          `Sending it again took ${spent.en} (${count(tokens.input)} in, ${count(tokens.output)} out): ${share}% of the run's tokens.`,
          `重送花了 ${spent.zh}（輸入 ${count(tokens.input)}、輸出 ${count(tokens.output)}），占整次跑程 token 的 ${share}%。`,
        ),
        calls,
      },
    ];
  },
};
