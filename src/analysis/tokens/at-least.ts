import { say, type Text } from '../../util/text.ts';

export const UNKNOWN = say('unknown', '不明');

/** How every sum of tokens or money is worded when some of its parts are unknown. */
export const atLeast = (amount: Text, isPartial: boolean): Text =>
  isPartial ? say(`at least ${amount.en}`, `至少 ${amount.zh}`) : amount;
