import type { Message, ToolCall } from '../../model/provider.ts';
import { addTo } from '../../util/group-by.ts';

/** The ways to pair a result with its call, the surest first. A null key is left out of that pass. */
const PASSES: { ofCall(call: ToolCall): string | null; ofResult(result: Message): string | null }[] = [
  { ofCall: ({ id }) => id || null, ofResult: ({ toolCallId }) => toolCallId || null },
  { ofCall: ({ name }) => name, ofResult: ({ toolName }) => toolName || null },
  // The last two passes pair by order, but never a call and a result whose ids or names differ.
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
