// Finds the role of a request that matches no recorded request.

import { conversationOf, instructionsOf, textOfMessage } from '../analysis/compare/message-text.ts';
import { promptsOf } from '../analysis/roles/prompt.ts';
import { withoutVolatile } from '../analysis/volatile/values.ts';
import type { Call } from '../model/call.ts';
import { type Role, type Run, roleOfCall } from '../model/run.ts';
import { userText } from '../providers/calls.ts';
import { groupBy } from '../util/group-by.ts';
import { memoize } from '../util/memoize.ts';
import { similarity, wordSet } from '../util/similarity.ts';
import { best, type Progress, queuesBy, unusedIn } from './progress.ts';

/** Two prompts belong to one role if this share of their distinctive words is the same. */
const MIN_SIMILARITY = 0.4;

const promptOf = (call: Call) => instructionsOf(call) || userText(call);
const promptWords = memoize((call: Call) => wordSet(withoutVolatile(promptOf(call), ' ')));
const askedWords = memoize((call: Call) => wordSet(userText(call)));
const toolNames = ({ request }: Call) => new Set(request.tools.map(({ name }) => name));
const promptKeyOf = (call: Call) => `${call.notRead} ${promptsOf([call]).get(call)?.job}`;
const lastMessageOf = memoize((call: Call) =>
  withoutVolatile(conversationOf(call).slice(-1).map(textOfMessage).join()),
);
const byReplyId = memoize(({ calls }: Run) => queuesBy(calls, ({ reply }) => (reply.id ? [reply.id] : [])));

interface PromptMatch {
  role: Role | undefined;
  score: number;
}

/** A role can have several prompts, as when the user merged two. */
function firstCallOfEachPrompt({ calls }: Role): Call[] {
  const prompted = calls.filter((call, at) => at === 0 || call.request.system);
  return [...groupBy(promptsOf(prompted), ([, { job }]) => job).values()].map(([[call]]) => call);
}

/** Indexes the first call of each prompt. `common` holds the words that all prompts share, which identify no role. */
const promptIndexOf = memoize(({ roles }: Run) => {
  const firsts = roles.flatMap(firstCallOfEachPrompt);
  const byPromptKey = queuesBy(firsts, (call) => [promptKeyOf(call)]);
  const prompts = [...byPromptKey.values()].flatMap((calls) => calls.slice(0, 1).map(promptWords));
  const common =
    prompts.length > 1 ? [...(prompts[0] ?? [])].filter((word) => prompts.every((one) => one.has(word))) : [];
  return { firsts, byPromptKey, common: new Set(common), last: { prompt: '', matches: [] as PromptMatch[] } };
});

/** Scores the roles with a similar prompt. The last answer is cached, since an agent's steps repeat their prompt. */
function promptMatches(run: Run, sent: Call): PromptMatch[] {
  const { firsts, byPromptKey, common, last } = promptIndexOf(run);
  const prompt = `${promptOf(sent)}\n${[...toolNames(sent)]}\n${userText(sent)}`;
  if (prompt === last.prompt) return last.matches;
  const own = (call: Call) => new Set([...promptWords(call)].filter((word) => !common.has(word)));
  const words = own(sent);
  const promptLikeness = (call: Call) => similarity(own(call), words);
  const calls =
    byPromptKey.get(promptKeyOf(sent)) ??
    firsts.filter((call) => !call.notRead && promptLikeness(call) >= MIN_SIMILARITY);
  // Two roles can share a prompt, so their tools and their input break the tie.
  const likeness = (one: Call) =>
    promptLikeness(one) +
    similarity(toolNames(one), toolNames(sent)) / 4 +
    similarity(askedWords(one), askedWords(sent)) / 16;
  const matches = calls.map((call) => ({ role: roleOfCall(run, call), score: calls.length > 1 ? likeness(call) : 1 }));
  Object.assign(last, { prompt, matches });
  return matches;
}

/** Between roles that are about equally similar, one that still has an unused reply is the likelier. */
function roleWithSimilarPrompt(run: Run, progress: Progress, sent: Call): Role | undefined {
  const hasReplyLeft = (role?: Role) => role !== undefined && unusedIn(progress, role.calls, 1).length > 0;
  return best(promptMatches(run, sent), ({ role, score }) => score + (hasReplyLeft(role) ? 1 / 8 : 0))?.role;
}

export function roleOfRequest(run: Run, progress: Progress, sent: Call): Role | undefined {
  const known = run.app.roleOf?.(sent);
  if (known) return run.roles.find(({ id }) => id === known);
  const [continued] = byReplyId(run).get(sent.request.previousReplyId ?? '') ?? [];
  const like =
    continued && !sent.request.system ? roleOfCall(run, continued) : roleWithSimilarPrompt(run, progress, sent);
  if (like) return like;
  const { uses } = progress;
  // A wholly rewritten prompt is recognised by its messages, unless this replay has seen the role with its old prompt.
  const { length } = conversationOf(sent);
  return run.roles.find(
    ({ calls }) =>
      calls.every(({ index }) => (uses[index] ?? 'borrowed') === 'borrowed') &&
      calls.some(
        (call) =>
          !uses[call.index] && conversationOf(call).length === length && lastMessageOf(call) === lastMessageOf(sent),
      ),
  );
}
