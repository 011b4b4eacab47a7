import { unique } from '../util/json.ts';
import { type Tally, wilson } from '../util/statistics.ts';
import type { Rerun, RerunTrial } from './bench.ts';
import { type Comparison, compareTallies, type Interval, pairsOf } from './comparison.ts';
import { meetsExpectation, parseExpectation } from './expectation.ts';

/** The `metric` of a comparison on the expectation. The others have their rule's id. */
export const MATCHED = 'matched';

export interface CheckedTrial extends RerunTrial {
  /** Null where the call failed or nothing is expected. */
  matched: boolean | null;
}

export interface VariantResult {
  name: string;
  replies: number;
  /** Calls that got no reply. They are in no tally. */
  failed: number;
  /** 0 of 0 where nothing is expected. */
  matched: Tally;
  /**
   * By rule, among the replies on which it could be checked. Every variant has the same rules: those that the recorded
   * reply or any new one breaks.
   */
  findings: Record<string, Tally>;
  /** 95% Wilson intervals, by metric. */
  intervals: Record<string, Interval>;
}

export interface RerunResults {
  variants: VariantResult[];
  comparisons: Comparison[];
}

export function checkedTrials({ rerun: { expect }, trials }: Rerun): CheckedTrial[] {
  const pattern = expect === undefined ? null : parseExpectation(expect);
  return trials
    .map((trial) => ({ ...trial, matched: pattern && trial.text !== null ? meetsExpectation(pattern, trial) : null }))
    .sort((a, b) => a.repeat - b.repeat || a.prompt - b.prompt);
}

const talliesOf = ({ matched, findings }: Pick<VariantResult, 'matched' | 'findings'>): Record<string, Tally> => ({
  [MATCHED]: matched,
  ...findings,
});

function variantResult(name: string, trials: CheckedTrial[], rules: string[]): VariantResult {
  const replies = trials.filter(({ text }) => text !== null);
  const expected = replies.filter(({ matched }) => matched !== null);
  const matched = { k: expected.filter((trial) => trial.matched).length, n: expected.length };
  const findings = Object.fromEntries(
    rules.map((rule) => {
      const checked = replies.filter((trial) => trial.findings && !trial.unchecked?.includes(rule));
      return [rule, { k: checked.filter((trial) => trial.findings?.includes(rule)).length, n: checked.length }];
    }),
  );
  const intervals = Object.entries(talliesOf({ matched, findings })).map(([metric, tally]) => [metric, wilson(tally)]);
  return {
    name,
    replies: replies.length,
    failed: trials.length - replies.length,
    matched,
    findings,
    intervals: Object.fromEntries(intervals),
  };
}

export function rerunResultsOf(bench: Rerun): RerunResults {
  const { focus, recordedFindings } = bench.rerun;
  const trials = checkedTrials(bench);
  const broken = unique([...recordedFindings, ...trials.flatMap(({ findings = [] }) => findings)]).sort();
  const rules = unique([...broken.filter((rule) => rule === focus), ...broken]);
  const variants = bench.prompts.map(({ name }, position) =>
    variantResult(
      name,
      trials.filter(({ prompt }) => prompt === position),
      rules,
    ),
  );
  const comparisons = pairsOf(variants).flatMap(([a, b]) =>
    Object.entries(talliesOf(a)).flatMap(([metric, tally]) =>
      compareTallies(
        { a: a.name, b: b.name, metric, moreIsBetter: metric === MATCHED },
        [tally, talliesOf(b)[metric] ?? tally],
        bench.repeats,
      ),
    ),
  );
  return { variants, comparisons };
}
