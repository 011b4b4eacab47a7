// Findings as they are shown: each under its cause, and those of one rule together.

import { addTo, groupBy } from '../../util/group-by.ts';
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
    addTo(effectsOf, finding.causedBy, finding);
  }
  function groupsUnder(cause: Finding | null): FindingGroup[] {
    const effects = (effectsOf.get(cause) ?? []).sort((a, b) => rank(b) - rank(a));
    const nodes = effects.map((finding): FindingNode => ({ finding, effects: groupsUnder(finding) }));
    const byRule = groupBy(nodes, ({ finding }) => finding.rule);
    return [...byRule].map(([rule, members]) => ({ rule, members }));
  }
  return groupsUnder(null);
}

/** All that follows from these findings, directly or not. */
export const effectsIn = (members: FindingNode[]): Finding[] =>
  members.flatMap(({ effects }) =>
    effects.flatMap((group) => [...group.members.map(({ finding }) => finding), ...effectsIn(group.members)]),
  );
