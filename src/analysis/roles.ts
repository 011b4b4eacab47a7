import { digest } from '../core/digest.ts';
import { sum, unique } from '../core/json.ts';
import type { Recording } from '../core/recording/types.ts';
import { excerpt, say, type Text } from '../core/text.ts';
import { type Call, modelOf, tokensOf } from '../providers/calls.ts';
import type { Profile } from './profile.ts';
import type { Role } from './run.ts';

/** Calls that share a system prompt are one role. */
export const promptRoleOf = (call: Call): string => `prompt-${digest([call.request.system], 8)}`;

function nameRole(id: string, [first]: Call[], { roleNames }: Recording): Text {
  const name = roleNames[id] || excerpt(first?.request.system ?? '', 32);
  return name ? say(name, name) : say('No system prompt', '沒有系統提示');
}

export function groupByRole(recording: Recording, calls: Call[], profile: Profile): Role[] {
  const groups = new Map<string, Call[]>(profile.roles.map(({ id }) => [id, []]));
  for (const call of calls) {
    if (call.endpoint === 'allowance') continue;
    const id = profile.roleOf(call) ?? promptRoleOf(call);
    if (!groups.get(id)?.push(call)) groups.set(id, [call]);
  }
  return [...groups].map(([id, own]) => ({
    id,
    name: profile.roles.find((role) => role.id === id)?.name ?? nameRole(id, own, recording),
    calls: own,
    models: unique(own.map(modelOf)).filter(Boolean),
    ms: sum(own.map(({ exchange }) => exchange.ms)),
    tokens: tokensOf(own),
  }));
}
