// Each exporter has its own way of saying that a call did not end well.

import type { Exchange } from '../../model/recording.ts';
import { pictureType } from '../../util/bytes.ts';
import type { ReadBody } from './bodies.ts';
import { isJson } from './exporter-damage.ts';
import type { HarEntry } from './schema.ts';

type Ending = Pick<Exchange, 'state' | 'error'>;

const CHARLES_FAILED = /exception|fail|error|abort|cancel/i;

/** Chrome, Safari and mitmproxy write `_error`, and Playwright `_failureText`. Firefox and Polly give no reason. */
function reasonGiven({ response, _error, _wasAborted, comment }: HarEntry): string | null {
  const charles = CHARLES_FAILED.test(response._charlesStatus ?? '')
    ? response.comment || comment || response._charlesStatus
    : null;
  return response._error || response._failureText || _error || charles || (_wasAborted ? 'Aborted' : null);
}

/** The HAR was saved while the call was under way. */
function isUnderWay({ response: { status, _charlesStatus } }: HarEntry): boolean {
  return _charlesStatus ? /^(sending|waiting|receiving|connecting)/i.test(_charlesStatus) : status === -1;
}

const isPlainlyWhole = ({ body, gap }: ReadBody) =>
  body !== null && gap === null && (typeof body === 'string' ? isJson(body) : pictureType(body) !== null);

export function endingOf(entry: HarEntry, reply: ReadBody): Ending {
  const reason = reasonGiven(entry);
  // Chrome also marks some finished requests as aborted, so a reason counts only without a whole reply.
  if ((reason || isUnderWay(entry)) && !isPlainlyWhole(reply)) {
    if (!reason) return { state: 'interrupted', error: null };
    // An aborted connection is a network failure, and not a call that the user stopped.
    const isStopped = /abort|cancel|client disconnected/i.test(reason) && !/connection[ _]abort/i.test(reason);
    return { state: isStopped ? 'stopped' : 'failed', error: reason };
  }
  return entry.response.status > 0 ? { state: 'done', error: null } : { state: 'failed', error: 'No response' };
}
