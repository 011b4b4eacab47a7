// What each call could have been handed, and where to look for it.

import type { Call } from '../../model/call.ts';
import { type Message, newMessage } from '../../model/provider.ts';
import { type Run, type Turn, turnOf } from '../../model/run.ts';
import { userText } from '../../providers/calls.ts';
import { addTo } from '../../util/group-by.ts';
import { overlaps } from '../threads/turn-index.ts';

export interface CallInput {
  call: Call;
  turn: Turn | undefined;
  /** The turns whose replies had just come in when the call began. */
  arrived: Turn[];
}

/** What a request adds to its conversation. An order for a picture is in none, and adds its prompt. */
export const newMessagesOf = (call: Call, turn: Turn | undefined): Message[] =>
  turn?.newMessages ?? (userText(call) ? [newMessage('user', userText(call))] : []);

/** The turns under the position of the first call that began after they had ended. */
function repliesArrivedBefore(run: Run): Map<number, Turn[]> {
  const { calls } = run;
  const arrived = new Map<number, Turn[]>();
  for (const [position, call] of calls.entries()) {
    const turn = turnOf(run, call);
    if (!turn) continue;
    let [low, high] = [position + 1, calls.length];
    const isEarly = (at: number) => overlaps(call, calls[at] ?? call);
    while (low < high && isEarly(low)) {
      const middle = (low + high) >> 1;
      if (isEarly(middle)) low = middle + 1;
      else high = middle;
    }
    addTo(arrived, low, turn);
  }
  return arrived;
}

export function inputsOf(run: Run): CallInput[] {
  const arrived = repliesArrivedBefore(run);
  return run.calls.map((call, position) => ({ call, turn: turnOf(run, call), arrived: arrived.get(position) ?? [] }));
}

export const isSameInput = ({ call, turn, arrived }: CallInput, earlier: CallInput): boolean =>
  call === earlier.call &&
  turn === earlier.turn &&
  arrived.length === earlier.arrived.length &&
  arrived.every((writer, at) => writer === earlier.arrived[at]);
