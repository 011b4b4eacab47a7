// Finds the recorded calls that a request repeats.

import type { Run } from '../analysis/run.ts';
import { textOf } from '../core/bytes.ts';
import { digest } from '../core/digest.ts';
import type { Exchange } from '../core/recording/types.ts';
import type { Call } from '../providers/calls.ts';
import { endpointOf } from '../providers/endpoints.ts';
import { best, once, type Progress, queuesBy, unusedIn } from './progress.ts';
import { hasOutcome } from './served.ts';
import { asKey, bodyValue, routeOf, steadyText } from './steady.ts';

type Sent = Pick<Exchange, 'url' | 'req'>;

export const isReplayable = ({ method, url }: Exchange): boolean =>
  method === 'POST' && endpointOf(method, url) !== 'allowance';

/** In the order of use: a call that was cut short serves only where no whole one is left. */
export const replayable = once(({ calls }: Run) => {
  const asked = calls.filter(({ exchange }) => isReplayable(exchange));
  return [...asked.filter(hasOutcome), ...asked.filter((call) => !hasOutcome(call))];
});

/** The body itself where it can be, since joining anything to it would keep a second copy of every request. */
const exactKey = ({ req }: Sent) => {
  const text = textOf(req);
  return req instanceof Uint8Array && text.includes('\uFFFD') ? digest([req]) : asKey(text);
};

const steadyOf = once(({ url, req }: Sent) => {
  const passing: string[] = [];
  return { key: asKey(`${routeOf(url)} ${steadyText(bodyValue(req), passing)}`), passing };
});

const routeQueues = once((run: Run) => queuesBy(replayable(run), ({ exchange }) => [routeOf(exchange.url)]));
const exactQueues = once((ofRoute: Call[]) => queuesBy(ofRoute, ({ exchange }) => [exactKey(exchange)]));
const alikeQueues = once((run: Run) => queuesBy(replayable(run), ({ exchange }) => [steadyOf(exchange).key]));
const placed = (sent: Sent) => steadyOf(sent).passing.map((value, position) => `${position} ${value}`);
const queuesByPassing = once((alike: Call[]) => queuesBy(alike, ({ exchange }) => placed(exchange)));

/** Calls that differ from the request by no more than dates, times and ids. */
export const twinsOf = (run: Run, sent: Sent): Call[] => alikeQueues(run).get(steadyOf(sent).key) ?? [];

/** Of the unused twins, the one that shares the most dates and ids with the request. */
function closestTwin(progress: Progress, twins: Call[], sent: Sent): Call | undefined {
  const [first, second] = unusedIn(progress, twins, 2);
  if (!first || !second) return first;
  const { passing } = steadyOf(sent);
  const sharing = placed(sent).flatMap((key) => unusedIn(progress, queuesByPassing(twins).get(key) ?? [], 1));
  return best(
    [...new Set([first, ...sharing])],
    ({ exchange }) => steadyOf(exchange).passing.filter((value, position) => value === passing[position]).length,
  );
}

/** Uses up the reply that is this request's own. One that was only lent is taken back. */
export function takeTwin(run: Run, progress: Progress, sent: Sent): Call | undefined {
  const { uses } = progress;
  const exact = exactQueues(routeQueues(run).get(routeOf(sent.url)) ?? []).get(exactKey(sent)) ?? [];
  const own = unusedIn(progress, exact, 1)[0] ?? exact.find(({ index }) => uses[index] === 'lent');
  if (own) {
    uses[own.index] = 'exact';
    return own;
  }
  const twins = twinsOf(run, sent);
  const twin = closestTwin(progress, twins, sent) ?? twins.find(({ index }) => uses[index] === 'lent');
  if (!twin) return undefined;
  uses[twin.index] = 'alike';
  // A request with another date came first and had this one's reply. The two swap, so that the count stays right.
  const taken = exact.find(({ index }) => uses[index] === 'alike');
  if (taken) uses[taken.index] = 'exact';
  return taken ?? twin;
}
