// Finds the role of a request that repeats no recorded one.

import { conversationOf, instructionsOf, textOfMessage } from '../analysis/compare/message-text.ts';
import { promptsOf } from '../analysis/roles/prompt.ts';
import { withoutVolatile } from '../analysis/volatile/values.ts';
import type { Call } from '../model/call.ts';
import { type Role, type Run, roleOfCall } from '../model/run.ts';
import { userText } from '../providers/calls.ts';
import { groupBy } from '../util/group-by.ts';
import { memoize } from '../util/memoize.ts';
import { similarity, wordSet } from '../util/similarity.ts';
import { best, type Progress, queuesBy } from './progress.ts';

/** The share of their own words that two versions of one prompt have in common. */
const SAME_ROLE = 0.4;

const promptOf = (call: Call) => instructionsOf(call) || userText(call);
const promptWords = memoize((call: Call) => wordSet(withoutVolatile(promptOf(call), ' ')));
const askedWords = memoize((call: Call) => wordSet(userText(call)));
const toolNames = ({ request }: Call) => new Set(request.tools.map(({ name }) => name));
const jobOf = (call: Call) => `${call.notRead} ${promptsOf([call]).get(call)?.job}`;
const lastWords = memoize((call: Call) => withoutVolatile(conversationOf(call).slice(-1).map(textOfMessage).join()));
const byReplyId = memoize(({ calls }: Run) => queuesBy(calls, ({ reply }) => (reply.id ? [reply.id] : [])));

/** A role can have several prompts, as when the user merged two. */
function firstCallOfEachPrompt({ calls }: Role): Call[] {
  const prompted = calls.filter((call, at) => at === 0 || call.request.system);
  return [...groupBy(promptsOf(prompted), ([, { job }]) => job).values()].map(([[call]]) => call);
}

/** The first calls of each role, and the words that all their prompts share, which tell none apart. */
const castOf = memoize(({ roles }: Run) => {
  const firsts = roles.flatMap(firstCallOfEachPrompt);
  const byJob = queuesBy(firsts, (call) => [jobOf(call)]);
  const prompts = [...byJob.values()].flatMap((calls) => calls.slice(0, 1).map(promptWords));
  const common =
    prompts.length > 1 ? [...(prompts[0] ?? [])].filter((word) => prompts.every((one) => one.has(word))) : [];
  return { firsts, byJob, common: new Set(common), last: { prompt: '', call: undefined as Call | undefined } };
});

/** The first call of the role whose prompt is most like the request's. An agent's next step asks about the same one. */
function callWithLikePrompt(run: Run, sent: Call): Call | undefined {
  const { firsts, byJob, common, last } = castOf(run);
  const prompt = `${promptOf(sent)}\n${[...toolNames(sent)]}\n${userText(sent)}`;
  if (prompt === last.prompt) return last.call;
  const own = (call: Call) => new Set([...promptWords(call)].filter((word) => !common.has(word)));
  const words = own(sent);
  const promptLikeness = (call: Call) => similarity(own(call), words);
  const calls = byJob.get(jobOf(sent)) ?? firsts.filter((call) => !call.notRead && promptLikeness(call) >= SAME_ROLE);
  // Roles that only the code or the user told apart have one prompt, and differ in what they are asked.
  const likeness = (one: Call) =>
    promptLikeness(one) +
    similarity(toolNames(one), toolNames(sent)) / 4 +
    similarity(askedWords(one), askedWords(sent)) / 16;
  const call = calls.length === 1 ? calls[0] : best(calls, likeness);
  Object.assign(last, { prompt, call });
  return call;
}

export function roleOfRequest(run: Run, { uses }: Progress, sent: Call): Role | undefined {
  const known = run.app.roleOf?.(sent);
  if (known) return run.roles.find(({ id }) => id === known);
  const [continued] = byReplyId(run).get(sent.request.previousReplyId ?? '') ?? [];
  const like = continued && !sent.request.system ? continued : callWithLikePrompt(run, sent);
  if (like) return roleOfCall(run, like);
  // A prompt that was written anew is known by its messages, unless the role has been seen with its old prompt.
  const { length } = conversationOf(sent);
  return run.roles.find(
    ({ calls }) =>
      calls.every(({ index }) => (uses[index] ?? 'lent') === 'lent') &&
      calls.some(
        (call) => !uses[call.index] && conversationOf(call).length === length && lastWords(call) === lastWords(sent),
      ),
  );
}
