/** The Dice coefficient: 1 for equal sets, and 0 for sets that share nothing. */
export function similarity<Item>(a: Set<Item>, b: Set<Item>): number {
  return a.size + b.size === 0 ? 1 : (2 * sharedCount(a, b)) / (a.size + b.size);
}

export function sharedCount<Item>(a: Set<Item>, b: Set<Item>): number {
  let shared = 0;
  for (const item of a) if (b.has(item)) shared++;
  return shared;
}

/** A text's words, in lower case. Chinese has no spaces, so each of its characters is one. */
export const wordSet = (text: string): Set<string> =>
  new Set(
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}]){1,200}/gu),
  );
