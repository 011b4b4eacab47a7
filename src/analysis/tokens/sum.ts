import type { Call } from '../../model/call.ts';
import type { Tokens } from '../../model/provider.ts';
import { tokensOf, totalTokens } from '../../providers/calls.ts';
import { count, say, type Text } from '../../util/text.ts';
import { atLeast, UNKNOWN } from './at-least.ts';
import { hasPartialUsage, lacksUsage } from './unknown-usage.ts';

export interface TokenSum {
  /** What the replies state. Null where tokens may have been spent and no reply states any. */
  tokens: Tokens | null;
  /** How many calls may have spent more than they state. */
  unknown: number;
}

/** An image service has its own way of counting, and seldom reports it. */
const ordersPicture = ({ endpoint, exchange }: Call) =>
  (endpoint === 'image' || endpoint === 'job-order') && (exchange.status ?? 0) < 400;

export function tokenSumOf(calls: Call[]): TokenSum {
  const unknown = calls.filter((call) => lacksUsage(call) || hasPartialUsage(call)).length;
  const isAllUnknown = (unknown > 0 || calls.some(ordersPicture)) && !calls.some(({ reply }) => reply.usage);
  return { tokens: isAllUnknown ? null : tokensOf(calls), unknown };
}

/** "1,200", "at least 1,200" or "unknown". */
export function tokensText({ tokens, unknown }: TokenSum, pick: (tokens: Tokens) => number = totalTokens): Text {
  if (!tokens) return UNKNOWN;
  const amount = count(pick(tokens));
  return atLeast(say(amount, amount), unknown > 0);
}
