/** Blue, purple, teal, orange and pink, as OKLCH hues. */
const FIRST_HUES = [262, 305, 185, 60, 0];
const hues = [...FIRST_HUES];

function middleOfWidestGap(): number {
  const sorted = hues.toSorted((a, b) => a - b);
  const gaps = sorted.map((from, position) => ({ from, width: (sorted[position + 1] ?? 360) - from }));
  const { from, width } = gaps.reduce((widest, gap) => (gap.width > widest.width ? gap : widest));
  return from + width / 2;
}

/**
 * The colour of the role at this position. After the first five, the hues are closer together, so lightness varies too.
 */
export function roleColour(position: number): string {
  while (hues.length <= position) hues.push(middleOfWidestGap());
  const shift = position < FIRST_HUES.length ? 0 : position % 2 ? -0.12 : 0.07;
  return `oklch(calc(var(--role-lightness) + ${shift}) 0.17 ${hues[position]})`;
}
