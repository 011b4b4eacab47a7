// Which of the writer's bracketed notes each picture message came from.
import { diffArrays } from 'diff';
import { asDisplay, type JsonObject } from '../../../../util/json.ts';
import { sharedCount, similarity, wordSet } from '../../../../util/similarity.ts';
import { isPictureMessage } from '../executor/script.ts';

export interface PictureNote {
  type: 'image' | 'sticker';
  text: string;
}

const KIND = String.raw`(圖片|照片|貼圖|image|photo|picture|sticker)\s*[:：]\s*`;
const NOTE = new RegExp(
  String.raw`[[［【]${KIND}([^\]］】\n]+)[\]］】]?|[(（]${KIND}((?:[^()（）\n]|[(（][^()（）\n]*[)）])+)[)）]`,
  'gi',
);

/** The picture notes in one line, each with its original text. */
export const notesOfLine = (line: string): { note: PictureNote; written: string }[] =>
  [...line.matchAll(NOTE)].map(([written, ...groups]) => {
    const [kind = '', text = ''] = groups.filter(Boolean);
    return { note: { type: /貼圖|sticker/i.test(kind) ? 'sticker' : 'image', text: text.trim() }, written };
  });

export const descriptionOf = ({ imgDesc }: JsonObject): string => asDisplay(imgDesc).trim();

/** A screenplay in order: its notes, and the lines around them as bare letters. */
export type Outline = (PictureNote | string)[];

export const lettersAndDigits = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '');

export const outlineOf = (screenplay: string): Outline =>
  screenplay.split('\n').flatMap((line): Outline => {
    const notes = notesOfLine(line).map(({ note }) => note);
    return notes.length ? notes : [lettersAndDigits(line)];
  });

export const notesIn = (outline: Outline): PictureNote[] => outline.filter((part) => typeof part !== 'string');

/**
 * A similarity from 0 to 1. It is 0 unless most of the shorter text is in the longer. Each Chinese character counts as
 * a word.
 */
/** From 0 to 1. It is 0 unless most of the shorter text is in the longer, as when one is the other trimmed. */
export function likeness(one: string, other: string): number {
  const [ours, theirs] = [wordSet(one), wordSet(other)];
  const contained = sharedCount(ours, theirs) / Math.min(ours.size, theirs.size);
  return contained > 0.5 ? (contained + similarity(ours, theirs)) / 2 : 0;
}

/** Pairs notes with picture messages by their content. If that is not enough, it uses the lines around them. */
export function pairNotes(outline: Outline, messages: JsonObject[]): Map<JsonObject, PictureNote> {
  const paired = new Map<JsonObject, PictureNote>();
  const free = new Set(notesIn(outline));
  const pictures = messages.filter(isPictureMessage);
  const pair = (message: JsonObject, note: PictureNote) => {
    paired.set(message, note);
    free.delete(note);
  };
  const alike = pictures
    .flatMap((message) => [...free].map((note) => ({ message, note, by: likeness(descriptionOf(message), note.text) })))
    .filter(({ by }) => by > 0)
    .sort((a, b) => b.by - a.by);
  const stillOpen = () => alike.filter(({ message, note }) => !paired.has(message) && free.has(note));

  const tied = new Map<JsonObject, PictureNote[]>();
  for (const { message, note, by } of alike) {
    if (paired.has(message) || tied.has(message) || !free.has(note)) continue;
    const equals = stillOpen().filter((one) => one.by === by && (one.message === message || one.note === note));
    if (equals.length === 1) pair(message, note);
    else
      tied.set(
        message,
        equals.map((one) => one.note),
      );
  }

  const sure = [...paired].map(([message, note]) => [messages.indexOf(message), outline.indexOf(note)] as const);
  const keepsOrder = (message: JsonObject, note: PictureNote) =>
    sure.every(([at, noteAt]) => at < messages.indexOf(message) === noteAt < outline.indexOf(note));
  // A description that matches no note is a rewording if a note was in its place, and otherwise an addition.
  const suits = (message: JsonObject, note: PictureNote) =>
    note.type === message.kind && (!descriptionOf(message) || keepsOrder(message, note));
  const mayPair = (message: JsonObject, note: PictureNote) =>
    free.has(note) && (tied.get(message)?.includes(note) ?? suits(message, note));
  const spoken = new Map(messages.map((message) => [message, lettersAndDigits(asDisplay(message.text))]));
  function standsFor(part: PictureNote | string, message: JsonObject): boolean {
    if (!isPictureMessage(message)) {
      const words = spoken.get(message);
      return typeof part === 'string' && !!words && part.includes(words);
    }
    return typeof part !== 'string' && (paired.has(message) ? paired.get(message) === part : mayPair(message, part));
  }
  for (const [part, message] of aligned(outline, messages, standsFor)) {
    if (typeof part !== 'string') pair(message, part);
  }

  // A remaining picture is paired with a remaining note as moved, unless their words conflict.
  for (const message of pictures) {
    if (paired.has(message) || (descriptionOf(message) && !tied.has(message))) continue;
    const note = [...free].find((one) => mayPair(message, one));
    if (note) pair(message, note);
  }
  return paired;
}

/** The longest common subsequence: the most matching pairs that keep both lists in order. */
function aligned<Left, Right>(lefts: Left[], rights: Right[], match: (left: Left, right: Right) => boolean) {
  const pairAt = (left: number, right: number) => [lefts[left], rights[right]] as [Left, Right];
  const changes = diffArrays([...lefts.keys()], [...rights.keys()], {
    comparator: (left, right) => match(...pairAt(left, right)),
  });
  const pairs: [Left, Right][] = [];
  let [left, right] = [0, 0];
  for (const { added, removed, count } of changes) {
    if (!added && !removed) for (let step = 0; step < count; step++) pairs.push(pairAt(left + step, right + step));
    if (!added) left += count;
    if (!removed) right += count;
  }
  return pairs;
}
