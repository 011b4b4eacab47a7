import { KEY_MASK } from '../../masking/key-mask.ts';
import { diffWords, type Tolerance } from '../../util/text-diff.ts';
import type { Clocks } from '../volatile/clock.ts';
import {
  BLANK,
  findVolatile,
  type IgnoreRules,
  isIgnoredChange,
  replaceVolatile,
  simplify,
  type Volatile,
} from '../volatile/values.ts';

export interface ChangedWords {
  before: string;
  removed: string;
  added: string;
  after: string;
}

const CONTEXT = 32;
const LONGEST_CHANGE = 160;
/** Two changes that are no further apart than this are shown as one. */
const NEAR = 12;

/** Lets a word diff pass over what a replay ignores. */
export const toleranceOf = (clocks: Clocks | undefined): Tolerance<Volatile> => ({
  find: findVolatile,
  isSame: (was, is) => isIgnoredChange(was, is, clocks),
});

const KEY_LETTERS = '[\\w.~+/=-]';
const MAY_BE_A_KEY = new RegExp(`${KEY_LETTERS}{7,}[\\w=]`, 'g');
const [CUT_AT_END, CUT_AT_START] = [new RegExp(`${KEY_LETTERS}+$`), new RegExp(`^${KEY_LETTERS}+`)];

/**
 * Where the recorded text had a masked key, an unusual new word may be a key that we do not know yet, so it is masked
 * too.
 */
function withoutUnknownKeys(recorded: string, sent: string): string {
  if (!recorded.includes(KEY_MASK) || sent.split(KEY_MASK).length >= recorded.split(KEY_MASK).length) return sent;
  const isPlain = (word: string) => /^[A-Z]?[a-z]{1,15}$/.test(word) || findVolatile(word).next().value?.text === word;
  return sent.replace(MAY_BE_A_KEY, (word) => (isPlain(word) || recorded.includes(word) ? word : KEY_MASK));
}

const visible = (text: string) =>
  text
    .replaceAll(BLANK, '…')
    .replace(/\n/g, '↵')
    .replace(/\p{Cc}/gu, '·');
const wellCut = (text: string) => text.replace(/\p{Cs}/gu, '');
// A cut falls between words, so that a key which is learnt later is either whole, and can be masked, or absent.
const head = (text: string, length: number) =>
  text.length > length ? `${wellCut(text.slice(0, length)).replace(CUT_AT_END, '')}…` : text;
const tail = (text: string, length: number) =>
  text.length > length ? `…${wellCut(text.slice(-length)).replace(CUT_AT_START, '')}` : text;
const short = (text: string) =>
  text.length > LONGEST_CHANGE ? head(text, LONGEST_CHANGE / 2) + tail(text, LONGEST_CHANGE / 2).slice(1) : text;

function withoutSharedSpace(run: ChangedWords): ChangedWords {
  const { removed, added, after } = run;
  if (!removed.endsWith(' ') || !added.endsWith(' ')) return run;
  return { ...run, removed: removed.slice(0, -1), added: added.slice(0, -1), after: ` ${after}` };
}

/** Each run of changed words, with a little of the text around it. What a replay ignores is no change. */
export function changedWords(recorded: string, sent: string, { clocks, patterns }: IgnoreRules = {}): ChangedWords[] {
  if (recorded === sent) return [];
  const [before = '', after = ''] = [recorded, sent].map((text) => String(simplify(text, patterns)));
  const runs: ChangedWords[] = [];
  let same = '';
  for (const block of diffWords(before, withoutUnknownKeys(before, after), toleranceOf(clocks))) {
    const last = runs.at(-1);
    if ('same' in block) {
      // The context is shown for both sides, so a value whose change was ignored is left out of it.
      same = replaceVolatile(block.same, ({ text }) => (before.includes(text) ? text : BLANK));
      if (last) last.after = same;
      continue;
    }
    const goesOn = last && same.length <= NEAR && !(same && last.removed === KEY_MASK && /^[^\w-]/.test(same));
    const run = goesOn ? last : { before: same, removed: '', added: '', after: '' };
    if (!goesOn) runs.push(run);
    const between = goesOn ? same : '';
    run.removed += between + block.removed;
    run.added += between + block.added;
    run.after = same = '';
  }
  // The recording cannot say which key stood there.
  const isKey = ({ removed, added }: ChangedWords) => removed === KEY_MASK && /^\S+$/.test(added);
  return runs
    .map(withoutSharedSpace)
    .filter((run) => !isKey(run))
    .map(({ before, removed, added, after }) => ({
      before: visible(tail(before, CONTEXT)),
      removed: visible(short(removed)),
      added: visible(short(added)),
      after: visible(head(after, CONTEXT)),
    }));
}
