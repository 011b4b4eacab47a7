import type { Checks } from '../core/checks.ts';
import type { Recording } from '../core/recording/types.ts';
import { atOnce, type Steps } from '../core/steps.ts';
import { type Call, readCall } from '../providers/calls.ts';
import { withContinuedReplies, withPolledReplies } from '../providers/later-replies.ts';
import { resolveReferences } from '../providers/openai-responses-references.ts';
import { namedRoles } from './checks/roles.ts';
import type { Profile } from './profile.ts';
import { readRolesAndThreads } from './roles.ts';
import type { Run } from './run.ts';

export function* readCallsInSteps({ exchanges }: Recording): Steps<Call[]> {
  const calls: Call[] = [];
  for (const exchange of exchanges) yield void calls.push(readCall(exchange, calls.length));
  return resolveReferences(withContinuedReplies(withPolledReplies(calls)));
}

export const readCalls = (recording: Recording): Call[] => atOnce(readCallsInSteps(recording));

export function readRunAs<Own extends Run>(
  profile: Profile<Own>,
  recording: Recording,
  calls = readCalls(recording),
  checks: Checks = {},
): Own {
  const cast = readRolesAndThreads(recording, calls, profile);
  return profile.derive({ recording, profile, checks, calls, ...cast, roles: namedRoles(cast, checks.roles) });
}
