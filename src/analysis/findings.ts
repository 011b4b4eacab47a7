import { explain, say, type Text } from '../core/text.ts';
import { GENERAL_RULES } from './rules/index.ts';
import { type Fault, type Rule, SEVERITIES, type Severity } from './rules/rule.ts';
import type { Run } from './run.ts';

export interface Finding extends Fault {
  rule: string;
  severity: Severity;
  title: Text;
}

function apply({ id, severity, title, find }: Rule, run: Run): Finding[] {
  try {
    return find(run).map((fault) => ({ rule: id, severity, title, ...fault }));
  } catch (error) {
    const what = say('This check could not be made.', '無法進行這項檢查。');
    const cost = say('The run may or may not have this fault.', '無法確定這次跑程是否有這個問題。');
    return [{ rule: id, severity: 'warning', title, what, why: explain(error), cost, calls: [] }];
  }
}

export const severityRank = (severity: Severity): number => SEVERITIES.indexOf(severity);

/** Errors first. One rule's failure stops no other. */
export const findingsOf = (run: Run, rules = [...run.profile.rules, ...GENERAL_RULES]): Finding[] =>
  rules.flatMap((rule) => apply(rule, run)).sort((a, b) => severityRank(b.severity) - severityRank(a.severity));

export const messageOf = ({ what, why, cost }: Finding): string => `${what.en} ${why.en} ${cost.en}`;
