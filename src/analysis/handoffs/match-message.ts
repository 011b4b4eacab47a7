// Assigns the words of one message to the earlier replies that they could have come from.
import type { Turn } from '../../model/run.ts';
import { addTo } from '../../util/group-by.ts';
import { breaksOff, endIn, isSignificantMatch, isWhole, type MatchLocation } from './significance.ts';
import type { Source, SourceMatch } from './sources.ts';
import type { Words } from './words.ts';

export type Extent = 'whole' | 'part' | 'cut';

export interface ReceivedText {
  source: Source;
  received: string;
  extent: Extent;
}

export interface Receiver extends MatchLocation {
  thread: number;
  /** The calls that a thread has been handed text by. */
  sendersTo(thread: number): ReadonlySet<Turn>;
}

/** A short match counts if it lies next to a significant one of the same source: it is the rest of that text after an edit. */
const CONTINUATION = { weight: 12, withinWords: 12 };

/** A match that reaches a source's own start or end beats one that chance made a word or two longer. */
const EDGE_WORDS = 3;

/** Sorts the longest first. Ties go to a whole text, then the thread's own, then the writer before a copier, then the latest. */
function bestFirst(matches: SourceMatch[], receiver: Receiver): SourceMatch[] {
  const covered = new Map<Source, number>();
  const writers = new Map<string, Turn[]>();
  const placeOf = ({ start, end }: SourceMatch) => `${start} ${end}`;
  for (const match of matches) {
    covered.set(match.source, (covered.get(match.source) ?? 0) + match.end - match.start);
    addTo(writers, placeOf(match), match.source.turn);
  }
  const rankOf = (match: SourceMatch) => {
    const { thread, call } = match.source.turn;
    const isCopy = writers.get(placeOf(match))?.some((writer) => receiver.sendersTo(thread).has(writer));
    const traits = [isWhole(match), thread === receiver.thread, covered.get(match.source), !isCopy];
    const edges = Number(match.at === 0) + Number(endIn(match) === match.source.words.length);
    return [match.end - match.start + edges * EDGE_WORDS, ...traits.map(Number), call.index];
  };
  return matches
    .map((match) => ({ match, rank: rankOf(match) }))
    .sort((a, b) => b.rank.map((value, position) => value - (a.rank[position] ?? 0)).find(Boolean) ?? 0)
    .map(({ match }) => match);
}

/** The match from its first unclaimed word up to the next claimed one. */
function unclaimed(match: SourceMatch, claimed: Uint8Array): SourceMatch | null {
  let start = match.start;
  while (start < match.end && claimed[start]) start++;
  let end = start;
  while (end < match.end && !claimed[end]) end++;
  return end > start ? { source: match.source, start, end, at: match.at + start - match.start } : null;
}

/** The request's text from one match to another, with the marks around it that the source has too. */
function stretchOf(words: Words, first: SourceMatch, last: SourceMatch, isCut: boolean): string {
  const { words: own } = first.source;
  const next = endIn(last);
  let [from, to] = [words.startOf(first.start), words.endOf(last.end - 1)];
  const [lead, tail] = [own.gap(first.at), own.gap(next) + (isCut ? own.word(next) : '')];
  const mayLead = first.at === 0 ? lead : (/\S*$/.exec(lead.slice(-8))?.[0] ?? '');
  for (let at = mayLead.length - 1; at >= 0 && words.text[from - 1] === mayLead[at]; at--) from--;
  for (let at = 0; at < tail.length && words.text[to]?.toLowerCase() === tail[at]; at++) to++;
  return words.text.slice(from, to).trim();
}

function receiptOf(source: Source, [best, ...others]: [SourceMatch, ...SourceMatch[]], words: Words): ReceivedText {
  if (isWhole(best)) {
    const received = stretchOf(words, best, best, false);
    // Backslashes and entities that the model wrote itself are no escapes.
    return {
      source,
      extent: 'whole',
      received: received === source.words.text.trim() ? source.written.trim() : received,
    };
  }
  const inOrder = [best, ...others].sort((a, b) => a.start - b.start);
  const [first = best, last = best] = [inOrder[0], inOrder.at(-1)];
  const isCut = inOrder.every(({ at }) => at <= last.at) && breaksOff(last, words);
  return { source, extent: isCut ? 'cut' : 'part', received: stretchOf(words, first, last, isCut) };
}

/** `claimed` has 1 for each word that a call wrote. */
export function matchMessage(words: Words, matches: SourceMatch[], receiver: Receiver) {
  const claimed = new Uint8Array(words.length);
  const byPiece = new Map<Source, [SourceMatch, ...SourceMatch[]]>();
  const isContinuation = (match: SourceMatch) =>
    words.weight(match.start, match.end) >= CONTINUATION.weight &&
    byPiece
      .get(match.source)
      ?.slice(-50)
      .some(({ start, end }) => Math.max(match.start - end, start - match.end) <= CONTINUATION.withinWords);
  for (const candidate of bestFirst(matches, receiver)) {
    const match = unclaimed(candidate, claimed);
    if (!match || !(isSignificantMatch(match, words, receiver) || isContinuation(match))) continue;
    claimed.fill(1, match.start, match.end);
    addTo(byPiece, match.source, match);
  }
  const receipts = [...byPiece]
    .sort(([, [a]], [, [b]]) => a.start - b.start)
    .map(([source, own]) => receiptOf(source, own, words));
  return { claimed, receipts };
}
