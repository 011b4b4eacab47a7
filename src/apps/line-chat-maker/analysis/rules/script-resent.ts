import { toEvidence, tokensAndTime } from '../../../../analysis/rules/rule.ts';
import { tokensOf, totalTokens } from '../../../../providers/calls.ts';
import { unique } from '../../../../util/json.ts';
import { count, say } from '../../../../util/text.ts';
import { MAX_BATCH } from '../executor/script.ts';
import { writesOf } from '../executor/steps.ts';
import type { AppRule } from '../run.ts';

type Write = ReturnType<typeof writesOf>[number];

/**
 * The writes whose dropped messages explain every resend, or none if any resend is unexplained. A drop explains the
 * next resend in the same loop, and any later one that drops a message again.
 */
function dropsBehind(resent: Write[], writes: Write[]): Write[] {
  const dropBehind = new Map<Write, Write>();
  let drop: Write | undefined;
  for (const [position, write] of writes.entries()) {
    if (drop?.step.loop === write.step.loop && (drop === writes[position - 1] || write.tool.dropped > 0))
      dropBehind.set(write, drop);
    if (write.tool.dropped > 0) drop = write;
  }
  const drops = resent.flatMap((write) => dropBehind.get(write) ?? []);
  return drops.length === resent.length ? drops : [];
}

export const scriptResent: AppRule = {
  id: 'script-resent',
  severity: 'warning',
  title: say('The whole script was sent again', '整份腳本被重送'),
  silences: ['tool-call-repeated'],
  find(run) {
    const writes = writesOf(run.steps);
    const firstWrite = writes.findIndex(({ tool }) => tool.sent > tool.dropped);
    const resent = writes.filter(
      ({ tool }, position) =>
        firstWrite >= 0 && position > firstWrite && tool.name === 'apply_script' && tool.sent > MAX_BATCH,
    );
    if (resent.length === 0) return [];
    const calls = unique(resent.map(({ step }) => step.call));
    const resending = new Set(calls);
    const stepsAfter = run.steps.filter((_, position) => {
      const before = run.steps[position - 1];
      return before && resending.has(before.call);
    });
    const sizes = unique(resent.map(({ tool }) => tool.sent)).join(', ');
    const [spent, tokens] = [tokensAndTime(calls), tokensOf(calls)];
    const share = Math.round((100 * totalTokens(tokens)) / (totalTokens(tokensOf(run.calls)) || 1));
    const drops = dropsBehind(resent, writes);
    const chase =
      drops.length > 0
        ? say('Each time, the app had told it of a dropped message. ', '每次重送之前，應用程式都曾告訴它有訊息被丟掉。')
        : say('', '');
    return [
      {
        what: say(
          `The executor sent the whole script again ${resent.length > 1 ? `${resent.length} times` : 'once'} (${sizes} messages).`,
          `執行者把整份腳本重送了 ${resent.length} 次（${sizes} 則訊息）。`,
        ),
        why: say(
          `${chase.en}No tool changes one message, so any correction means replacing them all.`,
          `${chase.zh}沒有只改一則訊息的工具，任何修正都得整份取代。`,
        ),
        spent: { calls },
        cost: say(
          `Sending it again took ${spent.en} (${count(tokens.input)} in, ${count(tokens.output)} out): ${share}% of the run's tokens.`,
          `重送花了 ${spent.zh}（輸入 ${count(tokens.input)}、輸出 ${count(tokens.output)}），占整次跑程 token 的 ${share}%。`,
        ),
        // The evidence is the first drop and one copy of the script, since the other copies are nearly the same.
        evidence: toEvidence([...drops.slice(0, 1).map(({ tool }) => tool.result), resent[0]?.tool.arguments]),
        advice:
          drops.length > 0
            ? say(
                'Tell the executor which message was dropped and why, and add a tool that changes one message.',
                '告訴執行者哪一則被丟掉、原因是什麼，並加一個只改一則訊息的工具。',
              )
            : say(
                'Add a tool that changes, inserts or removes one message.',
                '加一個能修改、插入或刪除單則訊息的工具。',
              ),
        follows: { rules: ['messages-dropped'], calls: drops.map(({ step }) => step.call) },
        leadsTo: { rules: ['tool-call-repeated'], calls: stepsAfter.map(({ call }) => call) },
        calls,
      },
    ];
  },
};
