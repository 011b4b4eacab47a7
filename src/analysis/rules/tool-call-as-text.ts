import type { Call } from '../../model/call.ts';
import { type Run, roleOfCall, type Turn } from '../../model/run.ts';
import { readable } from '../../providers/calls.ts';
import { memoize } from '../../util/memoize.ts';
import { excerpt, say } from '../../util/text.ts';
import { answerOf } from '../frameworks/index.ts';
import { findWrittenToolCall, type WrittenToolCall } from '../text/written-tool-calls.ts';
import { turnsInOrder } from '../threads/turns.ts';
import type { Fault, Rule } from './rule.ts';
import { groupFaults, limitedEvidence, timesSuffix, uniqueCalls } from './shared/group-faults.ts';
import { toolStepCost } from './shared/tool-cost.ts';

type UnrunCall = WrittenToolCall & { call: Call };

const writtenCallIn = memoize(({ call }: Turn): UnrunCall[] => {
  const { request, reply } = call;
  if (!readable(call) || reply.toolCalls.length > 0 || request.wantsJson) return [];
  const declared = request.tools.filter(({ providerRun }) => !providerRun).map(({ name }) => name);
  const written = declared.length > 0 && findWrittenToolCall(reply.text, declared);
  // A framework's tool for the final answer runs nothing, so no result is owed.
  return written && answerOf({ id: '', name: written.name, arguments: '{}' }) === null ? [{ ...written, call }] : [];
});

/** An app that parses the text itself sends the result in a later turn, so a conversation that goes on is left alone. */
function unrunCallsOf(run: Run): UnrunCall[] {
  const turns = turnsInOrder(run.threads);
  const continued = new Set(turns.map(({ previous }) => previous));
  return turns.filter((turn) => !continued.has(turn)).flatMap(writtenCallIn);
}

function describe(written: [UnrunCall, ...UnrunCall[]]): Fault {
  const [name, often, calls] = [excerpt(written[0].name, 80), timesSuffix(written), uniqueCalls(written)];
  return {
    isHint: !written[0].standsAlone,
    what: say(
      `The model wrote a call to “${name}” as text, and got no result${often.en}.`,
      `模型把對「${name}」的呼叫寫成了文字，沒有得到結果${often.zh}。`,
    ),
    why: say(
      "The call is in the reply's text and not among its tool calls, and the conversation ends there.",
      '這個呼叫寫在回覆的文字裡，不在工具呼叫的欄位中，而對話就此結束。',
    ),
    spent: { calls },
    cost: toolStepCost(calls),
    evidence: limitedEvidence(calls.map(({ reply }) => reply.text)),
    advice: say(
      'Use a model that supports tool calls. On your own server, check its chat template and its tool-call parser. Take any written example of a call out of the prompt.',
      '改用支援工具呼叫的模型。如果是自己架的伺服器，請檢查它的對話範本與工具呼叫解析器，並拿掉提示詞裡用文字示範的呼叫。',
    ),
    calls,
  };
}

export const toolCallAsText: Rule = {
  id: 'tool-call-as-text',
  severity: 'error',
  title: say('A tool call was written as text', '工具呼叫被寫成了文字'),
  find: (run) =>
    groupFaults(
      unrunCallsOf(run),
      ({ call, name, standsAlone }) => `${roleOfCall(run, call)?.id} ${standsAlone} ${name}`,
    ).map(describe),
};
