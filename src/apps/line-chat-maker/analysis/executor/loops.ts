// Which of the executor's calls belong to one press of build or fine-tune.

import type { Call } from '../../../../model/call.ts';
import { userText } from '../../../../providers/calls.ts';

const FORCING_REFUSED = /tool_choice|did not call a tool/i;
const BAD_TOOL_CALL = /json|parse|tool call|failed_generation/i;
const MAX_ATTEMPTS = 3;

export const opensLoop = ({ request }: Call): boolean => !request.messages.some(({ role }) => role === 'assistant');

/** Whether the app retries a loop's last request by itself. */
export function appRetries(loop: Call[]): boolean {
  const last = loop.at(-1);
  if (!last?.reply.error || last.exchange.state !== 'done') return false;
  const { message } = last.reply.error;
  const attempts = loop.filter(({ request }) => request.messages.length === last.request.messages.length).length;
  const gaveUpForcing = loop.slice(0, -1).some(({ reply }) => FORCING_REFUSED.test(reply.error?.message ?? ''));
  return (FORCING_REFUSED.test(message) && !gaveUpForcing) || (BAD_TOOL_CALL.test(message) && attempts < MAX_ATTEMPTS);
}

function continues(loop: Call[], call: Call): boolean {
  const previous = loop.at(-1);
  if (!previous || userText(previous) !== userText(call)) return false;
  if (!opensLoop(call)) return call.request.messages.length >= previous.request.messages.length;
  if (!opensLoop(previous) || previous.exchange.action !== call.exchange.action) return false;
  // A new build always forces a tool call in its first request. A first request that does not is therefore a retry.
  return appRetries(loop) || (previous.request.toolChoice === 'required' && call.request.toolChoice === 'auto');
}

export function groupLoops(calls: Call[]): Call[][] {
  const loops: Call[][] = [];
  for (const call of calls) {
    const loop = loops.at(-1);
    if (loop && continues(loop, call)) loop.push(call);
    else loops.push([call]);
  }
  return loops;
}
