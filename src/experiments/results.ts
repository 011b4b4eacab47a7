import { breaksRule, readPassRule, readVerdict, type Verdict } from '../analysis/verdict.ts';
import { unique } from '../core/json.ts';
import { fisher, median, SIGNIFICANCE, type Tally, trialsToSettle, wilson } from '../core/statistics.ts';
import { say, type Text } from '../core/text.ts';
import type { Bench, Case, Trial } from './bench.ts';

/** A trial, with its verdict as the app would read it. */
export interface Judged extends Trial {
  verdict: Verdict | null;
  expect: Case['expect'];
  breaksPassRule: boolean;
  breaksCap: boolean;
}

export function judgedTrials({ prompts, cases, trials }: Bench): Judged[] {
  const rules = prompts.map(({ text }) => readPassRule(text));
  const judged = trials.map((trial) => {
    const verdict = readVerdict(trial.text ?? '');
    const { expect, max = {} } = cases[trial.case] ?? {};
    const breaksCap = Object.entries(max).some(
      ([name, cap]) => ((name === 'total' ? verdict?.total : verdict?.scores[name]) ?? cap) > cap,
    );
    return {
      ...trial,
      verdict,
      expect,
      breaksCap,
      breaksPassRule: verdict !== null && breaksRule(verdict, rules[trial.prompt] ?? null),
    };
  });
  return judged.sort((a, b) => a.case - b.case || a.repeat - b.repeat);
}

/** The replies behind each number. */
export const GROUPS = {
  caught: ({ verdict, expect }) => verdict !== null && expect === 'fail',
  falseRejections: ({ verdict, expect }) => verdict !== null && expect === 'pass',
  readable: ({ verdict }) => verdict !== null,
  unparsed: ({ verdict, text }) => verdict === null && text !== null,
  failed: ({ text }) => text === null,
  ruleBroken: ({ breaksPassRule, breaksCap }) => breaksPassRule || breaksCap,
  passRuleBroken: ({ breaksPassRule }) => breaksPassRule,
  capBroken: ({ breaksCap }) => breaksCap,
} satisfies Record<string, (trial: Judged) => boolean>;
export type Group = keyof typeof GROUPS;

export const METRICS = ['caught', 'falseRejections'] as const;
export type Metric = (typeof METRICS)[number];
export const METRIC_NAMES: Record<Metric, Text> = {
  caught: say('Bad scripts caught', '抓到的壞劇本'),
  falseRejections: say('Good scripts rejected', '被誤退的好劇本'),
};

export interface Interval {
  low: number;
  high: number;
}

export interface CaseResult {
  name: string;
  expect: Case['expect'] | null;
  passed: Tally;
  interval: Interval;
  scores: { name: string; min: number; median: number; max: number }[];
}

export interface PromptResult extends Record<Metric, Tally>, Record<Exclude<Group, Metric | 'readable'>, number> {
  name: string;
  /** 95% Wilson intervals. */
  intervals: Record<Metric, Interval>;
  cases: CaseResult[];
}

export interface PromptComparison {
  a: string;
  b: string;
  metric: Metric;
  p: number;
  conclusive: boolean;
  /** About how many repeats would settle a difference of this size. Null where it is settled, or none was seen. */
  repeatsToSettle: number | null;
}

export interface Results {
  prompts: PromptResult[];
  comparisons: PromptComparison[];
}

const tally = (trials: Judged[], pass: boolean): Tally => ({
  k: trials.filter(({ verdict }) => verdict?.pass === pass).length,
  n: trials.length,
});

function caseResult({ name, expect }: Case, readable: Judged[]): CaseResult {
  const all = readable.flatMap(({ verdict }) =>
    verdict ? [...Object.entries(verdict.scores), ['total', verdict.total] as const] : [],
  );
  const scores = unique(all.map(([score]) => score)).map((score) => {
    const values = all.filter(([other]) => other === score).map(([, value]) => value);
    return { name: score, min: Math.min(...values), median: median(values), max: Math.max(...values) };
  });
  const passed = tally(readable, true);
  return { name, expect: expect ?? null, passed, interval: wilson(passed), scores };
}

function promptResult(name: string, cases: Case[], trials: Judged[]): PromptResult {
  const size = (group: Group) => trials.filter(GROUPS[group]).length;
  const [caught, falseRejections] = [
    tally(trials.filter(GROUPS.caught), false),
    tally(trials.filter(GROUPS.falseRejections), false),
  ];
  return {
    name,
    caught,
    falseRejections,
    intervals: { caught: wilson(caught), falseRejections: wilson(falseRejections) },
    unparsed: size('unparsed'),
    failed: size('failed'),
    ruleBroken: size('ruleBroken'),
    passRuleBroken: size('passRuleBroken'),
    capBroken: size('capBroken'),
    cases: cases.map((one, position) =>
      caseResult(
        one,
        trials.filter((trial) => trial.case === position && trial.verdict),
      ),
    ),
  };
}

function compare({ cases, repeats }: Bench, a: PromptResult, b: PromptResult, metric: Metric): PromptComparison[] {
  if (a[metric].n === 0 || b[metric].n === 0) return [];
  const p = fisher(a[metric], b[metric]);
  const conclusive = p < SIGNIFICANCE;
  const trials = conclusive ? null : trialsToSettle(a[metric], b[metric]);
  const perRepeat = cases.filter(({ expect }) => expect === (metric === 'caught' ? 'fail' : 'pass')).length;
  return [
    {
      a: a.name,
      b: b.name,
      metric,
      p,
      conclusive,
      repeatsToSettle: trials && Math.max(repeats, Math.ceil(trials / perRepeat)),
    },
  ];
}

export function resultsOf(bench: Bench): Results {
  const trials = judgedTrials(bench);
  const prompts = bench.prompts.map(({ name }, position) =>
    promptResult(
      name,
      bench.cases,
      trials.filter(({ prompt }) => prompt === position),
    ),
  );
  const comparisons = prompts.flatMap((a, position) =>
    prompts.slice(position + 1).flatMap((b) => METRICS.flatMap((metric) => compare(bench, a, b, metric))),
  );
  return { prompts, comparisons };
}

export function conclusionOf({ p, conclusive, repeatsToSettle }: PromptComparison): Text {
  const stated = p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`;
  if (conclusive) return say(`${stated}, conclusive`, `${stated}，差異顯著`);
  if (repeatsToSettle === null)
    return say(`${stated}, inconclusive: no difference was seen`, `${stated}，尚無定論：沒有看到差異`);
  return say(
    `${stated}, inconclusive: about ${repeatsToSettle} repeats would settle it`,
    `${stated}，尚無定論：大約重複 ${repeatsToSettle} 次才能確定`,
  );
}

/** The bench's file. Its figures are for other programs: reading the file works them out again. */
export const writeBench = (bench: Bench): string => JSON.stringify({ ...bench, results: resultsOf(bench) }, null, 1);
