import type { Failure, Reply } from '../../replay/recorded-reply.ts';
import { refusalReply } from '../../replay/refusal.ts';
import { eventsOf } from '../../replay/stream-events.ts';
import { bytesOf, toBase64 } from '../../util/bytes.ts';
import { languageOf, type Text } from '../../util/text.ts';
import type { ReplayAnswer } from './channel.ts';

export function toAnswer(served: Reply | Failure, atOnce: boolean): ReplayAnswer {
  const ms = atOnce ? 0 : served.ms;
  if (served.kind !== 'reply') return { kind: 'failure', ms: served.kind === 'timeout' ? served.waitMs : ms };
  const { body, breaksOff, ...reply } = served;
  const parts = eventsOf(body, served.headers).map((event) => toBase64(bytesOf(event)));
  // A reply that timed out has to arrive before the page's timer fires, as it did.
  if (breaksOff?.kind === 'timeout') return { ...reply, parts, ms: ms / 2, failsAfterMs: breaksOff.waitMs };
  return { ...reply, parts, ms, ...(breaksOff && { failsAfterMs: 0 }) };
}

/** An app's hooks format a refusal themselves. Any other page gets it as a provider's error. */
export function toRefusal(url: string, reason: Text, isApp: boolean): ReplayAnswer {
  const why = `Crew Recorder replay: ${reason[languageOf(navigator.language)]}`;
  return isApp ? { kind: 'refusal', why } : toAnswer(refusalReply(url, why), true);
}
