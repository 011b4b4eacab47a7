// Finds the calls and roles that an entry under `roles` in the user's checks applies to.

import type { Call } from '../../model/call.ts';
import type { RoleCheck } from '../../model/checks.ts';
import type { Role, Run } from '../../model/run.ts';
import { userText } from '../../providers/calls.ts';
import { say } from '../../util/text.ts';

type RolesAndThreads = Pick<Run, 'roles' | 'threads'>;

/** A call with no system prompt goes by that of the turn before it, or else by its first user message. */
export function promptsByCall({ threads }: RolesAndThreads): Map<Call, string> {
  const prompts = new Map<Call, string>();
  for (const { call, previous } of threads.flatMap(({ turns }) => turns))
    prompts.set(call, call.request.system || (previous && prompts.get(previous.call)) || userText(call));
  return prompts;
}

export const matchingCalls = (cast: RolesAndThreads, { promptContains = '' }: RoleCheck): Call[] =>
  [...promptsByCall(cast)]
    .flatMap(([call, prompt]) => (prompt.includes(promptContains) ? [call] : []))
    .sort((a, b) => a.index - b.index);

export function matchingRoles(cast: RolesAndThreads, entry: RoleCheck): Role[] {
  const picked = new Set(matchingCalls(cast, entry));
  return cast.roles.filter(({ calls }) => calls.some((call) => picked.has(call)));
}

/** The first entry that names a role decides. Roles that share an entry are numbered. */
export function namedRoles(cast: RolesAndThreads, entries: RoleCheck[] = []): Role[] {
  const names = new Map<Role, string>();
  for (const entry of entries) {
    const name = entry.name?.trim();
    if (!name) continue;
    const unnamed = matchingRoles(cast, entry).filter((role) => !names.has(role));
    for (const [at, role] of unnamed.entries()) names.set(role, at > 0 ? `${name} (${at + 1})` : name);
  }
  return cast.roles.map((role) => {
    const name = names.get(role);
    return name ? { ...role, name: say(name, name) } : role;
  });
}
