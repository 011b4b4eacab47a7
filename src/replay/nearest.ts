// Finds the role and the step of a request that repeats no recorded one.

import { promptsOf } from '../analysis/prompts/prompt.ts';
import { type Role, type Run, roleOfCall } from '../analysis/run.ts';
import { asObject } from '../core/json.ts';
import { type Call, userText } from '../providers/calls.ts';
import { instructionsOf, talkOf, textOfMessage } from './diff.ts';
import { best, once, type Progress, queuesBy, unusedIn } from './progress.ts';
import { asKey, bodyValue, PASSING, routeOf, steadyText } from './steady.ts';
import { replayable } from './twins.ts';

/** How many unused calls are weighed for one request. */
const MOST_WEIGHED = 200;
const MOST_ALIKE = 12;
/** The share of their own words that two versions of one prompt have in common. */
const SAME_ROLE = 0.4;

const wordsIn = (text: string) =>
  new Set(
    text
      .replace(PASSING, ' ')
      .toLowerCase()
      .match(/\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}_]){1,40}/gu),
  );

function likeness(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return a.size + b.size === 0 ? 1 : (2 * shared) / (a.size + b.size);
}

/** A date or an id counts as one word, so that it decides between calls that are otherwise alike. */
const bodyWords = once(({ exchange }: Call) => {
  const passing: string[] = [];
  return new Set([...wordsIn(steadyText(bodyValue(exchange.req), passing)), ...passing]);
});
const lastWords = once((call: Call) => wordsIn(talkOf(call).slice(-1).map(textOfMessage).join()));
const promptWords = once((call: Call) => wordsIn(instructionsOf(call) || userText(call)));
const toolNames = ({ request }: Call) => new Set(request.tools.map(({ name }) => name));
const jobOf = (call: Call) => `${call.notRead} ${promptsOf([call]).get(call)?.job}`;

/** A reply is of use only to a caller that reads the same API, and expects a stream or does not. */
const formOf = once(({ api, endpoint, exchange: { url, req } }: Call) => {
  const route = routeOf(url);
  const { stream = api === 'ollama' } = asObject(bodyValue(req));
  return `${api} ${endpoint} ${route.slice(Math.max(route.lastIndexOf(':'), route.lastIndexOf('/')))} ${Boolean(stream)}`;
});
const talkKey = (call: Call) => asKey(`${formOf(call)} ${steadyText(talkOf(call).map(textOfMessage))}`);

const callsOf = once((run: Run) => queuesBy(replayable(run), (call) => [roleOfCall(run, call)?.id ?? '']));
const byForm = once((calls: Call[]) => queuesBy(calls, (call) => [formOf(call)]));
const byTalk = once((calls: Call[]) => queuesBy(calls, (call) => [talkKey(call)]));
const byReplyId = once(({ calls }: Run) => queuesBy(calls, ({ reply }) => (reply.id ? [reply.id] : [])));

/** The first call of each role, and the words that all their prompts share, which tell none apart. */
const castOf = once(({ roles }: Run) => {
  const firsts = roles.flatMap(({ calls }) => calls.slice(0, 1));
  const byJob = queuesBy(firsts, (call) => [jobOf(call)]);
  const prompts = [...byJob.values()].flatMap((calls) => calls.slice(0, 1).map(promptWords));
  const common =
    prompts.length > 1 ? [...(prompts[0] ?? [])].filter((word) => prompts.every((one) => one.has(word))) : [];
  return { firsts, byJob, common: new Set(common) };
});

export function roleOfRequest(run: Run, progress: Progress, sent: Call): Role | undefined {
  const known = run.profile.roleOf(sent);
  if (known) return run.roles.find(({ id }) => id === known);
  const [continued] = byReplyId(run).get(sent.request.previousReplyId ?? '') ?? [];
  if (continued && !sent.request.system) return roleOfCall(run, continued);

  const { firsts, byJob, common } = castOf(run);
  const own = (call: Call) => new Set([...promptWords(call)].filter((word) => !common.has(word)));
  const words = own(sent);
  const promptLikeness = (call: Call) => likeness(own(call), words);
  const closest = (calls: Call[]) =>
    best(calls, (call) => promptLikeness(call) + likeness(toolNames(call), toolNames(sent)) / 4);
  const sameJob = closest(byJob.get(jobOf(sent)) ?? []);
  if (sameJob) return roleOfCall(run, sameJob);
  if (sent.notRead) return undefined;

  // A role that has been seen unchanged has not been given a new prompt, so it takes more to be counted as that role.
  const isSeen = (call: Call) =>
    roleOfCall(run, call)?.calls.some(({ index }) => (progress.uses[index] ?? 'lent') !== 'lent');
  const similar = closest(firsts.filter((call) => !call.notRead && promptLikeness(call) >= SAME_ROLE));
  const sameTalk = byTalk(replayable(run)).get(talkKey(sent)) ?? [];
  const rewritten = similar ?? closest(unusedIn(progress, sameTalk, MOST_ALIKE).filter((call) => !isSeen(call)));
  return rewritten && roleOfCall(run, rewritten);
}

const closestOf = (calls: Call[], sent: Call) =>
  best(
    calls,
    (call) =>
      likeness(bodyWords(call), bodyWords(sent)) +
      likeness(lastWords(call), lastWords(sent)) +
      (talkOf(call).length === talkOf(sent).length ? 0.25 : 0),
  );

/** The role's unused call that is most like the request. */
export function nearestCall(run: Run, progress: Progress, role: Role, sent: Call): Call | undefined {
  const calls = callsOf(run).get(role.id) ?? [];
  const sameTalk = sent.notRead ? [] : unusedIn(progress, byTalk(calls).get(talkKey(sent)) ?? [], MOST_ALIKE);
  return closestOf(
    sameTalk.length > 0 ? sameTalk : unusedIn(progress, byForm(calls).get(formOf(sent)) ?? [], MOST_WEIGHED),
    sent,
  );
}

/** An unused call of the role whose reply would not do, since it is in another API, or is a stream and should not be. */
export const callInOtherForm = (run: Run, progress: Progress, role: Role, sent: Call): Call | undefined =>
  byForm(callsOf(run).get(role.id) ?? []).has(formOf(sent))
    ? undefined
    : closestOf(unusedIn(progress, callsOf(run).get(role.id) ?? [], MOST_WEIGHED), sent);
