import { bytesOf, toBase64 } from '../../core/bytes.ts';
import { languageOf } from '../../core/text.ts';
import { eventsOf, refusalReply, type Served } from '../../replay/served.ts';
import type { ReplayAnswer } from './channel.ts';

/** An app's hooks word a refusal themselves. Any other page gets it as a provider's error. */
export function toAnswer(served: Served, { atOnce, isApp }: { atOnce: boolean; isApp: boolean }): ReplayAnswer {
  if (served.kind === 'refusal') {
    const why = `Crew Recorder replay: ${served.why[languageOf(navigator.language)]}`;
    return isApp ? { kind: 'refusal', why } : toAnswer(refusalReply(why), { atOnce, isApp });
  }
  const ms = atOnce ? 0 : served.ms;
  if (served.kind !== 'reply') return { kind: 'network-failure', ms };
  const { body, ...reply } = served;
  return { ...reply, ms, parts: eventsOf(body, served.headers).map((event) => toBase64(bytesOf(event))) };
}
