// When two runs were made: which is the older, and what their clocks showed.

import type { Call } from '../../model/call.ts';
import { startedAt } from '../../model/recording-id.ts';
import { type Run, timeOfRun } from '../../model/run.ts';
import { memoize } from '../../util/memoize.ts';
import { type Clocks, spansOf, type TimeSpan } from '../volatile/clock.ts';
import { mapPair, type Pair } from './pair.ts';

/** Whether `a` is known to be the newer run. A replay is newer than its parent, whatever the machines' clocks said. */
export function isNewerFirst(runs: Pair<Run>): boolean {
  const { a, b } = mapPair(runs, ({ recording }) => recording);
  if (a.parent?.id === b.id || b.parent?.id === a.id) return a.parent?.id === b.id;
  const [first, second] = [startedAt(a), startedAt(b)];
  return first !== null && second !== null && first > second;
}

export const olderFirst = (runs: Pair<Run>): Pair<Run> => (isNewerFirst(runs) ? { a: runs.b, b: runs.a } : runs);

/** A file without the times of its calls may still tell when it began. */
const spansOfRun = memoize((run: Run): (TimeSpan | null)[] => {
  const start = startedAt(run.recording);
  const whole: TimeSpan | null = start === null ? null : [start, start + timeOfRun(run)];
  return spansOf(run.recording.exchanges).map((span) => span ?? whole);
});

/** The two runs' clocks at the given calls, or else at the ends of the runs. */
export function clocksAt(runs: Pair<Run>, calls?: Pair<Call>): Clocks | undefined {
  const { a, b } = mapPair(runs, (run, side) => spansOfRun(run).at(calls?.[side].index ?? -1) ?? null);
  return b ? { before: a, after: b } : undefined;
}
