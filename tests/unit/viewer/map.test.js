import fc from 'fast-check';
import { expect, test } from 'vitest';
import { handoffPairs } from '../../../src/analysis/handoffs/index.ts';
import { readRun } from '../../../src/apps/index.ts';
import { graphOf } from '../../../viewer/run/map/graph.ts';
import { layOut } from '../../../viewer/run/map/layout.ts';
import { BOX_WIDTH } from '../../../viewer/run/map/sizes.ts';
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
  const roles = Array.from({ length: 15 }, (_, position) => ({
    id: `role-${position}`,
    name: { en: 'Role', zh: '角色' },
  }));
  const arrows = pairs.map(([from, to]) => ({
    id: `${from}~${to}`,
    from: roles[from],
    to: roles[to],
    kind: 'text',
    deliveries: [{}],
    findings: [],
  }));
  return {
    arrows,
    nodes: roles.map((role) => ({
      role,
      nestedRuns: [],
      failedTools: [],
      retrievals: [],
      arrows: arrows.filter(({ from }) => from === role),
    })),
  };
}

test('any graph is laid out with every arrow, and with boxes and labels inside the frame and off the boxes', () => {
  const pairs = fc.uniqueArray(fc.tuple(fc.nat(14), fc.nat(14)), {
    minLength: 1,
    maxLength: 30,
    size: 'max',
    selector: String,
  });
  fc.assert(
    fc.property(pairs, fc.constantFrom(600, 1100, Infinity), (given, maxWidth) => {
      const { width, height, boxes, lines } = layOut(graphFrom(given), maxWidth);
      expect(width).toBeLessThanOrEqual(maxWidth);
      const boxesAt = ({ x, y }) =>
        boxes.filter((box) => x >= box.x && x <= box.x + BOX_WIDTH && y >= box.y && y <= box.y + box.height);
      const corners = boxes.flatMap(({ x, y, height: own }) => [
        { x, y },
        { x: x + BOX_WIDTH, y: y + own },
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
