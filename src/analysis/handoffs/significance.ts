// Decides whether a match is more than chance, and whether it was broken off.
import { isLineEdge, isLineStart, type SourceMatch } from './sources.ts';
import { SHINGLE_WEIGHT, type Words } from './words.ts';

/** The shortest match that counts as a hand-off, in letters, for each kind of match. */
const MIN_LETTERS = {
  beyondChance: 80,
  stretch: 40,
  opening: 24,
  amidWords: 20,
  openingToMidWord: 16,
  line: 12,
  reply: 12,
  alone: 4,
};

/** A text made only of these words, such as "OK, thank you", could have come from anyone. */
const STOCK_WORDS = new Set(
  `a about accept accepted again ahead all am an and answer any anything approve approved are assist be can complete completed
  continue correct course day do does done else error fail failed false fine finished for go good got great have hello help here
  hey hi how i is it know let ll look looks m me more much my next no none not now null of ok okay on pass passed please problem
  re ready reject rejected result right s so sorry sounds stop success successful sure t test thank thanks that the there this to
  today true try understood unknown very was we welcome well what will with world yes you your
  好 的 是 不 對 对 謝 谢 你 您 我 了 沒 没 有 問 问 題 题 收 到 完 成 請 请 繼 继 續 续 可 以 明 白 解 知 道 嗎 吗 通 過 过 已 經 经`.split(
    /\s+/,
  ),
);

export const endIn = ({ at, start, end }: SourceMatch) => at + end - start;

export const isWhole = (match: SourceMatch): boolean => match.at === 0 && endIn(match) === match.source.words.length;

/** The weight of the words that the call came up with itself, or 0 where anyone might have said them. */
function ownWeight(match: SourceMatch): number {
  const { words, supplied } = match.source;
  let [weight, isParticular] = [0, false];
  for (let at = match.at; at < endIn(match); at++) {
    if (supplied[at]) continue;
    weight += words.weight(at, at + 1);
    isParticular ||= !STOCK_WORDS.has(words.word(at));
  }
  return isParticular ? weight : 0;
}

const isDelimited = (words: Words, position: number) =>
  position === 0 || position === words.length || /[^ '’-]| -/.test(words.gap(position));

/** Whether the request stops in the middle of one of the source's sentences, and does not go on in other words. */
export function breaksOff(match: SourceMatch, request: Words): boolean {
  const { words } = match.source;
  const next = endIn(match);
  const weight = request.weight(match.start, match.end);
  const minimum = match.at === 0 ? MIN_LETTERS.openingToMidWord : MIN_LETTERS.beyondChance;
  if (weight < minimum || !isLineStart(words, match.at) || next === words.length) return false;
  const [gap, fragment] = [words.gap(next), request.word(match.end)];
  const stopsAt = (position: number) =>
    position === request.length || /\n|…|\.{3}|^[\s,，、&/+=%'’-]*(["”」`]|<\/|[[(]$)/.test(request.gap(position));
  const isMidWord =
    fragment !== '' && words.word(next).startsWith(fragment) && request.gap(match.end).trim() === gap.trim();
  if (isMidWord && (stopsAt(match.end + 1) || weight >= MIN_LETTERS.stretch)) return true;
  if (weight < MIN_LETTERS.opening) return false;
  // An app may strip a closing signal, such as DONE.
  if (/^[A-Z_\W]+$/.test(words.text.slice(words.startOf(next), words.startOf(next + 4)).replace(/[^ -~]/g, 'x')))
    return false;
  const keepsComma = /^[,，、]\s*$/.test(gap) && !gap.includes('\n') && request.gap(match.end)[0] === gap[0];
  return (keepsComma || /^([ &/+=%]*|['’-])$/.test(gap)) && stopsAt(match.end);
}

/** Where a match lies in the receiving request. */
export interface MatchLocation {
  isInstruction: boolean;
  /** In a tool's result, the index of the call that asked for the tool. */
  toolStart: number | null;
}

const SENTENCE_END = /[.!?。！？]/;

/** Whether it is a sentence that any text could hold, such as a sign-off, and that nothing marks as handed over. */
function isStockSentence(match: SourceMatch, request: Words, { isInstruction }: MatchLocation): boolean {
  const { source, start, end, at } = match;
  const [before, after, lead] = [source.words.gap(at), source.words.gap(endIn(match)), request.gap(start)];
  const isSentence = (at === 0 || SENTENCE_END.test(before)) && SENTENCE_END.test(after);
  if (!isSentence || request.weight(start, end) >= MIN_LETTERS.beyondChance || start === 0 || /[:：>]/.test(lead))
    return false;
  const isInProse = !lead.includes('\n');
  if (isWhole(match)) return isInstruction && isInProse && source.kind === 'reply';
  const isSignOff = at > 0 && endIn(match) === source.words.length && before.includes('\n\n');
  return (
    isSignOff ||
    (isInProse && SENTENCE_END.test(lead)) ||
    (!isLineStart(source.words, at) && (isInstruction || !isInProse))
  );
}

/** A search can find the words that a model wrote earlier, so a tool's result counts only with more than a title of them. */
function couldBeFromTool(match: SourceMatch, request: Words, { toolStart }: MatchLocation): boolean {
  if (toolStart === null || match.source.turn.call.index > toolStart || match.end - match.start === request.length)
    return false;
  return request.weight(match.start, match.end) < (isWhole(match) ? MIN_LETTERS.stretch : MIN_LETTERS.beyondChance);
}

export function isSignificantMatch(match: SourceMatch, request: Words, destination: MatchLocation): boolean {
  if (isStockSentence(match, request, destination) || couldBeFromTool(match, request, destination)) return false;
  const { source, start, end, at } = match;
  const [weight, own] = [request.weight(start, end), ownWeight(match)];
  const standsApart = isDelimited(request, start) && isDelimited(request, end);
  if (isWhole(match)) {
    // Without its brackets, a key and its value are only a label and a word.
    if (source.kind === 'json' && weight < MIN_LETTERS.stretch && !/[[{]/.test(request.gap(start))) return false;
    if (end - start === request.length) return own >= MIN_LETTERS.alone;
    if (own < SHINGLE_WEIGHT) return false;
    if (weight >= MIN_LETTERS.amidWords) return true;
    const isOneWord = end - start === 1;
    // A single word in a field is mostly a label from a fixed list.
    if (source.kind !== 'reply' || destination.isInstruction) return standsApart && !isOneWord;
    return standsApart || own >= MIN_LETTERS.reply || (!isOneWord && isDelimited(request, end));
  }
  if (own >= SHINGLE_WEIGHT && 2 * own >= weight && breaksOff(match, request)) return true;
  // A JSON reply is followed through its values, since its keys are the same in every reply.
  if (source.kind === 'json') return false;
  if (
    isLineStart(source.words, at) &&
    standsApart &&
    isDelimited(source.words, endIn(match)) &&
    own >= MIN_LETTERS.opening
  )
    return true;
  const isLine = isLineStart(source.words, at) && isLineEdge(source.words, endIn(match)) && end - start > 1;
  return (
    own >=
    (isLine && isDelimited(request, end)
      ? standsApart
        ? MIN_LETTERS.line
        : MIN_LETTERS.amidWords
      : MIN_LETTERS.stretch)
  );
}
