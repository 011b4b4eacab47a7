// Where the map's boxes and lines go. It is loaded late, to keep the layout library out of the viewer's first load.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from '@dagrejs/dagre';
import { unique } from '../../../src/util/json.ts';
import type { Arrow, RoleGraph, RoleNode } from './graph.ts';
import { BOX_WIDTH, boxHeight, isCompact, LABEL_HEIGHT, labelWidth } from './sizes.ts';
import { wrap } from './wrap.ts';

export interface Layout {
  width: number;
  height: number;
  /** With the top left corner of each. */
  boxes: (Point & { node: RoleNode; height: number })[];
  /** With SVG paths, and the middle of the label. */
  lines: { arrow: Arrow; path: string; head: string; label: Point }[];
}

const HEAD = 7;
/** The room above and below a box. Its pins stand there. */
const MARGIN = 14;
/** The room under a box for an arrow from a role to itself. */
const SELF_LOOP = 36;
/** A box with many lines grows, so that they stay this far apart. */
const PORT_GAP = 9;
/** With more lines on one side of a box, each must pass through its own label to be told apart. */
const MAX_DIRECT_PORTS = 3;

/** Every other point of a route is in a column of boxes. The line stays level for their width, and so goes round them. */
const aroundBoxes = (via: Point[]): Point[] =>
  via.flatMap(({ x, y }, position) =>
    position % 2 ? [-1, 1].map((side) => ({ x: x + (side * BOX_WIDTH) / 2, y })) : { x, y },
  );

const areApart = (labels: Point[]): boolean =>
  labels.every((a) => labels.every((b) => a === b || a.x !== b.x || Math.abs(a.y - b.y) >= LABEL_HEIGHT));

const hasSelfLoop = ({ role, arrows }: RoleNode) => arrows.some(({ to }) => to === role);

function selfLoop(arrow: Arrow, box: Layout['boxes'][number]): Layout['lines'][number] {
  const [from, to, y] = [box.x + BOX_WIDTH - 26, box.x + 26, box.y + box.height];
  const bottom = y + 20;
  return {
    arrow,
    path: `M${from},${y}V${bottom - 8}q0,8 -8,8H${to + 8}q-8,0 -8,-8V${y + HEAD}`,
    head: `M${to},${y}l-4.5,${HEAD + 1}h9z`,
    label: { x: (from + to) / 2, y: bottom },
  };
}

