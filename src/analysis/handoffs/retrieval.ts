// Finds what a retriever was asked, and the passages that reached a prompt.

import type { Call } from '../../model/call.ts';
import type { Message } from '../../model/provider.ts';
import type { Run, Thread } from '../../model/run.ts';
import { userText } from '../../providers/calls.ts';
import { memoize } from '../../util/memoize.ts';
import { contextIn } from '../frameworks/index.ts';
import { turnsInOrder } from '../threads/turns.ts';

export interface Retrieval {
  /** Empty where the traffic does not hold it. */
  query: string;
  /** The call that embedded the query, where there is one. */
  queryCall: Call | null;
  /** The call whose request got the passages. */
  to: Call;
  /** Empty where the retriever found nothing. */
  passages: string[];
}

const trimmed = (passages: string[]) => passages.flatMap((passage) => passage.trim() || []);

function inTemplate(to: Call, message: Message): Retrieval[] {
  const context = contextIn(message);
  if (!context) return [];
  const asked =
    message.role === 'user' ? '' : (to.request.messages.findLast(({ role }) => role === 'user')?.text ?? userText(to));
  return [{ query: context.query || asked, queryCall: null, to, passages: trimmed(context.passages) }];
}

const retrievalsIn = memoize((threads: Thread[]): Retrieval[] =>
  turnsInOrder(threads).flatMap(({ call, news }) => news.flatMap((message) => inTemplate(call, message))),
);

/** In the order received. */
export const retrievalsOf = (run: Run): Retrieval[] => retrievalsIn(run.threads);
