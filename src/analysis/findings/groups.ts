// Findings as they are shown: each under its cause, and those of one rule together.
import { causesOf, type Finding, severityRank } from './index.ts';

export interface FindingNode {
  finding: Finding;
  effects: FindingGroup[];
}

/** The findings of one rule that have the same cause, or none. */
export interface FindingGroup {
  rule: string;
  members: FindingNode[];
}

/** A warning that led to an error is listed among the errors. */
export function groupFindings(findings: Finding[]): FindingGroup[] {
  const worst = new Map<Finding, number>();
  const effectsOf = new Map<Finding | null, Finding[]>();
  const rank = (finding: Finding) => worst.get(finding) ?? 0;
  for (const finding of findings) {
    for (const one of [finding, ...causesOf(finding)])
      worst.set(one, Math.max(rank(one), severityRank(finding.severity)));
    if (!effectsOf.get(finding.causedBy)?.push(finding)) effectsOf.set(finding.causedBy, [finding]);
  }
  function groupsUnder(cause: Finding | null): FindingGroup[] {
    const byRule = new Map<string, FindingNode[]>();
    for (const finding of (effectsOf.get(cause) ?? []).sort((a, b) => rank(b) - rank(a))) {
      const member = { finding, effects: groupsUnder(finding) };
      if (!byRule.get(finding.rule)?.push(member)) byRule.set(finding.rule, [member]);
    }
    return [...byRule].map(([rule, members]) => ({ rule, members }));
  }
  return groupsUnder(null);
}

/** All that follows from these findings, directly or not. */
export const effectsIn = (members: FindingNode[]): Finding[] =>
  members.flatMap(({ effects }) =>
    effects.flatMap((group) => [...group.members.map(({ finding }) => finding), ...effectsIn(group.members)]),
  );
