import type { Message, ToolCall } from '../../model/provider.ts';
import { addTo } from '../../util/group-by.ts';

/** What a result and its call can have in common, the surest first. Null takes no part in that pass. */
const PASSES: { ofCall(call: ToolCall): string | null; ofResult(result: Message): string | null }[] = [
  { ofCall: ({ id }) => id || null, ofResult: ({ toolCallId }) => toolCallId || null },
  { ofCall: ({ name }) => name, ofResult: ({ toolName }) => toolName || null },
  // By order, which must never overrule two ids or two names that differ.
  { ofCall: ({ id }) => (id ? null : ''), ofResult: ({ toolName }) => (toolName ? null : '') },
  { ofCall: () => '', ofResult: ({ toolCallId, toolName }) => (toolCallId || toolName ? null : '') },
];

/** The result of each call, among the messages that follow their reply. Ids may be used again after the next reply. */
export function pairResults(toolCalls: ToolCall[], following: Message[]): (Message | null)[] {
  const unpaired = new Map<number, Message>();
  for (const [position, message] of following.entries()) {
    if (message.role === 'tool') unpaired.set(position, message);
    else if (message.role === 'assistant' && unpaired.size > 0) break;
  }
  const paired: (Message | null)[] = toolCalls.map(() => null);
  for (const { ofCall, ofResult } of PASSES) {
    const waiting = new Map<string | null, number[]>();
    for (const [at, result] of [...unpaired].reverse()) addTo(waiting, ofResult(result), at);
    for (const [position, call] of toolCalls.entries()) {
      const key = ofCall(call);
      const at = paired[position] || key === null ? undefined : waiting.get(key)?.pop();
      if (at === undefined) continue;
      paired[position] = unpaired.get(at) ?? null;
      unpaired.delete(at);
    }
  }
  return paired;
}
