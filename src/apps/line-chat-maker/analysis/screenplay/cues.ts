// A screenplay as a list of cues: who says what, and what is only a heading or a note.
import { notesOfLine, type PictureNote } from '../pictures/notes.ts';
import {
  headerOf,
  isStamp,
  leadOf,
  learnLayout,
  type ScreenplayLayout,
  type Split,
  splitsOf,
  unbulleted,
  withoutTables,
} from './layout.ts';
import { hasTime, lettersOf, matchKeyOf, readingsOf, withoutAsides, wordsIn } from './words.ts';

export interface Cue {
  /** `quote` is a reply with no words of its own, `aside` a speaker's line that is all in brackets. */
  kind: 'text' | 'picture' | 'attachment' | 'quote' | 'aside' | 'note';
  /** Its line in the screenplay, from 1. */
  line: number;
  speaker: string | null;
  words: string;
  /** The keys of the messages that would be a faithful copy. */
  readings: string[];
  picture: PictureNote | null;
  /** How its speaker is written, as in `Split`. Empty where it has none. */
  shape: string;
  isTimed: boolean;
  /** Whether its speaker is known from the chat. */
  isKnown: boolean;
  block: Block;
}

/** The lines between two headings, rules or dates. */
export interface Block {
  opener: 'about' | 'date' | 'other';
}

const RULE = /^(?:[-*_=─━]\s?){3,}$/;
const HEADING = /^#+\s|^(?:\d[.、]\s?)?\*\*[^*]{1,30}\*\*[:：]?$|^[^:：]{1,20}[:：]$|^【[^】]{1,20}】$/;
const ABOUT =
  /角色|人物|設定|標註|註記|備註|說明|解說|摘要|分析|高潮|轉折|\b(?:cast|characters?|notes?|commentary|analysis|summary|annotations?)\b/i;
