import { fisher, SIGNIFICANCE, type Tally, trialsToSettle } from '../util/statistics.ts';
import { say, type Text } from '../util/text.ts';

export interface Interval {
  low: number;
  high: number;
}

/** Fisher's test of two variants, by their names, on one measure. */
export interface Comparison<Metric extends string = string> {
  a: string;
  b: string;
  metric: Metric;
  p: number;
  conclusive: boolean;
  /** The name of the variant that did better. Null unless the difference is conclusive. */
  better: string | null;
  /** About how many repeats would settle a difference of this size. Null where it is settled, or none was seen. */
  repeatsToSettle: number | null;
}

export const pairsOf = <Item>(items: Item[]): [Item, Item][] =>
  items.flatMap((a, position) => items.slice(position + 1).map((b): [Item, Item] => [a, b]));

/**
 * Returns no comparison if a side has no reply. `perRepeat` is the number of trials that one repeat adds to each side.
 */
export function compareTallies<Metric extends string>(
  { moreIsBetter, ...of }: Pick<Comparison<Metric>, 'a' | 'b' | 'metric'> & { moreIsBetter: boolean },
  [a, b]: [Tally, Tally],
  repeats: number,
  perRepeat = 1,
): Comparison<Metric>[] {
  if (a.n === 0 || b.n === 0) return [];
  const p = fisher(a, b);
  const conclusive = p < SIGNIFICANCE;
  const trials = conclusive ? null : trialsToSettle(a, b);
  const winner = a.k / a.n > b.k / b.n === moreIsBetter ? of.a : of.b;
  return [
    {
      ...of,
      p,
      conclusive,
      better: conclusive ? winner : null,
      repeatsToSettle: trials && Math.max(repeats, Math.ceil(trials / perRepeat)),
    },
  ];
}

export function conclusionOf({ p, better, repeatsToSettle }: Comparison): Text {
  const stated = p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`;
  if (better !== null)
    return say(`${stated}, conclusive: “${better}” is better`, `${stated}，差異顯著：「${better}」比較好`);
  if (repeatsToSettle === null)
    return say(`${stated}, inconclusive: no difference was seen`, `${stated}，尚無定論：沒有看到差異`);
  return say(
    `${stated}, inconclusive: about ${repeatsToSettle} repeats would settle it`,
    `${stated}，尚無定論：大約重複 ${repeatsToSettle} 次才能確定`,
  );
}
