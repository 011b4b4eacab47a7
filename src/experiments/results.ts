import { verdictOf } from '../analysis/checks/judges.ts';
import { applyPassTest, type PassTest, parsePassTest } from '../analysis/pass-test.ts';
import { breaksRule, passNote, readPassRule, readVerdict, type Verdict } from '../analysis/verdict.ts';
import { asObject, unique } from '../core/json.ts';
import { median, type Tally, wilson } from '../core/statistics.ts';
import { say, type Text } from '../core/text.ts';
import { type Bench, type Case, isRerun, type Trial } from './bench.ts';
import { scoreNamed } from './caps.ts';
import { type Comparison, compareTallies, type Interval, pairsOf } from './comparison.ts';
import { writingsOf } from './expectation.ts';
import { rerunResultsOf } from './rerun-results.ts';

export { conclusionOf, type Interval } from './comparison.ts';

/** Its total is null where the judge gives no score. */
export type TrialVerdict = Omit<Verdict, 'total'> & { total: number | null };

/** A trial, with its verdict as the app would read it. */
export interface Judged extends Trial {
  verdict: TrialVerdict | null;
  /** Where the app reads the verdict otherwise than a person would. */
  note: Text | null;
  expect: Case['expect'];
  breaksPassRule: boolean;
  breaksCap: boolean;
  /** The caps of its case that name none of the verdict's scores. */
  unmatchedCaps: string[];
}

const wholeText = ({ begun = '', text }: Trial) => (text === null ? '' : begun + text);

function verdictByTest(test: PassTest, trial: Trial): TrialVerdict | null {
  const reading = [wholeText(trial), ...writingsOf(trial)].map((written) => applyPassTest(test, written)).find(Boolean);
  return reading ? { ...verdictOf(reading), written: asObject(reading.written) } : null;
}

export function judgedTrials({ prompts, cases, trials, passWhen }: Bench): Judged[] {
  const rules = prompts.map(({ text }) => readPassRule(text));
  const test = passWhen ? parsePassTest(passWhen) : null;
  const judged = trials.map((trial) => {
    const plain = test ? null : readVerdict(wholeText(trial));
    const verdict = test ? verdictByTest(test, trial) : plain;
    const { expect, max = {} } = cases[trial.case] ?? {};
    const caps = Object.entries(verdict ? max : {}).map(([name, cap]) => ({
      name,
      cap,
      score: verdict && scoreNamed(name, verdict, prompts[trial.prompt]?.text ?? ''),
    }));
    return {
      ...trial,
      verdict,
      note: plain && passNote(plain),
      expect,
      breaksCap: caps.some(({ score, cap }) => score !== null && score > cap),
      unmatchedCaps: caps.filter(({ score }) => score === null).map(({ name }) => name),
      breaksPassRule: plain !== null && breaksRule(plain, rules[trial.prompt] ?? null),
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
  /** Caps that could not be checked, since no verdict has a score of that name. */
  unmatchedCaps: string[];
  cases: CaseResult[];
}

export type PromptComparison = Comparison<Metric>;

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
    Object.entries({ ...verdict?.scores, ...(typeof verdict?.total === 'number' && { total: verdict.total }) }),
  );
  const scores = unique(all.map(([score]) => score)).map((score) => {
    const values = all.filter(([other]) => other === score).map(([, value]) => value);
    return { name: score, min: Math.min(...values), median: median(values), max: Math.max(...values) };
  });
  const passed = tally(readable, true);
  return { name, expect: expect ?? null, passed, interval: wilson(passed), scores };
}

function unmatchedCapsIn(cases: Case[], readable: Judged[]): string[] {
  const isMatched = (name: string) =>
    readable.some((trial) => name in (cases[trial.case]?.max ?? {}) && !trial.unmatchedCaps.includes(name));
  return unique(readable.flatMap(({ unmatchedCaps }) => unmatchedCaps)).filter((name) => !isMatched(name));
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
    unmatchedCaps: unmatchedCapsIn(cases, trials.filter(GROUPS.readable)),
    cases: cases.map((one, position) =>
      caseResult(
        one,
        trials.filter((trial) => trial.case === position && trial.verdict),
      ),
    ),
  };
}

function compare({ cases, repeats }: Bench, a: PromptResult, b: PromptResult, metric: Metric): PromptComparison[] {
  const perRepeat = cases.filter(({ expect }) => expect === (metric === 'caught' ? 'fail' : 'pass')).length;
  return compareTallies({ a: a.name, b: b.name, metric }, [a[metric], b[metric]], repeats, perRepeat);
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
  const comparisons = pairsOf(prompts).flatMap(([a, b]) => METRICS.flatMap((metric) => compare(bench, a, b, metric)));
  return { prompts, comparisons };
}

/** The bench's file. Its figures are for other programs: reading the file works them out again. */
export const writeBench = (bench: Bench): string =>
  JSON.stringify({ ...bench, results: isRerun(bench) ? rerunResultsOf(bench) : resultsOf(bench) }, null, 1);
