/** V8 hashes a string of over 16,383 characters by its length alone, which would make a map of them quadratic. */
const LONGEST_KEY = 16_000;

export type Numbering = (text: string) => number;

/** Equal texts get the same number, from 1. */
export function newNumbering(): Numbering {
  const [short, long] = [new Map<string, number>(), new Map<string, number>()];
  function numberIn(numbers: Map<string, number>, key: string): number {
    const known = numbers.get(key);
    if (known) return known;
    const next = short.size + long.size + 1;
    // A slice of a string keeps the whole of it in memory, and a copy does not.
    numbers.set(structuredClone(key), next);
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
