import type { Call } from '../../../model/call.ts';
import { say, type Text } from '../../../util/text.ts';
import { tokensAndTime } from '../rule.ts';

/** The cost is not called waste, because the same reply may have asked for other tools too. */
export function toolStepCost(calls: Call[]): Text {
  const spent = tokensAndTime(calls);
  return say(
    `The ${calls.length > 1 ? 'steps' : 'step'} that asked for it took ${spent.en}.`,
    `提出這個呼叫的步驟花了 ${spent.zh}。`,
  );
}
