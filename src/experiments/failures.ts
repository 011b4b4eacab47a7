// Decides what a failed call means for the calls that are still to be sent.

import type { ProviderError } from '../model/provider.ts';
import { asObject, parseJson } from '../util/json.ts';
import { say, type Text } from '../util/text.ts';
import { waitAskedBy } from './retry-after.ts';
import type { HttpAnswer } from './send.ts';

export type CallFailure =
  /** Every later call would fail in the same way. */
  | { kind: 'halt'; reason: Text }
  /** Worth another try, after the wait that the provider asked for, if it did. */
  | { kind: 'limited' | 'broken'; wait: number | null }
  /** Only this one input or reply is at fault. */
  | { kind: 'own' }
  | { kind: 'unknown' };

const BAD_KEY = /API[ _]key[ _](is )?(not valid|invalid|expired)|(invalid|incorrect)[ _](x-)?api[ _-]key/i;
const NO_CREDIT = /credit balance is too low/i;
const FLAGGED = /flagged|moderation|content[ _-]?(management )?(policy|filter)|prompt blocked/i;

const STATUS_OF_CODE: [RegExp, number][] = [
  [/rate[ _]?limit|resource_exhausted|insufficient_quota/i, 429],
  [/overloaded|unavailable|server_error|^api_error|^internal/i, 503],
];

/** The status that an error stands for. A gateway or a stream may have answered 200 before it failed. */
export function effectiveStatus(status: number, { code }: ProviderError): number {
  if (status < 200 || status >= 300) return status;
  return /^[45]\d\d$/.test(code) ? Number(code) : (STATUS_OF_CODE.find(([words]) => words.test(code))?.[1] ?? status);
}

/** `said` is the error as it is stored. `hasAnswered` is true if this key has just worked at this address. */
export function classifyFailure(
  answer: HttpAnswer,
  error: ProviderError,
  said: string,
  hasAnswered: boolean,
): CallFailure {
  const status = effectiveStatus(answer.status, error);
  const words = `${error.message} ${error.code}`;
  if (status === 0 || status === 408) return { kind: 'broken', wait: null };
  if (status === 429 || status >= 500) {
    // A stream's body also holds the model's text, which must not be read as a time to wait.
    const body = answer.status === status || asObject(parseJson(answer.body)).error ? answer.body : words;
    const wait = status === 429 || status === 503 ? waitAskedBy(answer.headers, body) : null;
    if (wait !== 'allowance') return { kind: status === 429 ? 'limited' : 'broken', wait };
    return { kind: 'halt', reason: say(`The allowance is spent (${said}).`, `額度已用完（${said}）。`) };
  }
  if (error.failedGeneration || FLAGGED.test(words)) return { kind: 'own' };
  const isRefusal =
    [401, 402, 404, 405].includes(status) ||
    (status === 403 && !hasAnswered) ||
    (status >= 300 && status < 400) ||
    (status >= 400 && (BAD_KEY.test(words) || NO_CREDIT.test(words)));
  return isRefusal
    ? { kind: 'halt', reason: say(`The provider refused the call (${said}).`, `供應商拒絕了呼叫（${said}）。`) }
    : { kind: 'unknown' };
}
