import type { Call } from '../../model/call.ts';
import { type Run, roleOfCall, turnOf } from '../../model/run.ts';
import { unique } from '../../util/json.ts';
import { count, say } from '../../util/text.ts';
import { type Handoff, handoffsOf } from '../handoffs/index.ts';
import { type Fault, type Rule, roleNameOf, tokensAndTime } from './rule.ts';
import { limitedEvidence } from './shared/group-faults.ts';

/** How often the conversation must come back to an agent that has had it, for a loop to be proved. */
const MIN_RETURNS = 3;
/** A longer text beside a transfer is taken for work, and a shorter one for a remark such as "Passing you on". */
const MAX_REMARK_LENGTH = 200;

/** Whether a call did nothing but pass the conversation on. */
function onlyTransfers({ from: { reply }, written }: Handoff): boolean {
  const [tool, ...others] = reply.toolCalls;
  if (!tool || others.length + reply.providerToolCalls.length > 0 || !written.startsWith(tool.name)) return false;
  return reply.text.length + tool.arguments.length <= MAX_REMARK_LENGTH;
}

/** Whether the user wrote again between a transfer and the call that took it up. */
function hasNewQuestion({ from, to }: Handoff, run: Run): boolean {
  const turn = turnOf(run, to);
  const asked = from.request.messages.findLast(({ role }) => role === 'user')?.text;
  return turn?.previous?.call === from && turn.newMessages.some(({ role, text }) => role === 'user' && text !== asked);
}

/** Runs of transfers in which each receiver at once passed the conversation on. */
function chainsOf(run: Run): Handoff[][] {
  const chains: Handoff[][] = [];
  const endingAt = new Map<Call, Handoff[]>();
  for (const transfer of handoffsOf(run)) {
    if (transfer.kind !== 'transfer' || !onlyTransfers(transfer)) continue;
    const chain = endingAt.get(transfer.from) ?? [];
    endingAt.delete(transfer.from);
    if (chain.push(transfer) === 1) chains.push(chain);
    if (!hasNewQuestion(transfer, run)) endingAt.set(transfer.to, chain);
  }
  return chains;
}

function faultOf(run: Run, chain: Handoff[]): Fault[] {
  // An agent that only sent the conversation into the loop is no part of it.
  const receivers = new Set(chain.map(({ to }) => roleOfCall(run, to)));
  const loop = chain.filter(({ from }) => receivers.has(roleOfCall(run, from)));
  const arrows = unique(loop.map(({ from, to }) => `${roleOfCall(run, from)?.id} ${roleOfCall(run, to)?.id}`));
  const [first] = loop;
  if (!first || arrows.length === loop.length) return [];
  const calls = loop.map(({ from }) => from);
  const names = unique(calls.map((call) => roleNameOf(run, call)));
  const returns = loop.length + 1 - receivers.size;
  // Remarks that differ every time may be short pieces of work.
  const remarks = calls.flatMap(({ reply }) => reply.text.trim() || []);
  const mayBeWork = remarks.length >= calls.length / 2 && unique(remarks).length === remarks.length;
  const [spent, times] = [tokensAndTime(calls), count(loop.length)];
  const [en, zh] = [names.map((name) => name.en), names.map((name) => name.zh)];
  return [
    {
      isHint: returns < MIN_RETURNS || mayBeWork,
      what: say(
        `${en.slice(0, -1).join(', ')} and ${en.at(-1)} passed the conversation round ${times} times in a row.`,
        `${zh.join('、')} 連續 ${times} 次把對話互相轉來轉去。`,
      ),
      why: say(
        'Each agent passed it straight on, and no other tool ran in between.',
        '每個代理都直接把對話轉走，中間沒有執行其他工具。',
      ),
      spent: { calls },
      cost: say(`The transfers took ${spent.en}.`, `這些轉接花了 ${spent.zh}。`),
      evidence: limitedEvidence(loop.map(({ written }) => written)),
      advice: say(
        'Say in the prompts which agent owns a question that fits several. Let an agent answer or ask the user, and keep it from transferring straight back.',
        '在提示詞裡寫明，同時符合多個代理的問題該由誰負責。讓代理可以直接回答或反問使用者，並禁止它立刻轉回去。',
      ),
      calls,
      handoff: { from: first.from, to: first.to },
    },
  ];
}

export const handoffLoop: Rule = {
  id: 'handoff-loop',
  severity: 'error',
  title: say('Agents passed the conversation round', '代理把對話轉來轉去'),
  find: (run) => chainsOf(run).flatMap((chain) => faultOf(run, chain)),
};
