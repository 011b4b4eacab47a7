import type { Call } from '../../model/call.ts';
import type { Choice } from '../../model/provider.ts';
import { type Run, turnOf } from '../../model/run.ts';
import { readable } from '../../providers/calls.ts';
import { cutIn } from '../../providers/reading/truncation.ts';
import { say } from '../../util/text.ts';
import { type Fault, type Rule, wastedText } from './rule.ts';
import { replyEvidence } from './shared/unusable-reply.ts';

const saysNothing = ({ text, refused, toolCalls, providerToolCalls, attachments }: Choice) =>
  !text.trim() && !refused && toolCalls.length + providerToolCalls.length + attachments.length === 0;

export const isEmpty = ({ api, reply }: Call) =>
  api !== null && api !== 'embeddings' && !reply.pending && [reply, ...reply.otherChoices].every(saysNothing);

/** `reply-truncated` says why such a reply is empty. */
const wasBrokenOff = ({ reply }: Call) => (cutIn(reply)?.cut ?? 'limit') !== 'limit';

/** A tool's result of at most this length is taken for a confirmation, such as "saved". */
const MAX_CONFIRMATION_LENGTH = 24;

/** A model may end its turn in silence after a tool has run, so that proves no fault. */
function endsAfterTool({ request, reply }: Call): boolean {
  const isPlainEnd = !reply.reasoning && !cutIn(reply) && !request.wantsJson;
  return isPlainEnd && request.messages.at(-1)?.role === 'tool';
}

/** The model spoke as it called the tool, and the tool only confirmed, so nothing was left to say. */
function hasAlreadyAnswered(run: Run, call: Call): boolean {
  const previous = turnOf(run, call)?.previous;
  if (!previous?.call.reply.text.trim() || !endsAfterTool(call)) return false;
  return previous.tools.every(({ result, isError }) => !isError && (result ?? '').length <= MAX_CONFIRMATION_LENGTH);
}

const emptyReply = (call: Call): Fault => ({
  isHint: endsAfterTool(call),
  what: say('The reply has neither text nor a tool call.', '回覆裡既沒有文字，也沒有工具呼叫。'),
  why: call.reply.reasoning
    ? say('The model spent its output on reasoning, and never answered.', '模型把輸出全花在思考上，沒有作答。')
    : say(
        `The model ended with “${call.reply.finishReason || 'no reason'}”.`,
        `模型結束的原因是「${call.reply.finishReason || '未說明'}」。`,
      ),
  spent: { calls: [call], isWaste: true },
  cost: wastedText([call]),
  evidence: replyEvidence(call),
  advice: call.reply.reasoning
    ? say('Raise the limit on output tokens, or lower the reasoning effort.', '調高輸出 token 上限，或降低思考強度。')
    : say(
        'Have the app retry an empty reply, and end the prompt with what the model must answer.',
        '讓應用程式在收到空白回覆時重試，並在提示結尾寫明模型該回答什麼。',
      ),
  follows: { rules: ['reply-truncated'], calls: [call] },
  calls: [call],
});

export const replyEmpty: Rule = {
  id: 'reply-empty',
  severity: 'error',
  title: say('A reply was empty', '回覆是空的'),
  find: (run) =>
    run.calls
      .filter((call) => readable(call) && isEmpty(call) && !wasBrokenOff(call) && !hasAlreadyAnswered(run, call))
      .map(emptyReply),
};
