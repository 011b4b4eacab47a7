import type { Rule } from '../../../analysis/rules/rule.ts';
import type { Message } from '../../../model/provider.ts';
import type { Run } from '../../../model/run.ts';
import { sum } from '../../../util/json.ts';
import { APP_ID } from '../constants.ts';
import { readScript, type Script, writesScript } from './executor/script.ts';
import { type ExecutorStep, readSteps } from './executor/steps.ts';
import { callsOfOrder, type PictureOrder, type Pictures, readPictures } from './pictures/orders.ts';
import { crewRoleOf } from './roles.ts';
import { type Review, readReview, readWritings, type Writing } from './writing/drafts.ts';

export interface AppRun extends Run {
  reviews: Review[];
  writings: Writing[];
  steps: ExecutorStep[];
  pictures: Pictures;
  /** What the user last saw where that was recorded, else what the executor left. */
  script: Script;
}

export type AppRule = Rule<AppRun>;

export const isAppRun = (run: Run): run is AppRun => run.app.id === APP_ID;

/** The app waits this long before each poll. */
const POLL_INTERVAL_MS = 5000;

/** The time from the order to the picture, including the app's waits between polls. */
export function timeOfOrder(order: PictureOrder): number {
  const calls = callsOfOrder(order).map(({ exchange }) => exchange);
  const [first] = calls;
  const last = calls.findLast(({ action }) => action === first?.action);
  if (first?.at != null && last?.at != null) return last.at + last.ms - first.at;
  return sum(calls.map(({ ms }) => ms)) + order.polls.length * POLL_INTERVAL_MS;
}

export const ordersOf = ({ batches, regenerations }: Pictures): PictureOrder[] =>
  [...batches.map(({ order }) => order), ...regenerations].filter((order) => order !== null);

/**
 * If the executor never wrote anything, the chat that it was shown is the draft's earlier one, and not this run's
 * result.
 */
function scriptLeftBy(steps: ExecutorStep[]): Script | undefined {
  const writes = ({ toolCalls }: Pick<Message, 'toolCalls'>) => toolCalls.some(({ name }) => writesScript(name));
  const hasWritten = steps.some(({ tools, newMessages }) => writes({ toolCalls: tools }) || newMessages.some(writes));
  return hasWritten ? steps.at(-1)?.after : undefined;
}

export function deriveAppRun(run: Run): AppRun {
  const { recording, calls } = run;
  const reviews = calls.filter((call) => crewRoleOf(call) === 'critic').map(readReview);
  const steps = readSteps(calls.filter((call) => crewRoleOf(call) === 'executor'));
  const pictures = readPictures(recording, calls);
  return {
    ...run,
    roles: run.roles.map((role) =>
      role.id === 'image' ? { ...role, ms: sum(ordersOf(pictures).map(timeOfOrder)) } : role,
    ),
    reviews,
    writings: readWritings(calls, reviews),
    steps,
    pictures,
    script: readScript(recording.pageState ?? scriptLeftBy(steps)),
  };
}

/** For a hook or a view, which is handed only this app's runs. */
export function asAppRun(run: Run): AppRun {
  if (!isAppRun(run)) throw new Error(`A run of ${run.app.id} was taken for one of ${APP_ID}.`);
  return run;
}
