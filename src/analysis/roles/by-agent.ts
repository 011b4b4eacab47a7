// Regroups calls by the agent that a framework's prompt template names.

import type { Call } from '../../model/call.ts';
import { userText } from '../../providers/calls.ts';
import { groupBy } from '../../util/group-by.ts';
import { memoize } from '../../util/memoize.ts';
import type { Agent } from '../frameworks/framework.ts';
import { agentOf } from '../frameworks/index.ts';
import { isEmbedding } from '../threads/turns.ts';
import type { Group } from './by-prompt.ts';
import { promptId } from './prompt.ts';
import { inCallOrder, mergeGroups, type RoleEvidence, splitGroup, withNameKey } from './regroup.ts';

export const agentOfCall = memoize((call: Call): Agent | null =>
  isEmbedding(call) ? null : agentOf({ system: call.request.system, user: userText(call) }),
);

/** An agent is one role, whatever tools and task it has at the time. */
export function regroupByAgent(groups: Group[], traffic: RoleEvidence): Group[] {
  const nameOf = (call: Call) => {
    const previous = traffic.turns.get(call)?.previous?.call;
    // A step of one conversation has the same agent as the step before, so its prompt is not read again.
    return previous && previous.request.system === call.request.system ? undefined : agentOfCall(call)?.name;
  };
  const named = groups
    .flatMap((group) => splitGroup(group, nameOf, traffic))
    .map((group): Group => {
      const agentName = group.calls[0] && agentOfCall(group.calls[0])?.name;
      return agentName ? { ...group, agentName } : group;
    });
  return [...groupBy(inCallOrder(named), (group) => group.agentName ?? group).values()]
    .map(mergeGroups)
    .map((group) => (group.agentName ? withNameKey(group, promptId('agent', group.agentName)) : group));
}
