// The hand-offs between calls, gathered into arrows between roles.

import { type Finding, findingsOf } from '../../../src/analysis/findings/index.ts';
import { type Handoff, handoffsOf } from '../../../src/analysis/handoffs/index.ts';
import type { Call } from '../../../src/model/call.ts';
import { type Role, type Run, roleOfCall } from '../../../src/model/run.ts';

export interface RoleNode {
  role: Role;
  findings: Finding[];
  /** The arrows that start here. */
  arrows: Arrow[];
}

/** All that one call handed to another. It counts as one hand-off, as in `inspect`. */
export interface Delivery {
  from: Call;
  to: Call;
  texts: Handoff[];
  /** The worst among its texts. */
  extent: Handoff['extent'];
}

export interface Arrow {
  /** Its part of an address. */
  id: string;
  from: Role;
  to: Role;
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

/** These faults arise between two roles. Any other belongs to the role of its first call. */
const RULES_OF_ARROWS = ['handoff-cut', 'rejected-work-used'];

const startOf = (role: Role): number => role.calls[0]?.index ?? 0;

function rolesReachedFrom(start: Role, nodes: Map<Role, RoleNode>): Set<Role> {
  const reached = new Set([start]);
  for (const role of reached) for (const { to } of nodes.get(role)?.arrows ?? []) reached.add(to);
  return reached;
}

function arrowOfFinding({ rule, calls }: Finding, arrows: Arrow[]): Arrow | undefined {
  if (!RULES_OF_ARROWS.includes(rule)) return undefined;
  return arrows.find(({ deliveries }) =>
    deliveries.some(
      ({ from, to, extent }) =>
        calls.includes(from) &&
        calls.includes(to) &&
        (calls[0] === from || calls[0] === to) &&
        (rule !== 'handoff-cut' || extent === 'cut'),
    ),
  );
}

const WORST_FIRST: Handoff['extent'][] = ['cut', 'part', 'whole'];

function deliveriesOf(run: Run): Delivery[] {
  const byCalls = new Map<string, Delivery>();
  for (const handoff of handoffsOf(run)) {
    const { from, to, extent } = handoff;
    const key = `${from.index} ${to.index}`;
    const delivery = byCalls.get(key) ?? { from, to, texts: [], extent };
    byCalls.set(key, delivery);
    delivery.texts.push(handoff);
  }
  return [...byCalls.values()].map((delivery) => {
    const texts = WORST_FIRST.flatMap((wanted) => delivery.texts.filter(({ extent }) => extent === wanted));
    return { ...delivery, texts, extent: texts[0]?.extent ?? delivery.extent };
  });
}

function build(run: Run): RoleGraph {
  const called = run.roles.filter(({ calls }) => calls.length > 0).sort((a, b) => startOf(a) - startOf(b));
  const nodes = new Map(called.map((role): [Role, RoleNode] => [role, { role, findings: [], arrows: [] }]));
  const byId = new Map<string, Arrow>();
  for (const delivery of deliveriesOf(run)) {
    const [from, to] = [roleOfCall(run, delivery.from), roleOfCall(run, delivery.to)];
    if (!from || !to) continue;
    const id = `${from.id}~${to.id}`;
    const arrow = byId.get(id) ?? { id, from, to, deliveries: [], isLoop: false, findings: [] };
    byId.set(id, arrow);
    arrow.deliveries.push(delivery);
  }
  const arrows = [...byId.values()];
  for (const arrow of arrows) nodes.get(arrow.from)?.arrows.push(arrow);
  for (const arrow of arrows)
    arrow.isLoop = startOf(arrow.to) <= startOf(arrow.from) && rolesReachedFrom(arrow.to, nodes).has(arrow.from);
  for (const finding of findingsOf(run)) {
    const role = finding.calls[0] && roleOfCall(run, finding.calls[0]);
    (arrowOfFinding(finding, arrows) ?? (role && nodes.get(role)))?.findings.push(finding);
  }
  return { nodes: [...nodes.values()], arrows };
}

const graphs = new WeakMap<Run, RoleGraph>();

export function graphOf(run: Run): RoleGraph {
  const graph = graphs.get(run) ?? build(run);
  graphs.set(run, graph);
  return graph;
}
