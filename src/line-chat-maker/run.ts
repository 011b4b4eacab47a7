import { type Call, modelOf, readCall, tokensOf } from '../core/calls.ts';
import { sum, unique } from '../core/json.ts';
import type { Tokens } from '../core/providers/types.ts';
import type { Recording } from '../core/recording/types.ts';
import { excerpt, say, type Text } from '../core/text.ts';
import { readSteps, type Step } from './executor.ts';
import { callsOfOrder, type Order, type Pictures, readPictures } from './pictures.ts';
import { CREW, crewRoleOf, isAppRun, isCrewRole, promptRoleOf, ROLE_NAMES } from './roles.ts';
import { readScript, type Script } from './script.ts';
import { type Review, readReview, readWritings, type Writing } from './writing.ts';

export interface Role {
  /** One of the five, or `prompt-` and a hash of the system prompt. */
  id: string;
  name: Text;
  calls: Call[];
  models: string[];
  ms: number;
  tokens: Tokens;
}

/** All that can be derived from a recording. None of it is stored, so old recordings gain from new code. */
export interface Run {
  recording: Recording;
  /** False for another site's calls, where the fields after `roles` are empty. */
  fromApp: boolean;
  calls: Call[];
  roles: Role[];
  reviews: Review[];
  writings: Writing[];
  steps: Step[];
  pictures: Pictures;
  /** What the user last saw where that was recorded, else what the executor left. */
  script: Script;
}

/** The app waits this long before each poll. */
const POLL_INTERVAL_MS = 5000;

/** From order to picture. A job's time passes between its calls. */
export function timeOfOrder(order: Order): number {
  const calls = callsOfOrder(order).map(({ exchange }) => exchange);
  const [first] = calls;
  const last = calls.findLast(({ action }) => action === first?.action);
  if (first?.at != null && last?.at != null) return last.at + last.ms - first.at;
  return sum(calls.map(({ ms }) => ms)) + order.polls.length * POLL_INTERVAL_MS;
}

export const ordersOf = ({ batches, regenerations }: Pictures): Order[] =>
  [...batches.map(({ order }) => order), ...regenerations].filter((order) => order !== null);

function nameRole(id: string, [first]: Call[], { roleNames }: Recording): Text {
  if (isCrewRole(id)) return ROLE_NAMES[id];
  const name = roleNames[id] || excerpt(first?.request.system ?? '', 32);
  return name ? say(name, name) : say('No system prompt', '沒有系統提示');
}

function groupByRole(recording: Recording, calls: Call[], fromApp: boolean, pictures: Pictures): Role[] {
  const groups = new Map<string, Call[]>(fromApp ? CREW.map((role) => [role, []]) : []);
  for (const call of calls) {
    if (call.endpoint === 'allowance') continue;
    const id = (fromApp && crewRoleOf(call)) || promptRoleOf(call);
    if (!groups.get(id)?.push(call)) groups.set(id, [call]);
  }
  return [...groups].map(([id, own]) => ({
    id,
    name: nameRole(id, own, recording),
    calls: own,
    models: unique(own.map(modelOf)).filter(Boolean),
    ms: sum(id === 'image' ? ordersOf(pictures).map(timeOfOrder) : own.map(({ exchange }) => exchange.ms)),
    tokens: tokensOf(own),
  }));
}

export function readRun(recording: Recording): Run {
  const calls = recording.exchanges.map(readCall);
  const fromApp = isAppRun(recording, calls);
  const appCalls = fromApp ? calls : [];
  const reviews = appCalls.filter((call) => crewRoleOf(call) === 'critic').map(readReview);
  const steps = readSteps(appCalls.filter((call) => crewRoleOf(call) === 'executor'));
  const pictures = readPictures(recording, appCalls);
  return {
    recording,
    fromApp,
    calls,
    roles: groupByRole(recording, calls, fromApp, pictures),
    reviews,
    writings: readWritings(appCalls, reviews),
    steps,
    pictures,
    script: readScript(recording.script ?? steps.at(-1)?.after),
  };
}

export const roleOfCall = (run: Run, call: Call): Role | undefined =>
  run.roles.find(({ calls }) => calls.includes(call));

export const callsOfRole = (run: Run, id: string): Call[] => run.roles.find((role) => role.id === id)?.calls ?? [];

export const timeOfRun = (run: Run): number => sum(run.roles.map(({ ms }) => ms));

export const criticPromptOf = (run: Run): string | undefined => run.reviews.at(-1)?.call.request.system;
