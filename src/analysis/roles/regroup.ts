// Splits and merges groups of calls, and carries their keys along so that stored names still apply.

import type { Call } from '../../model/call.ts';
import type { Turn } from '../../model/run.ts';
import { groupBy } from '../../util/group-by.ts';
import { unique } from '../../util/json.ts';
import { type Group, toolNamesOf } from './by-prompt.ts';
import { type Prompt, promptId } from './prompt.ts';

export interface RoleEvidence {
  prompts: Map<Call, Prompt>;
  turns: Map<Call, Turn>;
}

export const inCallOrder = (groups: Group[]): Group[] =>
  groups.toSorted((a, b) => (a.calls[0]?.index ?? 0) - (b.calls[0]?.index ?? 0));

/** Gives a call with no label that of the turn before it, else of the turn after it, else the group's first. */
function completeLabels(calls: Call[], given: (string | undefined)[], { turns }: RoleEvidence): (call: Call) => string {
  const [only = '', ...others] = unique(given).filter((label) => label !== undefined);
  if (others.length === 0) return () => only;
  const labels = new Map<Call | undefined, string | undefined>();
  const before = (call: Call) => turns.get(call)?.previous?.call;
  for (const [at, call] of calls.entries()) labels.set(call, given[at] ?? labels.get(before(call)));
  for (const call of calls.toReversed())
    if (labels.has(before(call)) && !labels.get(before(call))) labels.set(before(call), labels.get(call));
  const first = [...labels.values()].find(Boolean) ?? '';
  return (call: Call) => labels.get(call) ?? first;
}

/** One group for each label among the calls. */
export function splitGroup(group: Group, labelOf: (call: Call) => string | undefined, traffic: RoleEvidence): Group[] {
  const parts = groupBy(group.calls, completeLabels(group.calls, group.calls.map(labelOf), traffic));
  return [...parts].map(([label, calls], at) => {
    const key = promptId(group.nameKey, label);
    // Another run may have had the other parts too, and a name given there is stored under this part's key.
    if (parts.size === 1) return label ? { ...group, otherKeys: [key, ...group.otherKeys] } : group;
    return {
      id: at === 0 ? group.id : key,
      nameKey: key,
      otherKeys: [],
      parentKeys: [group.nameKey, ...group.otherKeys, ...group.parentKeys],
      prompt: traffic.prompts.get(calls[0]) ?? group.prompt,
      tools: toolNamesOf(calls[0]),
      calls,
    };
  });
}

export function mergeGroups([first, ...others]: [Group, ...Group[]]): Group {
  if (others.length === 0) return first;
  return {
    ...first,
    otherKeys: [...first.otherKeys, ...others.flatMap(({ nameKey, otherKeys }) => [nameKey, ...otherKeys])],
    parentKeys: [first, ...others].flatMap(({ parentKeys }) => parentKeys),
    calls: [first, ...others].flatMap(({ calls }) => calls).sort((a, b) => a.index - b.index),
  };
}

/** Gives a group a key that more runs have in common. The old one still finds a stored name. */
export const withNameKey = (group: Group, nameKey: string): Group => ({
  ...group,
  nameKey,
  otherKeys: [group.nameKey, ...group.otherKeys],
});
