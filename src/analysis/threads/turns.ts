import type { Call } from '../../model/call.ts';
import type { Thread, Turn } from '../../model/run.ts';
import { memoize } from '../../util/memoize.ts';
import { answerOf, fieldsOf } from '../frameworks/index.ts';

/** Every turn, in the order of the calls. */
export const turnsInOrder = memoize((threads: Thread[]): Turn[] =>
  threads.flatMap(({ turns }) => turns).sort((a, b) => a.call.index - b.call.index),
);

/** A call that is in no thread, such as an order for a picture, counts as a thread of its own. */
export const threadIdOf = (call: Call, turn: Turn | undefined): number => turn?.thread ?? -1 - call.index;

/** What an agent answered: the final answer that its framework parses out of the reply, or else the reply's text. */
export const answerIn = memoize(({ reply }: Call): string =>
  (reply.toolCalls.map(answerOf).find(Boolean) ?? fieldsOf(reply.text).at(-1) ?? reply.text).trim(),
);

export const isEmbedding = ({ api }: Call): boolean => api === 'embeddings';
