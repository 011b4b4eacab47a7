// Which messages of the chat stand for which cues: first the exact copies, then what lies between them.

import { groupBy } from '../../../../util/group-by.ts';
import { asArray, asDisplay } from '../../../../util/json.ts';
import { descriptionOf, likeness, pairNotes } from '../pictures/notes.ts';
import { anchorsOf } from './anchors.ts';
import { type Bubble, quoteOf } from './bubbles.ts';
import type { Cue } from './cues.ts';
import { castFrom } from './speakers.ts';
import { lettersOf, matchKeyOf, withoutAsides } from './words.ts';

export interface Pair {
  cues: Cue[];
  bubbles: Bubble[];
  isReworded: boolean;
}

export type Pairs = Map<Cue | Bubble, Pair>;

/** The most cues and messages that are all compared with each other. */
const WINDOW = 60;
const MIN_LIKENESS = 0.6;

const free = <Part extends Cue | Bubble>(pairs: Pairs, parts: Part[]) => parts.filter((part) => !pairs.has(part));
const spokenIn = ({ words }: Cue) => withoutAsides(words);

function link(pairs: Pairs, cues: Cue[], bubbles: Bubble[], isReworded = false): void {
  const pair = { cues, bubbles, isReworded };
  for (const part of [...cues, ...bubbles]) pairs.set(part, pair);
}

function linkEach(pairs: Pairs, cues: Cue[], bubbles: Bubble[], fits: (cue: Cue, bubble: Bubble) => boolean): void {
  for (const bubble of free(pairs, bubbles)) {
    const cue = cues.find((one) => !pairs.has(one) && fits(one, bubble));
    if (cue) link(pairs, [cue], [bubble]);
  }
}

/** Lines joined into one bubble, or one line split into several. */
function linkRuns(pairs: Pairs, cues: Cue[], bubbles: Bubble[]): void {
  const lines = free(pairs, cues).filter((cue) => cue.kind === 'text' && lettersOf(spokenIn(cue)));
  const texts = free(pairs, bubbles).filter(({ text, key }) => key && lettersOf(text));
  const [ours, theirs] = [lines.map(({ readings }) => readings[0] ?? ''), texts.map(({ key }) => key)];
  for (const from of lines.keys())
    for (const start of texts.keys()) {
      let [to, end, left, right] = [from + 1, start + 1, ours[from] ?? '', theirs[start] ?? ''];
      while (left !== right) {
        if (right.startsWith(left) && to < ours.length) left += ours[to++];
        else if (left.startsWith(right) && end < theirs.length) right += theirs[end++];
        else break;
      }
      if (left !== right) continue;
      const [run, copy] = [lines.slice(from, to), texts.slice(start, end)];
      if (![...run, ...copy].some((part) => pairs.has(part))) link(pairs, run, copy);
    }
}

function linkPictures(pairs: Pairs, cues: Cue[], bubbles: Bubble[]): void {
  const [open, unpaired] = [free(pairs, cues), free(pairs, bubbles)];
  const outline = open.flatMap(({ picture }) => picture ?? []);
  if (outline.length === 0) return;
  const notes = pairNotes(
    outline,
    unpaired.map(({ message }) => message),
  );
  linkEach(pairs, open, unpaired, ({ picture }, { message }) => notes.get(message) === picture);
}

/** Whether a message was made from a line that is not plain text, or whose layout was not understood. */
function isMadeOf(cue: Cue, { kind, key, text, message }: Bubble): boolean {
  const letters = lettersOf(cue.words);
  if (kind === 'divider')
    return cue.kind !== 'picture' && !cue.isKnown && !!lettersOf(text) && letters.includes(lettersOf(text));
  if (kind === 'voice' || kind === 'file') return cue.kind === 'attachment' || cue.kind === 'aside';
  const described = lettersOf(descriptionOf(message));
  if (kind !== 'text') return cue.kind === 'aside' || (!!described && letters.includes(described));
  if (cue.kind === 'quote') return !!quoteOf(message) && letters.includes(key);
  if (cue.kind === 'text' && cue.isKnown) return !letters && !lettersOf(text);
  return cue.kind !== 'picture' && key.length > 1 && letters.includes(key);
}

function linkRewordings(pairs: Pairs, cues: Cue[], bubbles: Bubble[]): void {
  const texts = free(pairs, bubbles).filter(({ key }) => key);
  const lines = free(pairs, cues).filter(({ kind, speaker }) => kind === 'text' && speaker !== null);
  const alike = lines
    .flatMap((cue) => texts.map((bubble) => ({ cue, bubble, by: likeness(spokenIn(cue), bubble.text) })))
    .filter(({ by }) => by >= MIN_LIKENESS)
    .sort((a, b) => b.by - a.by);
  for (const { cue, bubble } of alike) if (!pairs.has(cue) && !pairs.has(bubble)) link(pairs, [cue], [bubble], true);
}

const signsIn = (texts: string[], signs: string) => texts.join('').normalize('NFKC').split(signs).length - 1;

/** Whether a line was merged into its neighbour's message: its punctuation, its quote, or most of its words. */
function isTakenInto(cue: Cue, { cues, bubbles, isReworded }: Pair): boolean {
  const letters = lettersOf(cue.words);
  const quotes = bubbles.map(({ message }) => lettersOf(quoteOf(message))).filter(Boolean);
  if (cue.kind === 'quote') return quotes.some((quote) => letters.includes(quote));
  if (cue.kind !== 'text') return false;
  const texts = bubbles.flatMap(({ text, message }) => [text, ...asArray(message.react).map(asDisplay)]);
  const words = cues.map(spokenIn);
  if (letters)
    return (
      isReworded &&
      likeness(words.join(' ') + cue.words, texts.join(' ')) > likeness(words.join(' '), texts.join(' ')) &&
      likeness(cue.words, texts.join(' ')) > 0
    );
  return signsIn(texts, matchKeyOf(cue.words)) > signsIn(words, matchKeyOf(cue.words));
}

