import type { Turn } from '../../../model/run.ts';
import { memoize } from '../../../util/memoize.ts';
import { findEmptySlots } from '../../text/template-errors.ts';
import { isInstruction } from '../../threads/message-history.ts';

/** What the app wrote for this turn. History that is sent again was looked at when it was new. */
export function newPromptsOf({ call: { api, request }, previous, newMessages }: Turn): string[] {
  // A text that is embedded is a document, and no prompt.
  if (api === 'embeddings') return [];
  const own = newMessages
    .filter((message) => message.role === 'user' || isInstruction(message))
    .map(({ text }) => text);
  const hasChanged = previous && previous.call.request.system !== request.system && !own.includes(request.system);
  return hasChanged ? [request.system, ...own] : own;
}

export const emptySlotsIn = memoize((turn: Turn) => newPromptsOf(turn).flatMap(findEmptySlots));
