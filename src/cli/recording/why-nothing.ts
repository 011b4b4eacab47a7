import { plural } from '../../core/text.ts';
import type { Sightings } from './node-source.ts';
import type { Ending } from './run-command.ts';

const OTHER_CLIENTS = "node:http, axios, node-fetch or undici, and not Node's own fetch";

/** For a recording that may lack calls. */
export const missedCalls = ({ 'model-request': missed }: Sightings): string | null =>
  missed > 0 ? `${plural(missed, 'call')} to a model used ${OTHER_CLIENTS}. Add --proxy to record such calls.` : null;

export const howItFailed = ({ code, signal }: Ending): string | null =>
  code === 0 ? null : `The command ${signal ? `was ended by ${signal}` : `failed with exit status ${code}`}.`;

/** The likely reason that the preload saw no call. */
export function whyNothing(seen: Sightings, { code }: Ending): string {
  if (seen.node === 0) return 'No Node program was seen to run. For Python or any other language, add --proxy.';
  const missed = missedCalls(seen);
  if (missed) return missed;
  const [fetches, others] = [seen['other-fetch'], seen['other-request']];
  if (others > fetches)
    return `It made ${plural(others - fetches, 'request')} with ${OTHER_CLIENTS}. If it calls a model that way, add --proxy.`;
  if (fetches > 0) return `It made ${plural(fetches, 'request')} with fetch, but none was a call to a model.`;
  return code === 0
    ? 'Node ran, but made no request. If the calls come from another language, add --proxy.'
    : 'It ended before its first call to a model.';
}
