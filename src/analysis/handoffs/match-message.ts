// Shares out the words of one message among the pieces that they could have come from.
import type { Turn } from '../../model/run.ts';
import { addTo } from '../../util/group-by.ts';
import { breaksOff, type Destination, endIn, isTelling, isWhole } from './significance.ts';
import type { Match, Piece } from './sources.ts';
import type { Words } from './words.ts';

export type Extent = 'whole' | 'part' | 'cut';

export interface Receipt {
  piece: Piece;
  received: string;
  extent: Extent;
}

export interface Receiver extends Destination {
  thread: number;
  /** The calls that a thread has been handed text by. */
  sourcesOf(thread: number): ReadonlySet<Turn>;
}

/** Next to a telling match, a lesser one of the same piece is the rest of it, after a change. */
const SEQUEL = { weight: 12, withinWords: 12 };

/** A match that reaches a piece's own start or end beats one that chance made a word or two longer. */
const EDGE_WORDS = 3;

/** The longest first. Of equals: a whole text, the thread's own, the writer before a copier, and then the latest. */
function bestFirst(matches: Match[], receiver: Receiver): Match[] {
  const covered = new Map<Piece, number>();
  const writers = new Map<string, Turn[]>();
  const placeOf = ({ start, end }: Match) => `${start} ${end}`;
  for (const match of matches) {
    covered.set(match.piece, (covered.get(match.piece) ?? 0) + match.end - match.start);
    addTo(writers, placeOf(match), match.piece.turn);
  }
  const rankOf = (match: Match) => {
    const { thread, call } = match.piece.turn;
    const isCopy = writers.get(placeOf(match))?.some((writer) => receiver.sourcesOf(thread).has(writer));
    const traits = [isWhole(match), thread === receiver.thread, covered.get(match.piece), !isCopy];
    const edges = Number(match.at === 0) + Number(endIn(match) === match.piece.words.length);
    return [match.end - match.start + edges * EDGE_WORDS, ...traits.map(Number), call.index];
  };
  return matches
    .map((match) => ({ match, rank: rankOf(match) }))
    .sort((a, b) => b.rank.map((value, position) => value - (a.rank[position] ?? 0)).find(Boolean) ?? 0)
    .map(({ match }) => match);
}

/** The match from its first unclaimed word up to the next claimed one. */
function unclaimed(match: Match, claimed: Uint8Array): Match | null {
  let start = match.start;
  while (start < match.end && claimed[start]) start++;
  let end = start;
  while (end < match.end && !claimed[end]) end++;
  return end > start ? { piece: match.piece, start, end, at: match.at + start - match.start } : null;
}

/** The request's text from one match to another, with the marks around it that the piece has too. */
function stretchOf(words: Words, first: Match, last: Match, isCut: boolean): string {
  const { words: own } = first.piece;
  const next = endIn(last);
  let [from, to] = [words.startOf(first.start), words.endOf(last.end - 1)];
  const [lead, tail] = [own.gap(first.at), own.gap(next) + (isCut ? own.word(next) : '')];
  const mayLead = first.at === 0 ? lead : (/\S*$/.exec(lead.slice(-8))?.[0] ?? '');
  for (let at = mayLead.length - 1; at >= 0 && words.text[from - 1] === mayLead[at]; at--) from--;
  for (let at = 0; at < tail.length && words.text[to]?.toLowerCase() === tail[at]; at++) to++;
  return words.text.slice(from, to).trim();
}

function receiptOf(piece: Piece, [best, ...others]: [Match, ...Match[]], words: Words): Receipt {
  if (isWhole(best)) {
    const received = stretchOf(words, best, best, false);
    // Backslashes and entities that the model wrote itself are no escapes.
    return { piece, extent: 'whole', received: received === piece.words.text.trim() ? piece.written.trim() : received };
  }
  const inOrder = [best, ...others].sort((a, b) => a.start - b.start);
  const [first = best, last = best] = [inOrder[0], inOrder.at(-1)];
  const isCut = inOrder.every(({ at }) => at <= last.at) && breaksOff(last, words);
  return { piece, extent: isCut ? 'cut' : 'part', received: stretchOf(words, first, last, isCut) };
}

/** `claimed` has 1 for each word that a call wrote. */
export function receive(words: Words, matches: Match[], receiver: Receiver) {
  const claimed = new Uint8Array(words.length);
  const byPiece = new Map<Piece, [Match, ...Match[]]>();
  const isSequel = (match: Match) =>
    words.weight(match.start, match.end) >= SEQUEL.weight &&
    byPiece
      .get(match.piece)
      ?.slice(-50)
      .some(({ start, end }) => Math.max(match.start - end, start - match.end) <= SEQUEL.withinWords);
  for (const candidate of bestFirst(matches, receiver)) {
    const match = unclaimed(candidate, claimed);
    if (!match || !(isTelling(match, words, receiver) || isSequel(match))) continue;
    claimed.fill(1, match.start, match.end);
    addTo(byPiece, match.piece, match);
  }
  const receipts = [...byPiece]
    .sort(([, [a]], [, [b]]) => a.start - b.start)
    .map(([piece, own]) => receiptOf(piece, own, words));
  return { claimed, receipts };
}
