import type { Call } from '../../model/call.ts';
import { type Run, roleOfCall, type Turn } from '../../model/run.ts';
import { excerpt, plural, say } from '../../util/text.ts';
import { type Slip, slipsIn, slipTextsIn } from '../text/template-errors.ts';
import { isInstruction } from '../threads/message-history.ts';
import { turnsOf } from '../threads/tool-uses.ts';
import type { Fault, Rule } from './rule.ts';
import { groupFaults, limitedEvidence, uniqueCalls } from './shared/group-faults.ts';

type Sent = Slip & { call: Call };

/** What the app wrote for this turn. History that is sent again was looked at when it was new. */
function promptsOf({ call: { request }, previous, news }: Turn): string[] {
  const own = news.filter((message) => message.role === 'user' || isInstruction(message)).map(({ text }) => text);
  const hasChanged = previous && previous.call.request.system !== request.system && !own.includes(request.system);
  return hasChanged ? [request.system, ...own] : own;
}

function slipsOf(run: Run): Sent[] {
  // A text that a model or a tool wrote first is only being passed on.
  const [theirs, ours] = [new Set<string>(), new Set<string>()];
  return turnsOf(run).flatMap((turn) => {
    const { request, reply } = turn.call;
    const note = (text: string) => {
      for (const slip of slipTextsIn(text)) if (!ours.has(slip)) theirs.add(slip);
    };
    for (const { role, text } of turn.news) if (role === 'assistant' || role === 'tool') note(text);
    const slips = promptsOf(turn)
      .flatMap((prompt) => slipsIn(prompt, request.system))
      .filter(({ text }) => !theirs.has(text));
    for (const { text } of slips) ours.add(text);
    for (const { text, toolCalls } of [reply, ...reply.otherChoices])
      for (const written of [text, ...toolCalls.map((tool) => tool.arguments)]) note(written);
    return slips.map((slip) => ({ ...slip, call: turn.call }));
  });
}

function describe(slips: [Sent, ...Sent[]]): Fault {
  const [{ kind, text }] = slips;
  const [shown, calls] = [excerpt(text, 80), uniqueCalls(slips)];
  return {
    what: say(`A prompt holds “${shown}” where a value belongs.`, `提示詞裡該放值的地方寫著「${shown}」。`),
    why: kind.why,
    cost: say(
      `${plural(calls.length, 'request')} brought the model this text in place of the value.`,
      `有 ${calls.length} 個請求把這段文字當成值交給了模型。`,
    ),
    evidence: limitedEvidence([text, ...slips.map(({ line }) => line)]),
    advice: say(
      'Find where the app builds this line, and make it throw when a value is missing or is not text.',
      '找出應用程式組出這一行的地方，讓它在值不存在或不是文字時直接報錯。',
    ),
    calls,
  };
}

export const templateUnfilled: Rule = {
  id: 'template-unfilled',
  severity: 'warning',
  title: say('A prompt was not filled in', '提示詞沒有填好'),
  find: (run) => groupFaults(slipsOf(run), ({ call, text }) => `${roleOfCall(run, call)?.id} ${text}`).map(describe),
};
