import { addTo } from '../../../../util/group-by.ts';

/**
 * A line that occurs more often than this is searched for only near its expected position, which keeps the search
 * linear.
 */
const REACH = 20;

interface Link {
  left: number;
  right: number;
  before: Link | undefined;
}

/**
 * The longest common subsequence of equal keys, by Hunt and Szymanski's method. A diff would take quadratic time if the
 * lists differ much. A null key matches nothing.
 */
export function anchorsOf(lefts: (string | null)[], rights: (string | null)[]): [left: number, right: number][] {
  const places = new Map<string | null, number[]>();
  for (const [at, key] of lefts.entries()) if (key !== null) addTo(places, key, at);
  const turns = new Map<string | null, number>();
  const ends: Link[] = [];
  for (const [right, key] of rights.entries()) {
    const turn = turns.get(key) ?? 0;
    turns.set(key, turn + 1);
    for (const left of (places.get(key) ?? []).slice(Math.max(0, turn - REACH), turn + REACH).reverse()) {
      let [low, high] = [0, ends.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if ((ends[middle]?.left ?? left) < left) low = middle + 1;
        else high = middle;
      }
      if (ends[low]?.left !== left) ends[low] = { left, right, before: ends[low - 1] };
    }
  }
  const pairs: [number, number][] = [];
  for (let link = ends.at(-1); link; link = link.before) pairs.push([link.left, link.right]);
  return pairs.reverse();
}
