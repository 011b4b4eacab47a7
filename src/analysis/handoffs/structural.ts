// The hand-offs that the traffic's structure states, whatever their text.

import type { Call } from '../../model/call.ts';
import type { ToolCall } from '../../model/provider.ts';
import { type Run, roleOfCall } from '../../model/run.ts';
import { nestedAgentsIn } from '../threads/nested-agents.ts';
import { transfersIn } from '../threads/transfers.ts';
import { turnsInOrder } from '../threads/turns.ts';
import type { Handoff } from './infer.ts';

export const pairKey = ({ from, to }: { from: Call; to: Call }): string => `${from.index} ${to.index}`;

const whole = (kind: Handoff['kind'], from: Call, to: Call, text: string): Handoff => ({
  kind,
  from,
  to,
  written: text,
  received: text,
  extent: 'whole',
});

const transfer = (from: Call, to: Call, tool: ToolCall) =>
  whole('transfer', from, to, `${tool.name}(${tool.arguments})`);

/** Where another role goes on with a conversation, it got the last reply: by a transfer if that reply called a tool. */
function continuations(run: Run): Handoff[] {
  return turnsInOrder(run.threads).flatMap(({ call, previous, isRetry, isEchoed }) => {
    if (!previous || isRetry || roleOfCall(run, previous.call) === roleOfCall(run, call)) return [];
    const tool = previous.tools.findLast(({ resultCall }) => resultCall === call);
    if (tool) return transfer(previous.call, call, tool);
    return isEchoed && previous.call.reply.text ? whole('text', previous.call, call, previous.call.reply.text) : [];
  });
}

/** Each pair of calls once. */
export function structuralHandoffs(run: Run): Handoff[] {
  const transfers = transfersIn(run.threads)
    .filter(({ from, to }) => roleOfCall(run, from) !== roleOfCall(run, to))
    .map(({ from, to, tool }) => transfer(from, to, tool));
  const nested = nestedAgentsIn(run.threads).flatMap(({ caller, calls, resultCall, task, answer }) => [
    ...(task ? [whole('text', caller, calls[0], task)] : []),
    ...(answer ? [whole('text', calls.at(-1) ?? calls[0], resultCall, answer)] : []),
  ]);
  // A call that a transfer tool leads to may also continue an older turn, which did not pass it the conversation.
  const transferred = new Set(transfers.map(({ to }) => to));
  const continued = continuations(run).filter(({ to }) => !transferred.has(to));
  return [...new Map([...nested, ...continued, ...transfers].map((one) => [pairKey(one), one])).values()];
}
