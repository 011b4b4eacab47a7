// Folds a layout that is one long strip into rows, as a ribbon is folded. Every second row runs from right to left and
// is upside down, so the lines that go on to the next row turn round each other without crossing.

import type { Point } from '@dagrejs/dagre';

export interface Wrapping {
  width: number;
  height: number;
  /** Where a point of the strip is drawn. */
  place(point: Point): Point;
  /** The row that holds an x of the strip. */
  rowAt(x: number): number;
  /** The SVG path through points of the strip, which are in order from left to right. */
  path(points: Point[]): string;
}

/** The room beside the rows, for the lines that turn. */
const TURN_WIDTH = 36;
const ROW_GAP = 6;

/** The curve is level at both ends, so that a line leaves and meets a box squarely. */
const curve = (from: Point, to: Point) =>
  `C${(from.x + to.x) / 2},${from.y} ${(from.x + to.x) / 2},${to.y} ${to.x},${to.y}`;

/** The x at which each row starts. Each row takes as many columns as fit, and at least one. */
function rowStarts(columnStarts: number[], stripWidth: number, maxWidth: number): number[] {
  const starts = [0];
  if (stripWidth <= maxWidth) return starts;
  for (const [at, start] of columnStarts.entries()) {
    const end = columnStarts[at + 1] ?? stripWidth;
    if (at > 0 && end - (starts.at(-1) ?? 0) > maxWidth - 2 * TURN_WIDTH) starts.push(start);
  }
  return starts;
}

/** A row may begin at any of `columnStarts`. `extremes` are the points that must stay inside the picture. */
export function wrap(columnStarts: number[], extremes: Point[], stripWidth: number, maxWidth: number): Wrapping {
  const starts = rowStarts(columnStarts, stripWidth, maxWidth);
  const rowAt = (x: number) =>
    Math.max(
      0,
      starts.findLastIndex((start) => start <= x),
    );
  const margin = starts.length > 1 ? TURN_WIDTH : 0;
  const rowWidth = Math.max(...starts.map((start, row) => (starts[row + 1] ?? stripWidth) - start));
  let height = -ROW_GAP;
  const rows = starts.map((start, row) => {
    const heights = extremes.filter(({ x }) => rowAt(x) === row).map(({ y }) => y);
    const [min, max, top] = [Math.min(...heights), Math.max(...heights), height + ROW_GAP];
    height = top + max - min;
    return { start, min, max, top };
  });

  function placeIn(row: number, { x, y }: Point): Point {
    const { start = 0, min = 0, max = 0, top = 0 } = rows[row] ?? {};
    return row % 2
      ? { x: margin + rowWidth - (x - start), y: top + max - y }
      : { x: margin + x - start, y: top + y - min };
  }

  /** Leaves a row at the height of `from`, and enters the next at the height of `to`. */
  function turn(row: number, from: Point, to: Point): string {
    const [x, outwards] = row % 2 ? [margin, -1] : [margin + rowWidth, 1];
    const [leaving, entering] = [placeIn(row, from).y, placeIn(row + 1, to)];
    const bulge = x + outwards * Math.min(1.25 * TURN_WIDTH, 16 + (entering.y - leaving) / 8);
    return `H${x}C${bulge},${leaving} ${bulge},${entering.y} ${x},${entering.y}H${entering.x}`;
  }

  const place = (point: Point) => placeIn(rowAt(point.x), point);
  const path = (points: Point[]) =>
    points
      .map((point, at) => {
        const [before, placed] = [points[at - 1], place(point)];
        if (!before) return `M${placed.x},${placed.y}`;
        return rowAt(before.x) < rowAt(point.x) ? turn(rowAt(before.x), before, point) : curve(place(before), placed);
      })
      .join('');
  return { width: rowWidth + 2 * margin, height, place, rowAt, path };
}
