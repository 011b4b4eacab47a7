import { addTo, groupBy } from '../../util/group-by.ts';
import { unique } from '../../util/json.ts';

/** One value for each run: `a` is from the earlier run, and `b` from the later one. */
export interface Pair<Value> {
  a: Value;
  b: Value;
}

export const SIDES = ['a', 'b'] as const;

export const mapPair = <Item, Value>(
  { a, b }: Pair<Item>,
  read: (item: Item, side: keyof Pair<Item>) => Value,
): Pair<Value> => ({ a: read(a, 'a'), b: read(b, 'b') });

/** The items that only one of the two sides has. */
export const uniqueToEach = ({ a, b }: Pair<string[]>): Pair<string[]> => {
  const [inA, inB] = [new Set(a), new Set(b)];
  return { a: unique(a).filter((item) => !inB.has(item)), b: unique(b).filter((item) => !inA.has(item)) };
};

export const differ = (sets: Pair<string[]>): boolean =>
  Object.values(uniqueToEach(sets)).some(({ length }) => length > 0);

export interface SetChange {
  added: string[];
  removed: string[];
}

export function setChange(sets: Pair<string[]>): SetChange {
  const { a, b } = uniqueToEach(sets);
  return { added: b, removed: a };
}

/** Pairs the items of two lists in rounds. Each round sees only what the earlier ones left. */
export class Matching<Item> {
  readonly #lists: Pair<Item[]>;
  readonly #pairs: Pair<Item>[] = [];
  readonly #taken = { a: new Set<Item>(), b: new Set<Item>() };

  constructor(lists: Pair<Item[]>) {
    this.#lists = lists;
  }

  get left(): Pair<Item[]> {
    return mapPair(this.#lists, (items, side) => items.filter((item) => !this.#taken[side].has(item)));
  }

  #take({ a, b }: Pair<Item>): void {
    if (this.#taken.a.has(a) || this.#taken.b.has(b)) return;
    this.#pairs.push({ a, b });
    this.#taken.a.add(a);
    this.#taken.b.add(b);
  }

  /** Items with equal keys, in order. */
  byKey(keyOf: (item: Item) => string | number): void {
    const { a, b } = this.left;
    if (a.length === 0 || b.length === 0) return;
    const waiting = groupBy(b.toReversed(), keyOf);
    for (const item of a) {
      const other = waiting.get(keyOf(item))?.pop();
      if (other !== undefined) this.#take({ a: item, b: other });
    }
  }

  /** The best scores first. A score of 0 makes no pair. */
  byScore(scoreOf: (pair: Pair<Item>) => number): void {
    const { a, b } = this.left;
    const scored = a.flatMap((one) =>
      b.flatMap((other) => {
        const score = scoreOf({ a: one, b: other });
        return score > 0 ? { a: one, b: other, score } : [];
      }),
    );
    for (const pair of scored.sort((x, y) => y.score - x.score)) this.#take(pair);
  }

  /** Every item once: the pairs, and what has no counterpart. */
  get result(): Pair<Item | undefined>[] {
    const { a, b } = this.left;
    return [
      ...this.#pairs,
      ...a.map((item) => ({ a: item, b: undefined })),
      ...b.map((item) => ({ a: undefined, b: item })),
    ];
  }
}

/**
 * Sorts in the later run's order. An item that only the earlier run has stays after the item that preceded it there.
 */
export function inRunOrder<Item, Paired extends Pair<Item | undefined>>(
  pairs: Paired[],
  positionOf: (item: Item) => number,
): Paired[] {
  const sorted = (side: 'a' | 'b') =>
    pairs
      .flatMap((pair) => (pair[side] === undefined ? [] : { pair, at: positionOf(pair[side] as Item) }))
      .sort((x, y) => x.at - y.at)
      .map(({ pair }) => pair);
  const following = new Map<Paired | undefined, Paired[]>();
  let previous: Paired | undefined;
  for (const pair of sorted('a')) {
    if (pair.b !== undefined) previous = pair;
    else addTo(following, previous, pair);
  }
  return [
    ...(following.get(undefined) ?? []),
    ...sorted('b').flatMap((pair) => [pair, ...(following.get(pair) ?? [])]),
  ];
}
