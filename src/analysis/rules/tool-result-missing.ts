import type { Call } from '../../model/call.ts';
import type { Run, Turn, TurnTool } from '../../model/run.ts';
import { answered } from '../../providers/calls.ts';
import { excerpt, say } from '../../util/text.ts';
import { signatureOf } from '../threads/message-history.ts';
import { earlierToolUsesOf, isKeptByProvider } from '../threads/tool-uses.ts';
import { turnsInOrder } from '../threads/turns.ts';
import type { Fault, Rule } from './rule.ts';
import { groupFaults, limitedEvidence, timesSuffix } from './shared/group-faults.ts';

interface MissingResult {
  tool: TurnTool;
  asked: Call;
  wentOn: Call;
}

/** Whether the history still holds the tool call. An app may undo a step, or use a tool only for structured output. */
function keepsReply({ call, newMessages }: Turn, previous: Turn): boolean {
  if (isKeptByProvider(call)) return answered(previous.call);
  const { messages } = call.request;
  const echo = messages[messages.length - newMessages.length - 1];
  const asked = new Set(previous.tools.map(signatureOf));
  const isEchoed = echo?.toolCalls.some((tool) => asked.has(signatureOf(tool))) ?? false;
  return newMessages.length > 0 && (isEchoed || previous.tools.some(({ resultCall }) => resultCall === call));
}

/** Results that answer no call of the step before them, as a slow tool's does. */
function lateResults(turns: Turn[]): Set<string> {
  const late = new Set<string>();
  for (const { thread, previous, newMessages } of turns) {
    const due = new Set(previous?.tools.map(({ id }) => id));
    for (const { toolCallId } of newMessages)
      if (toolCallId && !due.has(toolCallId)) late.add(`${thread} ${toolCallId}`);
  }
  return late;
}

function missingResultsIn(run: Run): MissingResult[] {
  const turns = turnsInOrder(run.threads);
  const late = lateResults(turns);
  const gaps = new Map<TurnTool, MissingResult>();
  for (const turn of turns) {
    const { call, thread, previous } = turn;
    if (!previous || call.exchange.reqGap) continue;
    const open = previous.tools.filter(({ resultCall }) => !resultCall || resultCall.index > call.index);
    const missing = open.filter((tool) => !gaps.has(tool) && !late.has(`${thread} ${tool.id}`));
    if (missing.length > 0 && keepsReply(turn, previous))
      for (const tool of missing) gaps.set(tool, { tool, asked: previous.call, wentOn: call });
  }
  const earlier = earlierToolUsesOf(run).filter(({ tool }) => tool.result === null);
  return [...earlier.map(({ tool, call }) => ({ tool, asked: call, wentOn: call })), ...gaps.values()];
}

function describe(gaps: [MissingResult, ...MissingResult[]]): Fault {
  const [name, often] = [excerpt(gaps[0].tool.name, 80), timesSuffix(gaps)];
  return {
    what: say(
      `The conversation went on without the result of “${name}”${often.en}.`,
      `對話在沒有「${name}」結果的情況下繼續了${often.zh}。`,
    ),
    why: say('The next request holds no result that answers this call.', '下一個請求裡沒有對應這次呼叫的結果。'),
    cost: gaps.some(({ wentOn }) => answered(wentOn))
      ? say('The model answered without what it had asked for.', '模型沒拿到它要的東西就作答了。')
      : say('That request got no answer.', '那個請求沒有得到回答。'),
    evidence: limitedEvidence(gaps.flatMap(({ tool }) => [tool.name, tool.arguments])),
    advice: say(
      'Send one result for every call in a reply, under the id of that call, also when the tool throws or is skipped.',
      '回覆裡的每個工具呼叫都要回傳一個結果，並附上該呼叫的 id；工具出錯或被略過時也一樣。',
    ),
    calls: [...new Set(gaps.flatMap(({ asked, wentOn }) => [asked, wentOn]))],
  };
}

export const toolResultMissing: Rule = {
  id: 'tool-result-missing',
  severity: 'error',
  title: say('A tool call was never answered', '工具呼叫沒有得到結果'),
  find: (run) => groupFaults(missingResultsIn(run), ({ tool }) => tool.name).map(describe),
};
