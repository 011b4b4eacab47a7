import type { Call } from '../../model/call.ts';
import type { Run } from '../../model/run.ts';
import { SEVERITIES, type Severity } from '../../model/severity.ts';
import { explain, say, type Text } from '../../util/text.ts';
import { GENERAL_RULES } from '../rules/index.ts';
import type { Fault, Rule } from '../rules/rule.ts';

export interface Finding extends Fault {
  /** Its rule and its number among that rule's findings, as `line-lost-2`. */
  id: string;
  rule: string;
  severity: Severity;
  title: Text;
  /** The finding that explains this one. */
  causedBy: Finding | null;
}

const CRASHED = say('This check could not be made.', '無法進行這項檢查。');

function applyRule({ id: rule, severity, title, find }: Rule, run: Run): Finding[] {
  const common = { id: rule, rule, severity, title, causedBy: null };
  try {
    return find(run).map((fault) => ({ ...common, ...fault }));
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
      for (const call of findings.flatMap(({ calls }) => calls)) silenced.add(ruleCallKey(other, call));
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
    finding.id = `${finding.rule}-${counts.get(finding.rule)}`;
  }
}

/** Its cause, that one's cause, and so on. */
export const causesOf = ({ causedBy }: Finding): Finding[] => (causedBy ? [causedBy, ...causesOf(causedBy)] : []);

/** Nothing follows from a finding of its own rule, however indirectly, so causes form no cycle. */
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

function find(run: Run, rules: Rule[]): Finding[] {
  // A rule that is off still silences, or its fault would come back under another name.
  const findings = applyRules(rules, run)
    .filter(({ rule }) => !run.checks.off?.includes(rule))
    .sort((a, b) => severityRank(b.severity) - severityRank(a.severity));
  assignIds(findings);
  linkCauses(findings);
  return findings;
}

const known = new WeakMap<Run, Finding[]>();

/** Errors first. One rule's failure stops no other. Worked out once for a run, unless other rules are given. */
export function findingsOf(run: Run, rules?: Rule[]): Finding[] {
  if (rules) return find(run, rules);
  const findings = known.get(run) ?? find(run, [...(run.app.rules ?? []), ...GENERAL_RULES]);
  known.set(run, findings);
  return findings;
}

export const messageOf = ({ what, why, cost }: Finding): string => `${what.en} ${why.en} ${cost.en}`;
