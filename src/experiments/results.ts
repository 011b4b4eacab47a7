import { verdictOf } from '../analysis/checks/judges.ts';
import { applyPassTest, type PassTest, parsePassTest } from '../analysis/verdicts/pass-test.ts';
import {
  breaksRule,
  type PassRule,
  passNote,
  readPassRule,
  readVerdict,
  toVerdict,
  type Verdict,
} from '../analysis/verdicts/read-verdict.ts';
import { asObject, unique } from '../util/json.ts';
import { median, type Tally, wilson } from '../util/statistics.ts';
import { say, type Text } from '../util/text.ts';
import { type Bench, type Case, isRerun, type JudgeBench, type JudgeTrial, type Trial } from './bench.ts';
import { type Comparison, compareTallies, type Interval, pairsOf } from './comparison.ts';
import { textsOfReply } from './expectation.ts';
import { rerunResultsOf } from './rerun-results.ts';
import { scoreNamed } from './score-caps.ts';

export { conclusionOf, type Interval } from './comparison.ts';

/** Its total is null where the judge gives no score. */
export type TrialVerdict = Omit<Verdict, 'total'> & { total: number | null };

/** A trial, with its verdict as the app would read it. */
export interface Judged extends JudgeTrial {
  verdict: TrialVerdict | null;
  /** Set where the app reads the verdict differently from how a person would. */
  note: Text | null;
  expect: Case['expect'];
  /** Null if the prompt states no pass rule that we can read, or if the reply lacks a total or `pass`. */
  breaksPassRule: boolean | null;
  /** Null where no cap could be checked. */
  breaksCap: boolean | null;
  /** The caps of its case that name none of the verdict's scores. */
  unmatchedCaps: string[];
}

const wholeText = ({ begun = '', text }: Trial) => (text === null ? '' : begun + text);

function verdictByTest(test: PassTest, trial: Trial): TrialVerdict | null {
  const reading = [wholeText(trial), ...textsOfReply(trial)]
    .map((written) => applyPassTest(test, written))
    .find(Boolean);
  return reading ? { ...verdictOf(reading), written: asObject(reading.written) } : null;
}

/** This uses the judge's own `pass` field, whichever pass test the bench uses. */
function breaksPassRule(trial: Trial, rule: PassRule | null, read: TrialVerdict | null): boolean | null {
  const own = toVerdict(read?.written) ?? readVerdict(wholeText(trial));
  return rule && own && 'pass' in own.written ? breaksRule(own, rule) : null;
}

export function judgedTrials({ prompts, cases, trials, passWhen }: JudgeBench): Judged[] {
  const rules = prompts.map(({ text }) => readPassRule(text));
  const test = passWhen ? parsePassTest(passWhen) : null;
  // A label that any prompt gives a score holds for all, so that rewording one cannot switch a cap off.
  const labels = prompts.map(({ text }) => text).join('\n');
  const judged = trials.map((trial) => {
    const plain = test ? null : readVerdict(wholeText(trial));
    const verdict = test ? verdictByTest(test, trial) : plain;
    const { expect, max = {} } = cases[trial.case] ?? {};
    const caps = Object.entries(verdict ? max : {}).map(([name, cap]) => ({
      name,
      cap,
      score: verdict && scoreNamed(name, verdict, labels),
    }));
    return {
      ...trial,
      verdict,
      note: plain && passNote(plain),
      expect,
      breaksCap: caps.some(({ score }) => score !== null)
        ? caps.some(({ score, cap }) => score !== null && score > cap)
        : null,
      unmatchedCaps: caps.filter(({ score }) => score === null).map(({ name }) => name),
      breaksPassRule: breaksPassRule(trial, rules[trial.prompt] ?? null, verdict),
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
  ruleBroken: (trial) => Boolean(trial.breaksPassRule || trial.breaksCap),
  passRuleBroken: (trial) => trial.breaksPassRule === true,
  capBroken: (trial) => trial.breaksCap === true,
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

export interface PromptResult extends Record<Metric, Tally>, Record<'unparsed' | 'failed', number> {
  name: string;
  /** Each is null where it could be checked on no reply. */
  ruleBroken: number | null;
  passRuleBroken: number | null;
  capBroken: number | null;
  /** On how many replies each check could be made. */
  checked: Record<'passRuleBroken' | 'capBroken', number>;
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
  const checked = {
    passRuleBroken: trials.filter((trial) => trial.breaksPassRule !== null).length,
    capBroken: trials.filter((trial) => trial.breaksCap !== null).length,
  };
  return {
    name,
    caught,
    falseRejections,
    intervals: { caught: wilson(caught), falseRejections: wilson(falseRejections) },
    unparsed: size('unparsed'),
    failed: size('failed'),
    ruleBroken: checked.passRuleBroken + checked.capBroken > 0 ? size('ruleBroken') : null,
    passRuleBroken: checked.passRuleBroken > 0 ? size('passRuleBroken') : null,
    capBroken: checked.capBroken > 0 ? size('capBroken') : null,
    checked,
    unmatchedCaps: unmatchedCapsIn(cases, trials.filter(GROUPS.readable)),
    cases: cases.map((one, position) =>
      caseResult(
        one,
        trials.filter((trial) => trial.case === position && trial.verdict),
      ),
    ),
  };
}

function compare({ cases, repeats }: JudgeBench, a: PromptResult, b: PromptResult, metric: Metric): PromptComparison[] {
  const perRepeat = cases.filter(({ expect }) => expect === (metric === 'caught' ? 'fail' : 'pass')).length;
  return compareTallies(
    { a: a.name, b: b.name, metric, moreIsBetter: metric === 'caught' },
    [a[metric], b[metric]],
    repeats,
    perRepeat,
  );
}

export function resultsOf(bench: JudgeBench): Results {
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
