import type { Call } from '../../model/call.ts';
import type { Recording } from '../../model/recording.ts';
import type { App, Run, Thread } from '../../model/run.ts';
import { modelOf, tokensOf } from '../../providers/calls.ts';
import { sum, unique } from '../../util/json.ts';
import type { Steps } from '../../util/time-slicing.ts';
import type { ThreadReader } from '../threads/index.ts';
import { turnsInOrder } from '../threads/turns.ts';
import { regroupByAgent } from './by-agent.ts';
import { splitByChain } from './by-chain.ts';
import { mergeFanOuts } from './by-fan-out.ts';
import { groupByPrompt, hasNoPrompt } from './by-prompt.ts';
import { mergeByTemplate } from './by-template.ts';
import { functionNames, ownCallSites, splitByCallSite } from './call-sites.ts';
import { applyCorrections, type NamedRole, type RoleNames } from './corrections.ts';
import { nameGroups } from './names.ts';
import { type Prompt, promptsOf } from './prompt.ts';
import { inCallOrder, splitGroup } from './regroup.ts';
import { authorsOf, splitByRoute, statedNames } from './stated-names.ts';

/** Starts from the prompts, and lets each stronger kind of evidence correct the grouping: the framework, the code, the user. */
function inferRoles(prompts: Map<Call, Prompt>, threads: Thread[], stored: RoleNames): NamedRole[] {
  if (prompts.size === 0) return [];
  const traffic = { prompts, turns: new Map(turnsInOrder(threads).map((turn) => [turn.call, turn])) };
  const authors = authorsOf(threads);
  const templates = mergeByTemplate(regroupByAgent(groupByPrompt(prompts, threads), traffic));
  const authored = mergeFanOuts(templates, traffic).flatMap((group) =>
    group.agentName
      ? group
      : splitGroup(group, (call) => (hasNoPrompt(call) ? `${call.api}` : authors.get(call)), traffic),
  );
  const agents = splitByRoute(authored, threads, traffic);
  const sites = ownCallSites(agents);
  const groups = inCallOrder(
    agents
      .flatMap((group) => splitByCallSite(group, sites, traffic))
      .flatMap((group) => (group.calls.some((call) => sites.has(call)) ? group : splitByChain(group, traffic))),
  );
  const stated = new Map([...functionNames(groups, sites), ...statedNames(groups, threads, authors)]);
  return applyCorrections(nameGroups(groups, stated), stored);
}

/** They are read together: a thread is followed by its calls' prompts, and a call with no prompt has its thread's role. */
export function* readRolesAndThreads(
  recording: Recording,
  calls: Call[],
  app: App,
  readThreads: ThreadReader,
): Steps<Pick<Run, 'roles' | 'threads'>> {
  const known = new Map(
    (app.roles ?? []).map(({ id, name }): [string, NamedRole] => [
      id,
      { id, name, nameKey: id, givenName: '', mergedFrom: [], calls: [] },
    ]),
  );
  const others: Call[] = [];
  for (const call of calls) {
    if (call.endpoint !== 'allowance' && call.endpoint !== 'reply-poll')
      (known.get(app.roleOf?.(call) ?? '')?.calls ?? others).push(call);
  }
  const prompts = promptsOf(others);
  const threads = yield* readThreads(
    calls.filter(({ api }) => api).map((call) => ({ call, job: prompts.get(call)?.job ?? app.roleOf?.(call) ?? '' })),
  );
  const roles = [...known.values(), ...inferRoles(prompts, threads, recording.roleNames)].map((role) => ({
    ...role,
    models: unique(role.calls.map(modelOf)).filter(Boolean),
    ms: sum(role.calls.map(({ exchange }) => exchange.ms)),
    tokens: tokensOf(role.calls),
  }));
  return { roles, threads };
}
