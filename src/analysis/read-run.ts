import type { Call, EndpointPattern } from '../model/call.ts';
import type { Checks } from '../model/checks.ts';
import { GENERAL_APP } from '../model/general-app.ts';
import type { Exchange, Recording } from '../model/recording.ts';
import type { App, Run } from '../model/run.ts';
import { readCall } from '../providers/calls.ts';
import { resolveReferences } from '../providers/openai-responses/references.ts';
import { withContinuedReplies, withPolledReplies } from '../providers/reading/later-replies.ts';
import { runToEnd, type Steps } from '../util/time-slicing.ts';
import { namedRoles } from './checks/roles.ts';
import { readRolesAndThreads } from './roles/index.ts';
import { newThreadReader, type ThreadReader } from './threads/index.ts';

export const endpointsOf = (apps: App[]): EndpointPattern[] => apps.flatMap(({ endpoints = [] }) => endpoints);

const parsed = new WeakMap<Exchange, { asRead: Exchange; apps: App[]; call: Call }>();

function isUnchanged(now: Exchange, asRead: Exchange): boolean {
  let key: keyof Exchange;
  for (key in now) if (now[key] !== asRead[key]) return false;
  return true;
}

/** A live run is read again at every change. A call that is unchanged stays one object, so work on it can be cached. */
function readCallOnce(exchange: Exchange, index: number, apps: App[]): Call {
  const known = parsed.get(exchange);
  if (known?.apps === apps && isUnchanged(exchange, known.asRead)) {
    if (known.call.index !== index) known.call = { ...known.call, index };
    return known.call;
  }
  const call = readCall(exchange, index, endpointsOf(apps));
  parsed.set(exchange, { asRead: { ...exchange }, apps, call });
  return call;
}

function* readCallsInSteps({ exchanges }: Recording, apps: App[]): Steps<Call[]> {
  const calls: Call[] = [];
  for (const exchange of exchanges) yield void calls.push(readCallOnce(exchange, calls.length, apps));
  return resolveReferences(withContinuedReplies(withPolledReplies(calls)));
}

export const readCalls = (recording: Recording, apps: App[]): Call[] => runToEnd(readCallsInSteps(recording, apps));

function* runOf<Own extends Run>(
  read: Pick<Run, 'recording' | 'calls' | 'checks'> & { app: App<Own> },
  readThreads: ThreadReader,
): Steps<Own> {
  const { recording, calls, app, checks } = read;
  const cast = yield* readRolesAndThreads(recording, calls, app, readThreads);
  const run: Run = { ...read, ...cast, roles: namedRoles(cast, checks.roles) };
  return app.derive?.(run) ?? (run as Own);
}

export const readRunAs = <Own extends Run>(
  app: App<Own>,
  recording: Recording,
  calls = readCalls(recording, [app]),
  checks: Checks = {},
): Own => runToEnd(runOf({ recording, app, checks, calls }, newThreadReader()));

/** An id that no app has, as from a later release, gives the general one. */
export const appById = (apps: App[], id: string): App => apps.find((app) => app.id === id) ?? GENERAL_APP;

/** Reads a recording as the run of the app that it names, or else of the first that recognises it. */
export function* readRunAmong(
  apps: App[],
  recording: Recording,
  checks: Checks = {},
  readThreads = newThreadReader(),
): Steps<Run> {
  const calls = yield* readCallsInSteps(recording, apps);
  const app = recording.appId ? appById(apps, recording.appId) : apps.find((one) => one.recognises?.(recording, calls));
  return yield* runOf({ recording, app: app ?? GENERAL_APP, checks, calls }, readThreads);
}
