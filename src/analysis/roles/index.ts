import type { Call } from '../../model/call.ts';
import type { Recording } from '../../model/recording.ts';
import type { App, Run } from '../../model/run.ts';
import { modelOf, tokensOf } from '../../providers/calls.ts';
import { sum, unique } from '../../util/json.ts';
import { readThreads } from '../threads/index.ts';
import { promptRolesOf } from './by-prompt.ts';
import { promptsOf } from './prompt.ts';

/** Each needs the other: a thread is followed by its calls' job, and a call with no prompt has its thread's role. */
export function readRolesAndThreads(recording: Recording, calls: Call[], app: App): Pick<Run, 'roles' | 'threads'> {
  const known = new Map(
    (app.roles ?? []).map(({ id, name }) => [id, { id, name, nameKey: id, givenName: '', calls: [] as Call[] }]),
  );
  const others: Call[] = [];
  for (const call of calls) {
    if (call.endpoint !== 'allowance' && call.endpoint !== 'reply-poll')
      (known.get(app.roleOf?.(call) ?? '')?.calls ?? others).push(call);
  }
  const prompts = promptsOf(others);
  const threads = readThreads(
    calls.filter(({ api }) => api),
    (call) => prompts.get(call)?.job ?? app.roleOf?.(call) ?? '',
  );
  const roles = [...known.values(), ...promptRolesOf(prompts, threads, recording.roleNames)].map((role) => ({
    ...role,
    models: unique(role.calls.map(modelOf)).filter(Boolean),
    ms: sum(role.calls.map(({ exchange }) => exchange.ms)),
    tokens: tokensOf(role.calls),
  }));
  return { roles, threads };
}
