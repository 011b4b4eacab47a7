import type { Call } from '../../model/call.ts';
import { type Role, type Run, roleOfCall } from '../../model/run.ts';
import { SEVERITIES, type Severity } from '../../model/severity.ts';
import { unique } from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';
import { explain, say, type Text } from '../../util/text.ts';
import { GENERAL_RULES } from '../rules/index.ts';
import type { Fault, Rule } from '../rules/rule.ts';

/** A finding is proved by the traffic. A hint has the same shape, and is only a guess. */
export interface Finding extends Fault {
  /** Its rule and its number among that rule's findings, as `line-lost-2`. A hint's is `line-lost-hint-2`. */
  id: string;
  rule: string;
  severity: Severity;
  isHint: boolean;
  title: Text;
  /** The roles of its calls. For a hand-off, the writer comes first. */
  roles: Role[];
  /** The finding that explains this one. */
  causedBy: Finding | null;
}

const CRASHED = say('This check could not be made.', '無法進行這項檢查。');

function rolesOf({ handoff, calls }: Fault, run: Run): Role[] {
  const ends = handoff ? [handoff.from, handoff.to] : [];
  return unique([...ends, ...calls].flatMap((call) => roleOfCall(run, call) ?? []));
}

function applyRule({ id: rule, severity, title, find }: Rule, run: Run): Finding[] {
  const common = { id: rule, rule, severity, title, isHint: false, roles: [], causedBy: null };
  const isRaised = run.checks.raise?.includes(rule) ?? false;
  try {
    return find(run).map((fault) => ({
      ...common,
      ...fault,
      isHint: Boolean(fault.isHint) && !isRaised,
      roles: rolesOf(fault, run),
    }));
  } catch (error) {
    return [
      {
        ...common,
        severity: 'warning',
        what: CRASHED,
        why: explain(error),
        cost: say('The run may or may not have this fault.', '無法確定這次跑程是否有這個問題。'),
        evidence: [],
        advice: say('Report this as a fault in Crew Recorder.', '請把這個情況回報為 Crew Recorder 的錯誤。'),
        calls: [],
      },
    ];
  }
}

/** Whether a finding says only that its rule could not be run. */
export const isCrash = ({ what }: Finding): boolean => what === CRASHED;

const ruleCallKey = (rule: string, { index }: Call) => `${rule} ${index}`;

function applyRules(rules: Rule[], run: Run): Finding[] {
  const silenced = new Set<string>();
  const found = rules.flatMap((rule) => {
    const findings = applyRule(rule, run);
    for (const other of rule.silences ?? [])
      for (const call of findings.flatMap(({ calls, isHint }) => (isHint ? [] : calls)))
        silenced.add(ruleCallKey(other, call));
    return findings;
  });
  return found.filter(
    ({ rule, calls, atFault = calls }) =>
      !atFault.length || atFault.some((call) => !silenced.has(ruleCallKey(rule, call))),
  );
}

function assignIds(findings: Finding[]): void {
  const counts = new Map<string, number>();
  for (const finding of findings) {
    counts.set(finding.rule, (counts.get(finding.rule) ?? 0) + 1);
    finding.id = `${finding.rule}${finding.isHint ? '-hint' : ''}-${counts.get(finding.rule)}`;
  }
}

/** The chain of a finding's causes, the nearest first. */
export const causesOf = ({ causedBy }: Finding): Finding[] => (causedBy ? [causedBy, ...causesOf(causedBy)] : []);

/** A finding is never linked to a cause that has its own rule among its causes, so the links form no cycle. */
function linkCauses(findings: Finding[]): void {
  const firstAt = new Map<string, Finding>();
  for (const finding of findings.toReversed())
    for (const call of finding.calls) firstAt.set(ruleCallKey(finding.rule, call), finding);
  const leadingTo = new Map<string, Finding>();
  for (const finding of findings)
    for (const rule of finding.leadsTo?.rules ?? [])
      for (const call of finding.leadsTo?.calls ?? []) leadingTo.set(ruleCallKey(rule, call), finding);
  for (const finding of findings) {
    const { rules = [], calls = [] } = finding.follows ?? {};
    const candidates = [
      ...rules.flatMap((rule) => calls.flatMap((call) => firstAt.get(ruleCallKey(rule, call)) ?? [])),
      ...(finding.atFault ?? finding.calls).flatMap((call) => leadingTo.get(ruleCallKey(finding.rule, call)) ?? []),
    ];
    finding.causedBy =
      candidates.find((cause) => [cause, ...causesOf(cause)].every(({ rule }) => rule !== finding.rule)) ?? null;
  }
}

export const severityRank = (severity: Severity): number => SEVERITIES.indexOf(severity);

/** Findings and hints are numbered and linked apart, so that no finding stands under a guess. */
function evaluate(run: Run, rules: Rule[]): { findings: Finding[]; hints: Finding[] } {
  // A rule that is off still silences others, or its fault would come back under another name.
  const found = applyRules(rules, run)
    .filter(({ rule }) => !run.checks.off?.includes(rule))
    .sort((a, b) => severityRank(b.severity) - severityRank(a.severity));
  const [findings, hints] = [found.filter(({ isHint }) => !isHint), found.filter(({ isHint }) => isHint)];
  for (const list of [findings, hints]) {
    assignIds(list);
    linkCauses(list);
  }
  return { findings, hints };
}

/** The rules that apply to a run. */
export const rulesOf = (run: Run): Rule[] => [...(run.app.rules ?? []), ...GENERAL_RULES];

const evaluateAll = memoize((run: Run) => evaluate(run, rulesOf(run)));

/** What the traffic proves, errors first. One rule's failure stops no other. It is cached, unless rules are given. */
export const findingsOf = (run: Run, rules?: Rule[]): Finding[] =>
  (rules ? evaluate(run, rules) : evaluateAll(run)).findings;

/** What the wording suggests. A hint never counts in `--fail-on`, Trends or a significance test. */
export const hintsOf = (run: Run): Finding[] => evaluateAll(run).hints;

export const findingsAndHintsOf = memoize((run: Run): Finding[] => [...findingsOf(run), ...hintsOf(run)]);

export const messageOf = ({ what, why, cost }: Finding): string => `${what.en} ${why.en} ${cost.en}`;