/** Lays the graph out from left to right, in one strip. A box is given by its middle. */
function layOutStrip(roleGraph: RoleGraph) {
  const { nodes, arrows } = roleGraph;
  const linked = new Set(arrows.flatMap(({ from, to }) => [from, to]));
  const drawn = nodes.filter(({ role }) => linked.has(role));
  const order = new Map(drawn.map(({ role }, position) => [role, position]));
  // Every edge is laid from the earlier role to the later, so that the map reads in the order of the run.
  const edges = arrows
    .filter(({ from, to }) => from !== to)
    .map((arrow) => {
      const isBack = (order.get(arrow.to) ?? 0) < (order.get(arrow.from) ?? 0);
      const [left, right] = isBack ? [arrow.to.id, arrow.from.id] : [arrow.from.id, arrow.to.id];
      const edge: EdgeLabel = { width: labelWidth(arrow), height: LABEL_HEIGHT - 4, labelpos: 'c' };
      return { arrow, isBack, left, right, edge };
    });
  const portsOf = (id: string) =>
    Math.max(...(['left', 'right'] as const).map((side) => edges.filter((edge) => edge[side] === id).length));
  const heights = new Map(
    drawn.map((node) => [
      node.role.id,
      Math.max(boxHeight(node, isCompact(roleGraph)), PORT_GAP * portsOf(node.role.id)),
    ]),
  );
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ rankdir: 'LR', nodesep: 18, edgesep: 4, ranksep: 40, marginx: 2, marginy: MARGIN });
  for (const node of drawn) {
    const room = hasSelfLoop(node) ? 2 * (SELF_LOOP - MARGIN) : 0;
    graph.setNode(node.role.id, { width: BOX_WIDTH, height: (heights.get(node.role.id) ?? 0) + room });
  }
  // The library puts the last edge on top.
  for (const { left, right, edge, arrow } of edges.toReversed()) graph.setEdge(left, right, edge, arrow.id);
  layout(graph);

  const boxOf = (id: string) => ({ x: graph.node(id).x ?? 0, y: graph.node(id).y ?? 0, height: heights.get(id) ?? 0 });
  const routes = edges.map((one) => ({ ...one, via: one.edge.points?.slice(1, -1) ?? [] }));
  /** The lines on one side of a box are spread along it, in the order in which they arrive. */
  function portOf(route: (typeof routes)[number], side: 'left' | 'right'): Point {
    const heightOf = ({ via }: typeof route) => via.at(side === 'left' ? 0 : -1)?.y ?? 0;
    const sharing = routes.filter((one) => one[side] === route[side]).sort((a, b) => heightOf(a) - heightOf(b));
    const { x, y, height } = boxOf(route[side]);
    const gap = Math.min(LABEL_HEIGHT + 8, (height - 16) / Math.max(1, sharing.length - 1));
    return {
      x: x + (side === 'left' ? BOX_WIDTH : -BOX_WIDTH) / 2,
      y: y + gap * (sharing.indexOf(route) - (sharing.length - 1) / 2),
    };
  }
  const ported = routes.map((route) => ({ ...route, ports: [portOf(route, 'left'), portOf(route, 'right')] as const }));
  const labelsOf = (isDirect: boolean) =>
    ported.map(({ edge, via, ports: [left, right] }) => ({
      x: edge.x ?? 0,
      y: isDirect && via.length === 1 ? (left.y + right.y) / 2 : (edge.y ?? 0),
    }));
  // One sweep between neighbours is easier to follow than a bend at the label, if the labels then stay apart.
  const isSimple = ported.every(
    ({ via, left, right }) => via.length === 1 && Math.max(portsOf(left), portsOf(right)) <= MAX_DIRECT_PORTS,
  );
  const isDirect = isSimple && areApart(labelsOf(true));
  const labels = labelsOf(isDirect);
  const lines = ported.map(({ arrow, isBack, via, ports: [left, right] }, position) => {
    const label = labels[position] ?? left;
    const [start, end] = isBack ? [{ ...left, x: left.x + HEAD }, right] : [left, { ...right, x: right.x - HEAD }];
    const [tip, base] = isBack ? [left, start] : [right, end];
    return { arrow, label, tip, base, start, end, via: isDirect ? [] : aroundBoxes(via) };
  });
  return { width: graph.graph().width ?? 0, boxes: drawn.map((node) => ({ node, ...boxOf(node.role.id) })), lines };
}

/** A map that is wider than `maxWidth` is wrapped into rows. */
export function layOut(graph: RoleGraph, maxWidth = Number.POSITIVE_INFINITY): Layout {
  const strip = layOutStrip(graph);
  const verticalExtent = ({ x, y }: Point, reach: number) => [-reach, reach].map((offset) => ({ x, y: y + offset }));
  const extremes = [
    ...strip.boxes.flatMap((box) => verticalExtent(box, box.height / 2 + (hasSelfLoop(box.node) ? SELF_LOOP : MARGIN))),
    ...strip.lines.flatMap(({ label, via }) =>
      [label, ...via].flatMap((point) => verticalExtent(point, LABEL_HEIGHT / 2)),
    ),
  ];
  const columnStarts = unique(strip.boxes.map(({ x }) => x - BOX_WIDTH / 2 - HEAD - 3)).sort((a, b) => a - b);
  const { width, height, place, rowAt, path } = wrap(columnStarts, extremes, strip.width, maxWidth);
  const boxes = strip.boxes.map((box) => {
    const { x, y } = place(box);
    return { ...box, x: x - BOX_WIDTH / 2, y: y - box.height / 2 };
  });
  const lines = strip.lines.map(({ arrow, label, tip, base, start, end, via }) => {
    const [point, back] = [place(tip), place(base)];
    // A line that turns into the next row must first pass its label.
    const turns = via.length === 0 && rowAt(start.x) !== rowAt(end.x);
    return {
      arrow,
      path: path([start, ...(turns ? [label] : via), end]),
      head: `M${point.x},${point.y}l${(back.x - point.x) * 1.15},-4.5v9z`,
      label: place(label),
    };
  });
  const loops = boxes.flatMap((box) =>
    box.node.arrows.filter(({ from, to }) => from === to).map((arrow) => selfLoop(arrow, box)),
  );
  return { width, height, boxes, lines: [...lines, ...loops] };
}
