// Finds what a pipeline made, from its traffic alone.

import type { Call } from '../../model/call.ts';
import { type Run, roleOfCall } from '../../model/run.ts';
import { memoize } from '../../util/memoize.ts';
import { judgementsOf } from '../checks/judges.ts';
import { answerOf } from '../frameworks/index.ts';
import { agentOfCall } from '../roles/by-agent.ts';
import { answerIn } from '../threads/turns.ts';

// A verdict is known by its key and the start of its value, since it is often fenced, cut off or broken.
const VERDICT_FIELD = /"(verdict|pass(ed)?|approved?|accept(ed)?|grade)"\s*:/i;
const SCORE_FIELD = /"(\w+_)?scores?"\s*:\s*([\d{[]|"\d+(\.\d+)?(\/\d+)?")/i;
/** A report can hold a score of its own. */
const WORK_FIELD = /"(title|headline|body|content)"\s*:/i;
const VERDICT_LINE =
  /^[\W_]*((verdict: *\W*)?(approved?|accept(ed)?|reject(ed)?|pass(ed)?|fail(ed)?|revise|lgtm|通過|不通過|退件)(\*| *[-–—]|[.,:!。，：！]|$)|(score|rating)\W+\d+(\.\d+)? *(\/ *\d+|$))/i;

const isVerdict = memoize((call: Call): boolean => {
  const answer = answerIn(call);
  if (VERDICT_FIELD.test(answer) || (SCORE_FIELD.test(answer) && !WORK_FIELD.test(answer))) return true;
  const lastLine = answer.slice(answer.lastIndexOf('\n') + 1);
  return VERDICT_LINE.test(answer.split('\n', 1)[0] ?? '') || (lastLine.length < 24 && VERDICT_LINE.test(lastLine));
});

/** An agent can give its final answer through a tool call, or after its thoughts. */
function textOf(call: Call): string {
  const { text, toolCalls } = call.reply;
  const hasThoughts = /^\W*Thought:/.test(text) || (text.includes('Final Answer:') && agentOfCall(call) !== null);
  return hasThoughts ? answerIn(call) : (toolCalls.map(answerOf).find(Boolean) ?? text);
}

const saysAnything = (call: Call): boolean =>
  !call.reply.error && (textOf(call).trim() !== '' || call.reply.attachments.length > 0);

/**
 * The last reply that is neither a verdict on another role's work nor a framework's housekeeping. `isLast` is false where
 * later replies were passed over.
 */
export function lastWorkOf(run: Run): { call: Call; text: string; isLast: boolean } | null {
  const judged = new Set(judgementsOf(run).map(({ call }) => call));
  const passedOver = new Set(
    run.roles.filter(
      ({ calls }) =>
        (calls[0] && agentOfCall(calls[0])?.isHelper) || calls.some((call) => judged.has(call) || isVerdict(call)),
    ),
  );
  const isWork = (call: Call) => {
    const role = roleOfCall(run, call);
    return !role || !passedOver.has(role);
  };
  const last = run.calls.findLast(saysAnything);
  const call = run.calls.findLast((one) => isWork(one) && saysAnything(one)) ?? last;
  return call ? { call, text: textOf(call), isLast: call === last } : null;
}
