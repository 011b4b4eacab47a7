// Gathers the hand-offs between calls into arrows between roles.

import { type Finding, findingsOf } from '../../../src/analysis/findings/index.ts';
import {
  type Handoff,
  handoffsOf,
  type NestedAgent,
  nestedAgentsOf,
  type Retrieval,
  retrievalsOf,
} from '../../../src/analysis/handoffs/index.ts';
import { changedHandoffsOf } from '../../../src/analysis/rules/handoff-changed.ts';
import { type FailedTool, failedToolsOf } from '../../../src/analysis/rules/tool-failed.ts';
import type { Call } from '../../../src/model/call.ts';
import { type Role, type Run, roleOfCall } from '../../../src/model/run.ts';
import { groupBy } from '../../../src/util/group-by.ts';
import { unique } from '../../../src/util/json.ts';
import { memoize } from '../../../src/util/memoize.ts';

export interface RoleNode {
  role: Role;
  findings: Finding[];
  /** The arrows that start here. */
  arrows: Arrow[];
  /** The times that it ran inside another role's tool call. */
  nestedRuns: NestedAgent[];
  failedTools: FailedTool[];
  /** What was retrieved for its prompts. */
  retrievals: Retrieval[];
  /** Its call that decided the run, where `blame` found one. */
  decidingCall: Call | null;
}

export interface HandedText extends Pick<Handoff, 'kind' | 'written' | 'received'> {
  /** `changed` means that the app altered or left out a value. */
  extent: Handoff['extent'] | 'changed';
}

/** All that one call handed to another. It counts as one hand-off, as in `inspect`. */
export interface Delivery {
  from: Call;
  to: Call;
  texts: HandedText[];
  /** The worst among its texts. */
  extent: HandedText['extent'];
}

export interface Arrow {
  /** Its part of an address. */
  id: string;
  /** `tool` leads to an agent that ran as a tool, and `result` leads back from it. */
  kind: 'text' | 'transfer' | 'tool' | 'result' | 'retrieval';
  from: Role;
  to: Role;
  /** Empty for a retrieval, where the passages come from the app and not from a reply. */
  deliveries: Delivery[];
  /** Whether it closes a loop: it goes to a role that began no later, and whose work leads here. */
  isLoop: boolean;
  findings: Finding[];
}

export interface RoleGraph {
  /** The roles that were called, in the order of their first calls. */
  nodes: RoleNode[];
  arrows: Arrow[];
}

const WORST_FIRST: HandedText['extent'][] = ['changed', 'cut', 'part', 'whole'];

const startOf = (role: Role): number => role.calls[0]?.index ?? 0;
const pairKey = ({ from, to }: { from: Call; to: Call }): string => `${from.index} ${to.index}`;

function deliveriesOf(run: Run): Delivery[] {
  const changes = new Map(changedHandoffsOf(run).map((change) => [pairKey(change), change]));
  return [...groupBy(handoffsOf(run), pairKey)].map(([key, handoffs]) => {
    const [{ from, to }, change] = [handoffs[0], changes.get(key)];
    // The parts of a changed value that did arrive must not pass for the whole of it.
    const isPartOfChange = ({ written }: Handoff) =>
      [written, JSON.stringify(written)].some((form) => change?.written.includes(form));
    const all: HandedText[] = change
      ? [{ ...change, kind: 'text', extent: 'changed' }, ...handoffs.filter((one) => !isPartOfChange(one))]
      : handoffs;
    const texts = WORST_FIRST.flatMap((wanted) => all.filter(({ extent }) => extent === wanted));
    return { from, to, texts, extent: texts[0]?.extent ?? 'whole' };
  });
}

function arrowsOf(run: Run): Arrow[] {
  const arrows = new Map<string, Arrow>();
  function arrowBetween(writer: Call, reader: Call, kind?: Arrow['kind']): Arrow | undefined {
    const [from, to] = [roleOfCall(run, writer), roleOfCall(run, reader)];
    if (!from || !to) return undefined;
    const id = `${from.id}~${to.id}`;
    if (kind && !arrows.has(id)) arrows.set(id, { id, kind, from, to, deliveries: [], isLoop: false, findings: [] });
    return arrows.get(id);
  }
  const nesting = new Map<string, Arrow['kind']>();
  for (const { caller, calls, resultCall } of nestedAgentsOf(run)) {
    nesting.set(pairKey({ from: caller, to: calls[0] }), 'tool');
    nesting.set(pairKey({ from: calls.at(-1) ?? calls[0], to: resultCall }), 'result');
  }
  for (const delivery of deliveriesOf(run)) {
    const arrow = arrowBetween(delivery.from, delivery.to, 'text');
    if (!arrow) continue;
    arrow.deliveries.push(delivery);
    if (delivery.texts.some(({ kind }) => kind === 'transfer')) arrow.kind = 'transfer';
    else if (arrow.kind === 'text') arrow.kind = nesting.get(pairKey(delivery)) ?? 'text';
  }
  for (const { queryCall, to } of retrievalsOf(run)) if (queryCall) arrowBetween(queryCall, to, 'retrieval');
  for (const finding of findingsOf(run))
    if (finding.handoff) arrowBetween(finding.handoff.from, finding.handoff.to)?.findings.push(finding);
  return [...arrows.values()];
}

function rolesReachedFrom(start: Role, arrowsFrom: Map<Role, Arrow[]>): Set<Role> {
  const reached = new Set([start]);
  for (const role of reached) for (const { to } of arrowsFrom.get(role) ?? []) reached.add(to);
  return reached;
}

export const graphOf = memoize((run: Run): RoleGraph => {
  const arrows = arrowsOf(run);
  const arrowsFrom = groupBy(arrows, ({ from }) => from);
  for (const arrow of arrows) {
    const goesBack = ['text', 'transfer'].includes(arrow.kind) && startOf(arrow.to) <= startOf(arrow.from);
    arrow.isLoop = goesBack && rolesReachedFrom(arrow.to, arrowsFrom).has(arrow.from);
  }
  const byRole = <Item>(items: Item[], callOf: (item: Item) => Call | undefined) =>
    groupBy(items, (item) => {
      const call = callOf(item);
      return call && roleOfCall(run, call);
    });
  const onArrows = new Set(arrows.flatMap(({ findings }) => findings));
  const findings = byRole(
    findingsOf(run).filter((finding) => !onArrows.has(finding)),
    ({ calls }) => calls[0],
  );
  const failedTools = byRole(
    failedToolsOf(run).filter(({ isHint }) => !isHint),
    ({ call }) => call,
  );
  const nestedRuns = byRole(nestedAgentsOf(run), ({ calls }) => calls[0]);
  const retrievals = byRole(retrievalsOf(run), ({ to }) => to);
  const deciding = run.calls[run.recording.blame?.call ?? -1];
  const nodes = run.roles
    .filter(({ calls }) => calls.length > 0)
    .sort((a, b) => startOf(a) - startOf(b))
    .map((role) => ({
      role,
      findings: findings.get(role) ?? [],
      arrows: arrowsFrom.get(role) ?? [],
      nestedRuns: nestedRuns.get(role) ?? [],
      failedTools: failedTools.get(role) ?? [],
      retrievals: retrievals.get(role) ?? [],
      decidingCall: deciding && roleOfCall(run, deciding) === role ? deciding : null,
    }));
  return { nodes, arrows };
});

/** The roles that used this one as a tool. */
export const callersOf = (run: Run, { nestedRuns }: RoleNode): Role[] =>
  unique(nestedRuns.flatMap(({ caller }) => roleOfCall(run, caller) ?? []));
