import { diffArrays, diffLines } from 'diff';

/** Text that two texts share, or what one has in place of the other's. */
export type Block = { same: string } | { removed: string; added: string };

/** Texts that need more edits than this have so little in common that they are shown as one change. */
const MAX_EDITS = 2000;

export function diffBlocks(before: string, after: string): Block[] {
  const changes = diffLines(`${before}\n`, `${after}\n`, { maxEditLength: MAX_EDITS, stripTrailingCr: true });
  if (!changes) return [{ removed: before, added: after }];
  const blocks: Block[] = [];
  for (const { added, removed, value } of changes) {
    const last = blocks.at(-1);
    const text = value.replace(/\n$/, '');
    if (added && last && 'added' in last) last.added = text;
    else blocks.push(added || removed ? { removed: removed ? text : '', added: added ? text : '' } : { same: text });
  }
  return blocks;
}

const MAX_WORD_EDITS = 400;

/** A token is a number or a word. Chinese and Japanese have no spaces, so each of their characters is a token. */
const WORD =
  /\[key\]|\d{1,40}(?:[.,]\d{1,40}){1,4}|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{M}\p{N}_]){1,200}|[\s\S]/gu;

/** Pieces of text, such as dates and ids, that may differ without counting as a change. */
export interface Tolerance<Piece extends { text: string } = { text: string }> {
  find(text: string): Iterable<Piece & { index: number }>;
  isSame(was: Piece, is: Piece): boolean;
}

interface Word {
  text: string;
  isTolerated?: true;
}

function wordsOf(text: string, tolerance?: Tolerance): Word[] {
  const plain = (part: string) => (part.match(WORD) ?? []).map((word) => ({ text: word }));
  const parts: Word[][] = [];
  let from = 0;
  for (const piece of tolerance?.find(text) ?? []) {
    parts.push(plain(text.slice(from, piece.index)), [{ ...piece, isTolerated: true }]);
    from = piece.index + piece.text.length;
  }
  return [...parts, plain(text.slice(from))].flat();
}

type IsSame = (a: Word | undefined, b: Word | undefined) => boolean;

const comparatorFor =
  (tolerance?: Tolerance): IsSame =>
  (a, b) =>
    tolerance && a?.isTolerated && b?.isTolerated ? tolerance.isSame(a, b) : a?.text === b?.text;

function blocksOf(changes: { added: boolean; removed: boolean; value: Word[] }[]): Block[] {
  const blocks: Block[] = [];
  for (const [position, { added, removed, value }] of changes.entries()) {
    const [text, last] = [value.map((word) => word.text).join(''), blocks.at(-1)];
    // A space between two changed words is part of the change, so that it reads as a phrase.
    const joins = text === ' ' && position < changes.length - 1;
    if (last && 'added' in last && (added || removed || joins)) {
      if (!added) last.removed += text;
      if (!removed) last.added += text;
    } else if (text)
      blocks.push(added || removed ? { removed: removed ? text : '', added: added ? text : '' } : { same: text });
  }
  return blocks;
}

/** For texts with too many changes to list: all that lies between their common start and end. */
function asOneChange(was: Word[], is: Word[], isSame: IsSame) {
  const most = Math.min(was.length, is.length);
  let [start, end] = [0, 0];
  while (start < most && isSame(was[start], is[start])) start++;
  while (start + end < most && isSame(was.at(-1 - end), is.at(-1 - end))) end++;
  return [
    { added: false, removed: false, value: is.slice(0, start) },
    { added: false, removed: true, value: was.slice(start, was.length - end) },
    { added: true, removed: false, value: is.slice(start, is.length - end) },
    { added: false, removed: false, value: is.slice(is.length - end) },
  ];
}

/** Compares two texts word by word. Text that `tolerance` allows to differ is shown as it is in `after`. */
export function diffWords(before: string, after: string, tolerance?: Tolerance): Block[] {
  const [was, is, comparator] = [wordsOf(before, tolerance), wordsOf(after, tolerance), comparatorFor(tolerance)];
  const changes = diffArrays(was, is, { comparator, maxEditLength: MAX_WORD_EDITS });
  return blocksOf(changes ?? asOneChange(was, is, comparator));
}

/** Like `diffWords`, but null where the texts are too different for marked words to help. */
export function diffWithin(before: string, after: string, tolerance?: Tolerance): Block[] | null {
  if (!before || !after) return null;
  const [was, is] = [wordsOf(before, tolerance), wordsOf(after, tolerance)];
  const maxEditLength = Math.min(MAX_WORD_EDITS, Math.max(4, Math.ceil((was.length + is.length) / 4)));
  const changes = diffArrays(was, is, { comparator: comparatorFor(tolerance), maxEditLength });
  return changes ? blocksOf(changes) : null;
}

const MAX_LIST_EDITS = 200;

/**
 * Pairs the positions of two lists: first the items with equal keys, then those between them that replaced each other.
 * An item that was added or removed has -1 on the other side.
 */
export function alignLists<Key>(before: Key[], after: Key[]): [number, number][] {
  const changes = diffArrays(before, after, { maxEditLength: MAX_LIST_EDITS }) ?? [
    { removed: true, added: false, count: before.length },
    { removed: false, added: true, count: after.length },
  ];
  const pairs: [number, number][] = [];
  let [from, to] = [0, 0];
  for (const [position, { added, removed, count }] of changes.entries()) {
    if (added && changes[position - 1]?.removed) continue;
    const next = changes[position + 1];
    const [gone, come] = [added ? 0 : count, removed ? (next?.added ? next.count : 0) : count];
    for (let nth = 0; nth < Math.max(gone, come); nth++)
      pairs.push([nth < gone ? from + nth : -1, nth < come ? to + nth : -1]);
    from += gone;
    to += come;
  }
  return pairs;
}
