import type { Call } from '../model/call.ts';
import { GAP_REASONS, losesContent } from '../model/gaps.ts';
import type { Exchange, HeaderMap } from '../model/recording.ts';
import { readCall } from '../providers/calls.ts';
import type { Body } from '../util/bytes.ts';
import { say, type Text } from '../util/text.ts';

/** How a call ended without a whole reply. `error` is what its client reported then, such as "TimeoutError: …". */
export type Failure =
  /** The connection is dropped. */
  | { kind: 'network-failure'; ms: number; error: string }
  /**
   * The caller gave up waiting. Nothing is sent until it gives up again, so that its own timer raises its own error.
   * A caller that still waits after `waitMs` has its connection dropped.
   */
  | { kind: 'timeout'; ms: number; error: string; waitMs: number };

export interface Reply {
  kind: 'reply';
  status: number;
  headers: HeaderMap;
  body: Body;
  ms: number;
  /** If the recorded body was cut short, this is the failure that follows it. */
  breaksOff?: Failure;
}

export type Served = Reply | Failure | { kind: 'refusal'; why: Text };

/** False for a call that was stopped or interrupted before its reply had ended. */
export const hasOutcome = ({ exchange: { state }, reply }: Call): boolean =>
  state === 'done' || state === 'failed' || reply.finishReason !== '';

/** Like `hasOutcome`, for an exchange. It parses the reply only if the state leaves the answer open. */
export const hasEnded = (exchange: Exchange): boolean =>
  exchange.state === 'done' || exchange.state === 'failed' || hasOutcome(readCall(exchange, -1));

/** Whether a reload or an exit ended the call, and not its caller. */
export const wasCutOff = (exchange: Exchange): boolean => exchange.state !== 'stopped' && !hasEnded(exchange);

/** How long to wait for a caller's own timeout. It has a margin, since that timer can fire later than it did before. */
const waitForTimeout = (ms: number) => Math.round(ms * 1.5) + 2000;

/** A stopped or unfinished call is replayed as a timeout, because an SDK's own timer looks the same in a recording. */
function failureOf({ state, ms, error }: Exchange): Failure {
  return state === 'failed' && !/time(d )?-?out/i.test(error ?? '')
    ? { kind: 'network-failure', ms, error: error ?? '' }
    : { kind: 'timeout', ms, error: error ?? '', waitMs: waitForTimeout(ms) };
}

/** What the caller of a recorded call got. */
export function servedOf({ exchange, index }: Pick<Call, 'exchange' | 'index'>): Served {
  const { state, status, resHeaders, res, resGap, ms } = exchange;
  if (resGap && losesContent(resGap)) {
    const { en, zh } = GAP_REASONS[resGap];
    return { kind: 'refusal', why: say(`the reply of call ${index} was ${en}.`, `第 ${index} 次呼叫的回覆${zh}。`) };
  }
  if (!status) return failureOf(exchange);
  // Masking and decompression change the length.
  const { 'content-length': _length, ...headers } = resHeaders;
  const isWhole = state !== 'failed' && hasEnded(exchange);
  return { kind: 'reply', status, headers, body: res ?? '', ms, ...(!isWhole && { breaksOff: failureOf(exchange) }) };
}
