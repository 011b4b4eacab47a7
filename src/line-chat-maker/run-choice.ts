import type { ActionKind } from '../core/recording/types.ts';

/** A run that a tab may still add to. */
export interface OpenRun {
  topic: string;
  kinds: ActionKind[];
  lastAt: number;
}

export interface NewAction {
  kind: ActionKind;
  at: number;
  topic: string;
  hasScreenplay: boolean;
}

/** Calls that belong to no action of the app stay in one run until this much silence. */
const QUIET_MS = 10 * 60_000;

/**
 * The run that an action continues, out of its draft's runs (newest first), or undefined where it starts a new one.
 * The app has no end signal, so a run is its draft together with its topic.
 */
export function runContinuedBy<Run extends OpenRun>(action: NewAction, runs: Run[]): Run | undefined {
  const [latest] = runs;
  if (!latest) return undefined;
  if (action.kind === 'calls') return action.at - latest.lastAt < QUIET_MS ? latest : undefined;
  // The app remembers only the last grid that it planned, whichever topic came after it.
  if (action.kind === 'recover' || action.kind === 'upload')
    return runs.find(({ kinds }) => kinds.includes('pictures')) ?? latest;
  if (action.kind !== 'write' && action.kind !== 'build')
    return runs.find(({ kinds }) => kinds.some((kind) => kind !== 'write')) ?? latest;
  // A reload empties the topic box.
  if (!action.topic || action.topic === latest.topic) return latest;
  const buildsItsScreenplay = action.kind === 'build' && action.hasScreenplay && latest.kinds.at(-1) === 'write';
  return buildsItsScreenplay ? latest : undefined;
}
