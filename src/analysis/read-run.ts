import type { Checks } from '../core/checks.ts';
import type { Recording } from '../core/recording/types.ts';
import { type Call, readCall } from '../providers/calls.ts';
import { resolveReferences } from '../providers/openai-responses-references.ts';
import { namedRoles } from './checks/roles.ts';
import type { Profile } from './profile.ts';
import { readRolesAndThreads } from './roles.ts';
import type { Run } from './run.ts';

export const readCalls = ({ exchanges }: Recording): Call[] => resolveReferences(exchanges.map(readCall));

export function readRunAs<Own extends Run>(
  profile: Profile<Own>,
  recording: Recording,
  calls = readCalls(recording),
  checks: Checks = {},
): Own {
  const cast = readRolesAndThreads(recording, calls, profile);
  return profile.derive({ recording, profile, checks, calls, ...cast, roles: namedRoles(cast, checks.roles) });
}