/** A message that was split off its neighbour's line. */
function isSplitOff({ text, key }: Bubble, { cues, bubbles, isReworded }: Pair): boolean {
  const [words, texts] = [cues.map(spokenIn), bubbles.map((bubble) => bubble.text)];
  if (!key) return false;
  if (!lettersOf(text)) return signsIn(words, key) > signsIn(texts, key);
  return isReworded && lettersOf(words.join('')).includes(key) && !lettersOf(texts.join('')).includes(key);
}

function absorb<Part extends Cue | Bubble>(
  pairs: Pairs,
  parts: Part[],
  fits: (part: Part, pair: Pair) => boolean,
  listOf: (pair: Pair) => Part[],
): void {
  for (const [at, part] of parts.entries()) {
    if (pairs.has(part)) continue;
    const [before, after] = [parts[at - 1], parts[at + 1]].map((one) => one && pairs.get(one));
    const pair = [before, after].find((one) => one && listOf(one).length < WINDOW && fits(part, one));
    if (!pair) continue;
    listOf(pair)[pair === before ? 'push' : 'unshift'](part);
    pairs.set(part, pair);
  }
}

/** The stretches between exact matches, split into windows that are small enough to search. */
function gapsBetween(anchors: [number, number][], cues: Cue[], bubbles: Bubble[]): [Cue[], Bubble[]][] {
  const gaps: [Cue[], Bubble[]][] = [];
  let [left, right] = [0, 0];
  for (const [cue, bubble] of [...anchors, [cues.length, bubbles.length] as const]) {
    // The cast list and the old chat come before the first match, so that stretch is split starting from its end.
    const turned = <Part>(parts: Part[]) => (gaps.length === 0 && anchors.length > 0 ? parts.reverse() : parts);
    const [lines, chat] = [turned(cues.slice(left, cue)), turned(bubbles.slice(right, bubble))];
    const windows: [Cue[], Bubble[]][] = [];
    for (let at = 0; at === 0 || at < Math.min(lines.length, chat.length); at += WINDOW / 2)
      windows.push([turned(lines.slice(at, at + WINDOW)), turned(chat.slice(at, at + WINDOW))]);
    gaps.push(...windows);
    [left, right] = [cue + 1, bubble + 1];
  }
  return gaps;
}

function exactCopies(cues: Cue[], bubbles: Bubble[]): [number, number][] {
  const said = new Set(bubbles.map(({ key }) => key));
  const anew = new Set(bubbles.flatMap(({ key, step }) => (step ? key : [])));
  const ours = cues.map(({ readings }) => readings.find((reading) => said.has(reading)) ?? null);
  const theirs = bubbles.map(({ key, step }) => (key && (step || !anew.has(key)) ? key : null));
  const anchors = anchorsOf(ours, theirs);
  // If two people say the same thing in a row, only the speaker shows which line a message came from.
  const hasSpeaker = castFrom(anchors.map(([left, right]) => [cues[left], bubbles[right]] as [Cue, Bubble]));
  return anchors.map(([left, right], at) => {
    const [bubble, end] = [bubbles[right] as Bubble, anchors[at + 1]?.[0] ?? cues.length];
    const shift = cues
      .slice(left, end)
      .findIndex((cue, by) => ours[left + by] === bubble.key && hasSpeaker(cue, bubble));
    return [left + Math.max(0, shift), right];
  });
}

export function pairUp(cues: Cue[], bubbles: Bubble[]): Pairs {
  const pairs: Pairs = new Map();
  const anchors = exactCopies(cues, bubbles);
  for (const [left, right] of anchors) link(pairs, cues.slice(left, left + 1), bubbles.slice(right, right + 1));
  const gaps = gapsBetween(anchors, cues, bubbles).filter(([lines, chat]) => lines.length > 0 && chat.length > 0);
  const own = (chat: Bubble[]) => chat.filter(({ step }) => step);
  for (const [lines, chat] of gaps) {
    linkRuns(pairs, lines, chat);
    linkEach(pairs, lines, chat, ({ readings }, { key }) => readings.includes(key));
    for (const some of [own(chat), chat]) linkPictures(pairs, lines, some);
  }

  // What is out of order was moved, not lost.
  const waiting = groupBy(own(free(pairs, bubbles)).reverse(), ({ key }) => key);
  for (const cue of free(pairs, cues)) {
    const moved = cue.readings
      .map((key) => waiting.get(key))
      .find((queue) => queue?.length)
      ?.pop();
    if (moved) link(pairs, [cue], [moved]);
  }
  const pictures = free(pairs, cues).filter(({ picture }) => picture);
  linkPictures(
    pairs,
    pictures.slice(0, WINDOW),
    own(free(pairs, bubbles))
      .filter(({ key }) => !key)
      .slice(0, WINDOW),
  );

  for (const [lines, chat] of gaps) {
    linkRewordings(
      pairs,
      lines.filter(({ isKnown }) => isKnown),
      own(chat),
    );
    linkEach(pairs, lines, own(chat), isMadeOf);
    linkRewordings(pairs, lines, own(chat));
  }
  absorb(pairs, cues, isTakenInto, (pair) => pair.cues);
  absorb(pairs, bubbles, isSplitOff, (pair) => pair.bubbles);
  return pairs;
}
