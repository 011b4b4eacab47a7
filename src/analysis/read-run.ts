import type { Recording } from '../core/recording/types.ts';
import { type Call, readCall } from '../providers/calls.ts';
import type { Profile } from './profile.ts';
import { groupByRole, promptRoleOf } from './roles.ts';
import type { Run } from './run.ts';
import { readThreads } from './threads.ts';

export const readCalls = ({ exchanges }: Recording): Call[] => exchanges.map(readCall);

export function readRunAs<Own extends Run>(
  profile: Profile<Own>,
  recording: Recording,
  calls = readCalls(recording),
): Own {
  const threads = readThreads(
    calls.filter(({ api }) => api),
    (call) => profile.roleOf(call) ?? promptRoleOf(call),
  );
  return profile.derive({ recording, profile, calls, threads, roles: groupByRole(recording, calls, profile) });
}
