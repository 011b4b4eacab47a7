import { sum } from './json.ts';

/** `k` out of `n`. */
export interface Tally {
  k: number;
  n: number;
}

export const SIGNIFICANCE = 0.05;
const Z_95 = 1.959964;
const Z_POWER_80 = 0.841621;

/** The 95% Wilson score interval. With no data it is the whole range. */
export function wilson({ k, n }: Tally): { low: number; high: number } {
  if (n === 0) return { low: 0, high: 1 };
  const centre = k + Z_95 ** 2 / 2;
  const spread = Z_95 * Math.sqrt((k * (n - k)) / n + Z_95 ** 2 / 4);
  return {
    low: k === 0 ? 0 : (centre - spread) / (n + Z_95 ** 2),
    high: k === n ? 1 : (centre + spread) / (n + Z_95 ** 2),
  };
}

const logChoose = (n: number, k: number) =>
  sum(Array.from({ length: k }, (_, step) => Math.log((n - step) / (step + 1))));

/** Fisher's exact test, two-sided: the chance of any table that is no likelier than the one seen. */
export function fisher(a: Tally, b: Tally): number {
  const hits = a.k + b.k;
  const tables = logChoose(a.n + b.n, hits);
  const chance = (inA: number) => Math.exp(logChoose(a.n, inA) + logChoose(b.n, hits - inA) - tables);
  const fewest = Math.max(0, hits - b.n);
  const chances = Array.from({ length: Math.min(a.n, hits) - fewest + 1 }, (_, step) => chance(fewest + step));
  // The margin allows for rounding, since mirrored tables are exactly equally likely.
  const seen = chance(a.k) * (1 + 1e-7);
  return Math.min(1, sum(chances.filter((other) => other <= seen)));
}

/**
 * Trials for each side that would show a difference of the size seen, four times in five (Fleiss's formula with
 * its continuity correction). Null where none was seen.
 */
export function trialsToSettle(a: Tally, b: Tally): number | null {
  const [p, q] = [a.k / a.n, b.k / b.n];
  const gap = Math.abs(p - q);
  if (!(gap > 0)) return null;
  const pooled = (p + q) / 2;
  const plain =
    ((Z_95 * Math.sqrt(2 * pooled * (1 - pooled)) + Z_POWER_80 * Math.sqrt(p * (1 - p) + q * (1 - q))) / gap) ** 2;
  return Math.ceil((plain / 4) * (1 + Math.sqrt(1 + 4 / (plain * gap))) ** 2);
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}