const DATE = /^[*_\s]*[[［【(（](?:日期|date)\s?[:：]/i;
const DRAFT = /^[*_(（[【\s]*(?:輸入框)?(?:草稿|draft)\s?[)）\]】=:：]|draft\s?=/i;
const ATTACHMENT = /^[[［【(（](?:語音|檔案|voice|audio|file)/i;
const QUOTE = /^[(（[【](?:引用|回覆|quot|repl)/i;

const STATUS = /^(?:正在輸入|輸入中|已?收回訊息|(?:is )?typing)[中.…⋯]*$/i;

/** The shape of a line that continues the previous speaker's words. */
export const CONTINUED = '+';

function kindOf(words: string): Cue['kind'] {
  if (!words || DRAFT.test(words)) return 'note';
  if (ATTACHMENT.test(words)) return 'attachment';
  if (matchKeyOf(withoutAsides(words)) && !STATUS.test(words)) return 'text';
  return QUOTE.test(words) ? 'quote' : 'aside';
}

type Content = Pick<Cue, 'kind' | 'words' | 'readings' | 'picture'>;

const noteOf = (words: string): Content => ({ kind: 'note', words, readings: [], picture: null });

/** A picture with a caption is two messages. */
function contentsOf(body: string): Content[] {
  const notes = notesOfLine(body);
  const rest = notes.reduce((text, { written }) => text.replace(written, ''), body).trim();
  const words = wordsIn(rest);
  const own: Content = { kind: kindOf(words), words: words || rest, readings: readingsOf(rest), picture: null };
  const pictures = notes.map(({ note, written }): Content => ({ ...noteOf(written), kind: 'picture', picture: note }));
  if (pictures.length === 0) return [own];
  // A leftover bracket is the end of a description that itself contains brackets.
  if (own.kind !== 'text' || !lettersOf(words) || /[\]］】]/.test(withoutAsides(words))) return pictures;
  return body.startsWith(words) ? [own, ...pictures] : [...pictures, own];
}

/** The last speaker, and whether that speaker's words are still expected on a later line. */
interface Above {
  split: Split;
  isTimed: boolean;
  isAwaited: boolean;
}

interface Speaker {
  split: Split;
  /** The words are on the next line. */
  isHeader: boolean;
}

function speakerOf(line: string, layout: ScreenplayLayout, isAwaited: boolean): Speaker | null {
  const isKnown = ({ name }: Split) => layout.names.has(lettersOf(name));
  const header = layout.headers.size > 0 ? headerOf(line) : undefined;
  if (header) {
    const isDressed = header.shape !== 'a' && layout.headers.has(header.shape);
    // Directly under a speaker's name, a bare name is that speaker calling someone, and not a new speaker.
    if (isAwaited ? isDressed && isKnown(header) : isKnown(header) || isDressed)
      return { split: header, isHeader: true };
  }
  const splits = splitsOf(line).filter(({ mark }) => layout.marks.has(mark) || (mark === ':' && !isAwaited));
  const split = splits.findLast(isKnown) ?? (isAwaited ? undefined : splits.find(({ mark }) => mark !== ' '));
  return split ? { split, isHeader: false } : null;
}

/** `said` holds the keys of the chat's texts, and `people` its names. */
export function readCues(screenplay: string, said: string[], people: string[]): Cue[] {
  const written = screenplay.split(/\r\n?|\n/).map((line) => line.trim());
  const lines = withoutTables(written, said);
  const layout = learnLayout(lines, said);
  for (const name of people) layout.names.add(lettersOf(name));
  const keys = new Set(said);
  const cues: Cue[] = [];
  let block: Block = { opener: 'other' };
  let above = null as Above | null;

  for (const [at, line] of lines.entries()) {
    const add = (contents: Content[], split: Split | null, shape = '', isTimed = false) => {
      const isKnown = !!split && shape !== CONTINUED && layout.names.has(lettersOf(split.name));
      for (const content of contents)
        cues.push({ ...content, line: at + 1, speaker: split?.name.trim() ?? null, shape, isTimed, isKnown, block });
    };
    if (!line) continue;
    const isAwaited: boolean = above?.isAwaited ?? false;
    if (isStamp(line) && !(isAwaited && keys.has(matchKeyOf(line)))) {
      const last = cues.at(-1);
      if (above && isAwaited) above.isTimed ||= hasTime(line);
      else if (last) last.isTimed ||= hasTime(line);
      continue;
    }
    const lead = leadOf(line);
    const unled = line.slice(lead.replace(/[[(（【]$/, '').length);
    const isMarked = DATE.test(unled) || DRAFT.test(unled) || ATTACHMENT.test(unled);
    const isPicture = notesOfLine(unled).some((one) => unled.startsWith(one.written));
    const found: Speaker | null = isMarked || isPicture ? null : speakerOf(line, layout, isAwaited);
    const isNamed = !!found && layout.names.has(lettersOf(found.split.name));
    const isHeading = !isNamed && !isAwaited && !isPicture && !isMarked && HEADING.test(line);
    if (RULE.test(line) || DATE.test(unled) || isHeading) {
      block = { opener: DATE.test(unled) ? 'date' : ABOUT.test(line) ? 'about' : 'other' };
      above = null;
      if (!RULE.test(line)) add([noteOf(line)], null);
    } else if (found) {
      const { split, isHeader }: Speaker = found;
      above = { split, isTimed: hasTime(line), isAwaited: isHeader };
      if (!isHeader) add(contentsOf(split.body), split, split.shape, above.isTimed);
    } else if (above && isAwaited) {
      add(contentsOf(unbulleted(line)), above.split, above.split.shape, above.isTimed || hasTime(line));
      above.isAwaited = false;
    } else if (isPicture || ATTACHMENT.test(unled)) {
      // A picture note in the middle of prose, with no speaker, is only a mention of a picture.
      const contents = contentsOf(unled);
      add(contents.some(({ kind }) => kind === 'text') ? [noteOf(line)] : contents, null, '', hasTime(line));
    } else if (isMarked || kindOf(wordsIn(unled)) !== 'text') add([noteOf(line)], null);
    else {
      const words = unbulleted(line);
      const readings = [...readingsOf(words), ...readingsOf(unled)];
      const split = layout.headers.size > 0 && lines[at - 1] ? (above?.split ?? null) : null;
      add([{ kind: 'text', words: wordsIn(words), readings, picture: null }], split, split ? CONTINUED : '');
    }
  }
  return cues;
}
