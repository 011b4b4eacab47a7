// Which of a role's recorded calls give a bench its judge and its cases.

import type { Call } from '../model/call.ts';
import { type Role, type Run, turnOf } from '../model/run.ts';
import { answered } from '../providers/calls.ts';
import { requestOf, whyNotSendable } from '../providers/writing/recorded-request.ts';
import { inputOf } from '../providers/writing/request.ts';

export const usableCalls = ({ calls }: Role): Call[] =>
  calls.filter((call) => !whyNotSendable(call) && inputOf(requestOf(call)) !== '');

/**
 * The call to use as a template. A call that continues another is avoided, since it would add that one's input and
 * verdict to every case.
 */
export function templateCallOf(run: Run, role: Role): Call | undefined {
  const calls = usableCalls(role);
  const openings = calls.filter((call) => !turnOf(run, call)?.previous);
  return openings.findLast(answered) ?? openings.at(-1) ?? calls.at(-1);
}
