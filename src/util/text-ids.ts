/** V8 hashes a string of over 16,383 characters by its length alone, which would make a map of them quadratic. */
const LONGEST_KEY = 16_000;

export type Numbering = (text: string) => number;

/** Equal texts get the same number, from 1. `kept` gives what is held of a new text. */
export function newNumbering(kept = (text: string) => text): Numbering {
  const [short, long] = [new Map<string, number>(), new Map<string, number>()];
  function numberIn(numbers: Map<string, number>, key: string): number {
    const known = numbers.get(key);
    if (known) return known;
    const next = short.size + long.size + 1;
    numbers.set(kept(key), next);
    return next;
  }
  // A long prompt comes again in the next call, and comparing it is quicker than hashing it.
  let last = { text: '', number: 0 };
  return (text) => {
    if (text.length <= LONGEST_KEY) return numberIn(short, text);
    if (text === last.text) return last.number;
    const chunks: number[] = [];
    for (let at = 0; at < text.length; at += LONGEST_KEY)
      chunks.push(numberIn(short, text.slice(at, at + LONGEST_KEY)));
    last = { text, number: numberIn(long, chunks.join()) };
    return last.number;
  };
}

/** For a numbering that outlives the bodies that its texts are cut from. A slice would keep its whole body in memory. */
export const newLastingNumbering = (): Numbering => newNumbering((text) => structuredClone(text));
