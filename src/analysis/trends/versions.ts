import type { Tally } from '../../util/statistics.ts';
import { say, type Text } from '../../util/text.ts';
import { changesOf, isSameSetup, type SetupDifference } from './changes.ts';
import type { Entry, Result, RoleHistory, TrendRun } from './members.ts';
import type { Pipeline } from './pipelines.ts';
import type { Setup } from './run-sample.ts';

export interface Version {
  /** From 1, in the order first seen. */
  number: number;
  runs: TrendRun[];
  setups: Map<RoleHistory, Setup>;
  /** What changed since the previous version. */
  changes: SetupDifference[];
}

export const ORDERS = {
  recorded: say('Runs are in the order of their recorded times.', '跑程依錄製時間排序。'),
  provider: say(
    'Runs are in the order of time. Where a recording has none, the date on its provider’s first reply is used.',
    '跑程依時間排序。錄製檔沒有時間時，採用供應商第一則回覆上的日期。',
  ),
  given: say(
    'Some runs have no time, so runs are in the order in which they were given.',
    '有些跑程沒有時間，所以依提供的順序排列。',
  ),
};
export type Order = keyof typeof ORDERS;

export function inOrderSeen<One extends Entry>(entries: One[]): { order: Order; entries: One[] } {
  if (entries.some(({ sample }) => sample.at === null)) return { order: 'given', entries };
  return {
    order: entries.some(({ sample }) => sample.isDatedByProvider) ? 'provider' : 'recorded',
    entries: entries.toSorted((a, b) => (a.sample.at ?? 0) - (b.sample.at ?? 0)),
  };
}

/** Groups runs into versions by all their roles, or by one role. Runs that never called that role are left out. */
export function versionsOf({ runs }: Pipeline, by?: RoleHistory): Version[] {
  const versions: Version[] = [];
  // A run that never called the role in which two versions differ fits both, so it joins the one used most recently.
  let lastUsedFirst: Version[] = [];
  for (const run of runs) {
    const setups = [...run.setups].filter(([track]) => !by || track === by);
    if (setups.length === 0) continue;
    const known = lastUsedFirst.find((version) =>
      setups.every(([track, setup]) => isSameSetup(version.setups.get(track) ?? setup, setup)),
    );
    const version: Version = known ?? { number: versions.length + 1, runs: [], setups: new Map(), changes: [] };
    if (!known) versions.push(version);
    version.runs.push(run);
    for (const [track, setup] of setups) if (!version.setups.has(track)) version.setups.set(track, setup);
    lastUsedFirst = [version, ...lastUsedFirst.filter((other) => other !== version)];
  }
  const latest = new Map<RoleHistory, Setup>();
  for (const version of versions) {
    for (const [track, setup] of version.setups) {
      version.changes.push(...changesOf(track, latest.get(track) ?? setup, setup));
      latest.set(track, setup);
    }
  }
  return versions;
}

export const resultOf = ({ results }: TrendRun, rule: string): Result => results.get(rule) ?? null;

/** A run counts once, however often the rule fired in it, and not at all where the check could not be made. */
export const tallyOf = (runs: TrendRun[], rule: string): Tally => ({
  k: runs.filter((run) => resultOf(run, rule)).length,
  n: runs.filter((run) => resultOf(run, rule) !== null).length,
});

/** Each rule that fired in some version, with its title. */
export const rulesOf = (versions: Version[]): Map<string, Text> =>
  new Map(
    versions.flatMap(({ runs }) => runs.flatMap(({ sample }) => sample.faults.map(({ rule, title }) => [rule, title]))),
  );
