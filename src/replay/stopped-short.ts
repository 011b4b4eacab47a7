// A page gives no sign that its pipeline has ended, so a fork in one is judged by how far it came.
import { pairRoles } from '../analysis/compare/roles.ts';
import { answerOf } from '../analysis/frameworks/index.ts';
import { type Run, roleOfCall, unfinishedOf, withActions } from '../model/run.ts';
import { hasOutcome } from './recorded-reply.ts';

const openWorkOf = (run: Run) => run.calls.filter((call) => !hasOutcome(call)).length + unfinishedOf(run).length;

/** The kinds of action in which an app called a model. */
function actionKindsOf(run: Run): string[] {
  const { actions, exchanges } = withActions(run);
  return exchanges.flatMap(({ action }) => actions[action ?? -1]?.kind ?? []);
}

function lacksAction(parent: Run, fork: Run): boolean {
  const taken = new Set(actionKindsOf(fork));
  return actionKindsOf(parent).some((kind) => !taken.has(kind));
}

/** A fork that called a role of its own took another way, and may well end elsewhere. */
function lacksLastRole(parent: Run, fork: Run): boolean {
  const lastRole = parent.calls.map((call) => roleOfCall(parent, call)).findLast(Boolean);
  const pairs = pairRoles({ a: parent, b: fork });
  return pairs.every(({ a }) => a) && pairs.some(({ a, b }) => a === lastRole && !b);
}

const awaitsTool = ({ calls }: Run) => calls.at(-1)?.reply.toolCalls.some((tool) => answerOf(tool) === null) ?? false;

/** Whether a fork did not come as far as its parent. The user may have left it, so its result cannot be compared. */
export function stoppedShort(parent: Run, fork: Run): boolean {
  if (openWorkOf(fork) > openWorkOf(parent)) return true;
  if (parent.app.actionNames) return lacksAction(parent, fork);
  return lacksLastRole(parent, fork) || (awaitsTool(fork) && !awaitsTool(parent));
}
