import type { Recording } from '../core/recording/types.ts';
import { type Call, readCall } from '../providers/calls.ts';
import { resolveReferences } from '../providers/openai-responses-references.ts';
import type { Checks } from './checks/types.ts';
import type { Profile } from './profile.ts';
import { readRolesAndThreads } from './roles.ts';
import type { Run } from './run.ts';

export const readCalls = ({ exchanges }: Recording): Call[] => resolveReferences(exchanges.map(readCall));

export const readRunAs = <Own extends Run>(
  profile: Profile<Own>,
  recording: Recording,
  calls = readCalls(recording),
  checks: Checks = {},
): Own => profile.derive({ recording, profile, checks, calls, ...readRolesAndThreads(recording, calls, profile) });
