// Where the map's boxes and lines go. It is loaded late, to keep the layout library out of the viewer's first load.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from '@dagrejs/dagre';
import type { Arrow, RoleGraph, RoleNode } from './graph.ts';

export interface Layout {
  width: number;
  height: number;
  /** With the top left corner of each. */
  boxes: (Point & { node: RoleNode })[];
  /** With SVG paths, and the middle of the label. */
  lines: { arrow: Arrow; path: string; head: string; label: Point }[];
}

/** The same size as `.map-node` has. */
export const BOX = { width: 156, height: 82 };
const LABEL = { width: 34, height: 24 };
const HEAD = 7;
const MARGIN = 14;
/** The room under a box for an arrow from a role to itself. The pins are above it. */
const SELF_LOOP = 30;

const labelWidth = ({ isLoop, findings, deliveries }: Arrow): number =>
  LABEL.width +
  (isLoop ? 4 : 0) +
  30 * new Set(findings.map(({ severity }) => severity)).size +
  7 * (String(deliveries.length).length - 1);

/** Level at every point, so that a line leaves and meets a box squarely. */
const curveThrough = (points: Point[]): string =>
  points
    .map(({ x, y }, position) => {
      const before = points[position - 1];
      return before ? `C${(before.x + x) / 2},${before.y} ${(before.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
    })
    .join('');

/** Every other point of a route is in a column of boxes. The line stays level for their width, and so goes round them. */
const roundBoxes = (via: Point[]): Point[] =>
  via.flatMap(({ x, y }, position) =>
    position % 2 ? [-1, 1].map((side) => ({ x: x + (side * BOX.width) / 2, y })) : { x, y },
  );

const areApart = (labels: Point[]): boolean =>
  labels.every((a) => labels.every((b) => a === b || a.x !== b.x || Math.abs(a.y - b.y) >= LABEL.height));

function selfLoop(arrow: Arrow, box: Point): Layout['lines'][number] {
  const [from, to, y] = [box.x + BOX.width - 26, box.x + 26, box.y + BOX.height];
  const bottom = y + 20;
  return {
    arrow,
    path: `M${from},${y}V${bottom - 8}q0,8 -8,8H${to + 8}q-8,0 -8,-8V${y + HEAD}`,
    head: `M${to},${y}l-4.5,${HEAD + 1}h9z`,
    label: { x: (from + to) / 2, y: bottom },
  };
}

export function layOut({ nodes, arrows }: RoleGraph): Layout {
  const linked = new Set(arrows.flatMap(({ from, to }) => [from, to]));
  const drawn = nodes.filter(({ role }) => linked.has(role));
  const order = new Map(drawn.map(({ role }, position) => [role, position]));
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ rankdir: 'LR', nodesep: 24, edgesep: 8, ranksep: 40, marginx: 2, marginy: MARGIN });
  for (const { role, arrows: own } of drawn) {
    const room = own.some(({ to }) => to === role) ? 2 * SELF_LOOP - MARGIN : 0;
    graph.setNode(role.id, { width: BOX.width, height: BOX.height + room });
  }
  // Every edge is laid from the earlier role to the later, so that the map reads in the order of the run.
  const edges = arrows
    .filter(({ from, to }) => from !== to)
    .map((arrow) => {
      const isBack = (order.get(arrow.to) ?? 0) < (order.get(arrow.from) ?? 0);
      const [left, right] = isBack ? [arrow.to.id, arrow.from.id] : [arrow.from.id, arrow.to.id];
      const edge: EdgeLabel = { width: labelWidth(arrow), height: LABEL.height, labelpos: 'c' };
      graph.setEdge(left, right, edge, arrow.id);
      return { arrow, isBack, left, right, edge };
    });
  layout(graph);

  const middleOf = (id: string): Point => ({ x: graph.node(id).x ?? 0, y: graph.node(id).y ?? 0 });
  const routes = edges.map((one) => ({ ...one, via: one.edge.points?.slice(1, -1) ?? [] }));
  /** The lines on one side of a box are spread along it, in the order in which they arrive. */
  function portOf(route: (typeof routes)[number], side: 'left' | 'right'): Point {
    const heightOf = ({ via }: typeof route) => via.at(side === 'left' ? 0 : -1)?.y ?? 0;
    const sharing = routes.filter((one) => one[side] === route[side]).sort((a, b) => heightOf(a) - heightOf(b));
    const gap = Math.min(LABEL.height + 8, (BOX.height - 20) / Math.max(1, sharing.length - 0.5));
    const { x, y } = middleOf(route[side]);
    return {
      x: x + (side === 'left' ? BOX.width : -BOX.width) / 2,
      y: y + gap * (sharing.indexOf(route) - (sharing.length - 1) / 2),
    };
  }
  const boxes = drawn.map((node) => {
    const { x, y } = middleOf(node.role.id);
    return { node, x: x - BOX.width / 2, y: y - BOX.height / 2 };
  });
  const ported = routes.map((route) => ({ ...route, ports: [portOf(route, 'left'), portOf(route, 'right')] as const }));
  const labelsOf = (isDirect: boolean) =>
    ported.map(({ edge, via, ports: [left, right] }) => ({
      x: edge.x ?? 0,
      y: isDirect && via.length === 1 ? (left.y + right.y) / 2 : (edge.y ?? 0),
    }));
  // One sweep between neighbours is easier to follow than a bend at the label, if the labels then stay apart.
  const isDirect = areApart(labelsOf(true));
  const labels = labelsOf(isDirect);
  const lines = ported.map(({ arrow, isBack, via, ports: [left, right] }, position) => {
    const [start, tip, back] = isBack ? [right, left, HEAD] : [left, right, -HEAD];
    const passing = isDirect && via.length === 1 ? [] : roundBoxes(via);
    return {
      arrow,
      path: curveThrough([start, ...(isBack ? passing.reverse() : passing), { x: tip.x + back, y: tip.y }]),
      head: `M${tip.x},${tip.y}l${back * 1.15},-4.5v9z`,
      label: labels[position] ?? start,
    };
  });
  const loops = boxes.flatMap((box) =>
    box.node.arrows.filter(({ from, to }) => from === to).map((arrow) => selfLoop(arrow, box)),
  );
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, boxes, lines: [...lines, ...loops] };
}
