import type { Body } from '../core/bytes.ts';
import { GAP_REASONS, losesContent } from '../core/recording/gaps.ts';
import type { HeaderMap } from '../core/recording/types.ts';
import { say, type Text } from '../core/text.ts';
import type { Call } from '../providers/calls.ts';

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
  /** What happens after the body, where the recorded one did not end. */
  breaksOff?: Failure;
}

export type Served = Reply | Failure | { kind: 'refusal'; why: Text };

/** False for a call that was stopped or interrupted before its reply had ended. */
export const hasOutcome = ({ exchange: { state }, reply }: Call): boolean =>
  state === 'done' || state === 'failed' || reply.finishReason !== '';

/** What the caller of a recorded call got. */
export function servedOf(call: Call): Served {
  const { state, status, resHeaders, res, resGap, ms, error } = call.exchange;
  const refusal = (en: string, zh: string): Served => ({
    kind: 'refusal',
    why: say(`the reply of call ${call.index} ${en}.`, `第 ${call.index} 次呼叫的回覆${zh}。`),
  });
  if (resGap && losesContent(resGap)) return refusal(`was ${GAP_REASONS[resGap].en}`, GAP_REASONS[resGap].zh);
  if (!status)
    return hasOutcome(call)
      ? { kind: 'network-failure', ms, error: error ?? '' }
      : refusal('never came: the call was stopped first', '從未送達：呼叫在那之前就停止了');
  // Masking and decompression change the length.
  const { 'content-length': _length, ...headers } = resHeaders;
  const isWhole = state !== 'failed' && hasOutcome(call);
  return {
    kind: 'reply',
    status,
    headers,
    body: res ?? '',
    ms,
    ...(!isWhole && { breaksOff: { kind: 'network-failure', ms, error: error ?? '' } }),
  };
}

/** The HTTP reply for a refusal. SDKs show its message, and do not retry it. */
export const refusalReply = (message: string): Reply => ({
  kind: 'reply',
  status: 400,
  headers: { 'content-type': 'application/json', 'x-should-retry': 'false' },
  body: JSON.stringify({
    type: 'error',
    error: { message, type: 'invalid_request_error', code: 'crew_recorder_replay' },
  }),
  ms: 0,
});

/** What ends each event of a stream that begins with `opening`. Null where the body is no stream. */
export function eventEnding(opening: string, headers: HeaderMap): RegExp | null {
  const type = headers['content-type'] ?? '';
  if (type.includes('event-stream') || /^(data|event):/.test(opening)) return /\r?\n\r?\n/g;
  return /ndjson|jsonl/.test(type) ? /\n/g : null;
}

/** A stream's events, or any other body as one piece. Joined, they are the body. */
export function eventsOf(body: Body, headers: HeaderMap): Body[] {
  if (typeof body !== 'string') return [body];
  const ending = eventEnding(body, headers);
  if (!ending) return body ? [body] : [];
  const events: string[] = [];
  for (let from = 0; from < body.length; ) {
    const to = ending.test(body) ? ending.lastIndex : body.length;
    events.push(body.slice(from, to));
    from = to;
  }
  return events;
}
