import type { Call } from '../../model/call.ts';
import { type Role, type Run, roleOfCall } from '../../model/run.ts';
import { judgementsOf } from '../checks/judges.ts';

/** By its key alone, since a verdict is often fenced, cut off or broken. */
const VERDICT_KEY = /"(verdict|pass(ed)?|approved?|accept(ed)?|scores?|grade)"\s*:/i;

const saysAnything = ({ reply }: Call): boolean =>
  !reply.error && (reply.text.trim() !== '' || reply.attachments.length > 0);

/**
 * The nearest that the traffic comes to a pipeline's output: its last reply that is no verdict on another role's work.
 * `isLast` is false where later replies were passed over as verdicts.
 */
export function lastWorkOf(run: Run): { call: Call; isLast: boolean } | null {
  const replies = run.calls.filter(saysAnything);
  const judged = new Set(judgementsOf(run).map(({ call }) => call));
  const judges = new Set<Role | undefined>(
    run.roles.filter(({ calls }) => calls.some((call) => judged.has(call) || VERDICT_KEY.test(call.reply.text))),
  );
  const call = replies.findLast((one) => !judges.has(roleOfCall(run, one))) ?? replies.at(-1);
  return call ? { call, isLast: call === replies.at(-1) } : null;
}
