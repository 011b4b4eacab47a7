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

export const endpointsOf = (apps: App[]): EndpointPattern[] => apps.flatMap(({ endpoints = [] }) => endpoints);

const parsed = new WeakMap<Exchange, { asRead: Exchange; apps: App[]; call: Call }>();

const isUnchanged = (now: Exchange, asRead: Exchange) =>
  (Object.keys(now) as (keyof Exchange)[]).every((key) => now[key] === asRead[key]);

/** A live run is read again at every change, and then only its new calls are parsed. */
function readCallOnce(exchange: Exchange, index: number, apps: App[]): Call {
  const known = parsed.get(exchange);
  if (known?.apps === apps && isUnchanged(exchange, known.asRead)) return { ...known.call, index };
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

export function readRunAs<Own extends Run>(
  app: App<Own>,
  recording: Recording,
  calls = readCalls(recording, [app]),
  checks: Checks = {},
): Own {
  const cast = readRolesAndThreads(recording, calls, app);
  const run: Run = { recording, app, checks, calls, ...cast, roles: namedRoles(cast, checks.roles) };
  return app.derive?.(run) ?? (run as Own);
}

/** An id that no app has, as from a later release, gives the general one. */
export const appById = (apps: App[], id: string): App => apps.find((app) => app.id === id) ?? GENERAL_APP;

/** Reads a recording as the run of the app that it names, or else of the first that recognises it. */
export function* readRunAmong(apps: App[], recording: Recording, checks?: Checks): Steps<Run> {
  const calls = yield* readCallsInSteps(recording, apps);
  const app = recording.appId ? appById(apps, recording.appId) : apps.find((one) => one.recognises?.(recording, calls));
  return readRunAs(app ?? GENERAL_APP, recording, calls, checks);
}
