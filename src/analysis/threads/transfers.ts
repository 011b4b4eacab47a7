// Finds where one agent passed the conversation to another, by a framework's transfer tool.

import type { Call } from '../../model/call.ts';
import type { Thread, Turn, TurnTool } from '../../model/run.ts';
import { userText } from '../../providers/calls.ts';
import { memoize } from '../../util/memoize.ts';
import { newNumbering } from '../../util/text-ids.ts';
import type { AnsweredToolCall } from '../frameworks/framework.ts';
import { transferTarget } from '../frameworks/index.ts';
import { overlaps } from './turn-index.ts';
import { isEmbedding, turnsInOrder } from './turns.ts';

export interface Transfer {
  from: Call;
  to: Call;
  tool: AnsweredToolCall;
  /** The receiving agent's name, as the framework wrote it. */
  target: string;
}

interface Request {
  from: Turn;
  tool: TurnTool;
  target: string;
}

/** Only so many of the latest requests wait for their receiver, which keeps the time linear. */
const MAX_WAITING = 64;

const toolNames = ({ request }: Call) => request.tools.map(({ name }) => name).join();

const isSameAgent = (a: Call, b: Call) => a.request.system === b.request.system && toolNames(a) === toolNames(b);

/** The request that a turn takes up: one in the reply that it continues, or else one from the same conversation. */
function requestTakenUp(turn: Turn, waiting: Request[]): Request | undefined {
  const { call, previous } = turn;
  const continued = waiting.filter(({ from }) => from === previous);
  if (continued.length > 0)
    return continued.find(({ tool }) => call.request.messages.at(-1)?.toolCallId === tool.id) ?? continued[0];
  const possible = waiting.filter(
    ({ from, tool }) =>
      !isSameAgent(from.call, call) && !overlaps(from.call, call) && (tool.resultCall?.index ?? Infinity) > call.index,
  );
  // An app can filter the history, and then only the order tells.
  return (
    possible.find(({ from }) => userText(from.call) === userText(call)) ??
    possible.find(({ from }) => from.call.index === call.index - 1)
  );
}

/** A transfer that the framework wrote into the history itself, as a supervisor does when a worker has finished. */
function unrecordedTransfer({ request }: Call, recordedIds: Set<string>) {
  const tool = request.messages.findLast(({ role }) => role === 'assistant')?.toolCalls.at(-1);
  if (!tool?.id || recordedIds.has(tool.id) || request.messages.at(-1)?.toolCallId !== tool.id) return null;
  const answered = { ...tool, result: request.messages.at(-1)?.text ?? null };
  const target = transferTarget(answered);
  return target ? { tool: answered, target } : null;
}

export const transfersIn = memoize((threads: Thread[]): Transfer[] => {
  const transfers: Transfer[] = [];
  const recordedIds = new Set<string>();
  const numberOf = newNumbering();
  const latestByQuestion = new Map<number, Call>();
  let waiting: Request[] = [];
  for (const turn of turnsInOrder(threads)) {
    const { call } = turn;
    if (isEmbedding(call)) continue;
    const question = numberOf(userText(call));
    const request = turn.isRetry ? undefined : requestTakenUp(turn, waiting);
    if (request) {
      waiting = waiting.filter((other) => other !== request);
      // A tool that only sounds like a transfer, such as `transfer_to_savings`, returns to the agent that called it.
      if (!isSameAgent(request.from.call, call)) transfers.push({ ...request, from: request.from.call, to: call });
    } else {
      const [from, written] = [latestByQuestion.get(question), unrecordedTransfer(call, recordedIds)];
      if (from && written && !isSameAgent(from, call)) transfers.push({ ...written, from, to: call });
    }
    latestByQuestion.set(question, call);
    for (const tool of turn.tools) {
      recordedIds.add(tool.id);
      const target = transferTarget(tool);
      if (target && waiting.push({ from: turn, tool, target }) > MAX_WAITING) waiting.shift();
    }
  }
  return transfers;
});
