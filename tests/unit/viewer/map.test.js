import fc from 'fast-check';
import { expect, test } from 'vitest';
import { handoffPairs } from '../../../src/analysis/handoffs/index.ts';
import { readRun } from '../../../src/apps/index.ts';
import { graphOf } from '../../../viewer/run/map/graph.ts';
import { BOX, layOut } from '../../../viewer/run/map/layout.ts';
import { reviewLoop } from '../../support/review-loop.js';

const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);

test('arrows count what inspect counts, a rewrite is a loop, and each finding is pinned where it arose', () => {
  const run = readRun(reviewLoop());
  const { nodes, arrows } = graphOf(run);
  expect(arrows.map((arrow) => [arrow.from.name.en, arrow.to.name.en, arrow.isLoop, rulesOf(arrow)])).toEqual([
    ['Author', 'Editor', false, []],
    ['Editor', 'Author', true, []],
    ['Author', 'Printer', false, ['handoff-cut']],
  ]);
  expect(arrows.flatMap(({ deliveries }) => deliveries)).toHaveLength(handoffPairs(run).length);
  expect(nodes.map(rulesOf)).toEqual([[], [], ['call-failed']]);
});

function graphFrom(pairs) {
  const roles = Array.from({ length: 12 }, (_, position) => ({ id: `role-${position}` }));
  const arrows = pairs.map(([from, to]) => ({
    id: `${from}~${to}`,
    from: roles[from],
    to: roles[to],
    deliveries: [{}],
    findings: [],
  }));
  return { arrows, nodes: roles.map((role) => ({ role, arrows: arrows.filter(({ from }) => from === role) })) };
}

test('any graph is laid out with every arrow, and with boxes and labels inside the frame and off the boxes', () => {
  const pairs = fc.uniqueArray(fc.tuple(fc.nat(11), fc.nat(11)), {
    minLength: 1,
    maxLength: 30,
    size: 'max',
    selector: String,
  });
  fc.assert(
    fc.property(pairs, (given) => {
      const { width, height, boxes, lines } = layOut(graphFrom(given));
      const boxesAt = ({ x, y }) =>
        boxes.filter((box) => x >= box.x && x <= box.x + BOX.width && y >= box.y && y <= box.y + BOX.height);
      const corners = boxes.flatMap(({ x, y }) => [
        { x, y },
        { x: x + BOX.width, y: y + BOX.height },
      ]);
      const labels = lines.map(({ label }) => label);
      expect(lines).toHaveLength(given.length);
      expect(lines.map(({ path, head }) => path + head).join()).not.toContain('NaN');
      expect([...corners, ...labels].every(({ x, y }) => x >= 0 && y >= 0 && x <= width && y <= height)).toBe(true);
      expect(corners.every((corner) => boxesAt(corner).length === 1)).toBe(true);
      expect(labels.flatMap(boxesAt)).toEqual([]);
    }),
    { seed: 12, numRuns: 40 },
  );
});
