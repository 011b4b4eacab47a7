// Finds where a fault's rate changed between versions, and tests whether the change is significant.
import { unique } from '../../util/json.ts';
import { fisher, SIGNIFICANCE, type Tally, trialsToSettle } from '../../util/statistics.ts';
import type { Text } from '../../util/text.ts';
import type { TrendRun } from './members.ts';
import { resultOf, rulesOf, tallyOf, type Version } from './versions.ts';

/** The runs of the versions numbered `first` to `last`. */
export interface VersionRange extends Tally {
  first: number;
  last: number;
}

export interface Shift {
  rule: string;
  title: Text;
  outcome: 'went-away' | 'came' | 'rarer' | 'commoner' | 'too-few' | 'steady';
  /** The first version after the change. */
  at: Version;
  before: VersionRange;
  after: VersionRange;
  p: number;
  /** The significance threshold for `p`. It is lowered when there are more changes to choose from. */
  threshold: number;
  /** Runs of these versions that say nothing of this rule. */
  leftOut: number;
  /** Whether the two sides asked different models, which could explain it as well. */
  modelsDiffer: boolean;
  /** Runs on each side that would settle a difference of the size seen. */
  runsNeeded: number | null;
}

type Test = Pick<Shift, 'at' | 'before' | 'after' | 'p'>;

/** Leaves out copies and replays, which are not independent trials, and runs on which the check could not be made. */
function trialsOf(versions: Version[], rule: string): Set<TrendRun> {
  const runs = versions.flatMap((version) => version.runs);
  const trials = runs.filter((run) => !run.sample.isReplay && resultOf(run, rule) !== null);
  return new Set(new Map(trials.map((run) => [run.sample.content, run])).values());
}

function outcomeOf({ before, after, p }: Test, threshold: number): Shift['outcome'] {
  const gap = after.k / after.n - before.k / before.n;
  if (!(p < threshold)) return gap === 0 && Math.min(before.n, after.n) >= 4 ? 'steady' : 'too-few';
  if (gap < 0) return after.k === 0 ? 'went-away' : 'rarer';
  return before.k === 0 ? 'came' : 'commoner';
}

function modelsDiffer(before: TrendRun[], after: TrendRun[]): boolean {
  return unique(before.flatMap(({ setups }) => [...setups.keys()])).some((track) => {
    const models = (runs: TrendRun[]) => unique(runs.flatMap(({ setups }) => setups.get(track)?.models ?? [])).sort();
    const [a, b] = [models(before).join(), models(after).join()];
    return a !== '' && b !== '' && a !== b;
  });
}

function shiftsOfRule(versions: Version[], rule: string, title: Text): Shift[] {
  const trials = trialsOf(versions, rule);
  const threshold = SIGNIFICANCE / (versions.length - 1);
  const runsOf = (first: number, last: number) => versions.slice(first - 1, last).flatMap(({ runs }) => runs);
  const trialsIn = (first: number, last: number) => runsOf(first, last).filter((run) => trials.has(run));
  const side = (first: number, last: number): VersionRange => ({
    first,
    last,
    ...tallyOf(trialsIn(first, last), rule),
  });
  function test(at: Version, first: number, last: number): Test {
    const [before, after] = [side(first, at.number - 1), side(at.number, last)];
    return { at, before, after, p: fisher(before, after) };
  }
  /**
   * Finds the change in this range that separates the runs best, comparing either all versions or only its two
   * neighbours.
   */
  const bestIn = (first: number, last: number): Test | undefined =>
    versions
      .slice(first, last)
      .flatMap((at) => [test(at, first, last), test(at, at.number - 1, at.number)])
      .sort((a, b) => a.p - b.p)[0];
  function clearIn(first: number, last: number): Test[] {
    const best = bestIn(first, last);
    if (!best || best.p >= threshold) return [];
    return [...clearIn(first, best.at.number - 1), best, ...clearIn(best.at.number, last)];
  }
  const clear = clearIn(1, versions.length);
  // Neither side may extend past another significant change, or a fault that came and then went away would cancel out.
  const tests = clear.map((found, position) => {
    const [first, next] = [clear[position - 1]?.at.number ?? 1, clear[position + 1]?.at.number ?? versions.length + 1];
    const between = test(found.at, first, next - 1);
    return between.p < threshold ? between : found;
  });
  return (tests.length > 0 ? tests : [bestIn(1, versions.length) ?? []].flat()).map((found) => {
    const { before, after } = found;
    return {
      ...found,
      rule,
      title,
      threshold,
      outcome: outcomeOf(found, threshold),
      leftOut: runsOf(before.first, after.last).length - before.n - after.n,
      modelsDiffer: modelsDiffer(trialsIn(before.first, before.last), trialsIn(after.first, after.last)),
      runsNeeded: trialsToSettle(before, after),
    };
  });
}

export const isClear = ({ outcome }: Shift): boolean => outcome !== 'too-few' && outcome !== 'steady';

/** The shifts, with the significant ones first. A single version has none. */
export const shiftsOf = (versions: Version[]): Shift[] =>
  [...rulesOf(versions)]
    .flatMap(([rule, title]) => shiftsOfRule(versions, rule, title))
    .sort((a, b) => Number(isClear(b)) - Number(isClear(a)) || (isClear(a) ? a.at.number - b.at.number : a.p - b.p));
