import { diffArrays } from 'diff';
import { parseJson } from '../core/json.ts';
import { KEY_MASK } from '../core/redact/keys.ts';
import { inKeyOrder, PASSED, PASSING } from './steady.ts';

export interface ChangedWords {
  before: string;
  removed: string;
  added: string;
  after: string;
}

const CONTEXT = 32;
const LONGEST_CHANGE = 160;
const MAX_EDITS = 300;
/** Changes with no more than this between them read better as one. */
const NEAR = 12;
const WORD = /\[key\]|\d{1,40}(?:\.\d{1,40}){1,4}|\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}_]){1,200}|[\s\S]/gu;

interface Word {
  text: string;
  key: string;
}

function wordsOf(source: string): Word[] {
  const value = /^[[{]/.test(source) && !/\d{16}/.test(source) ? parseJson(source) : undefined;
  const text = value === undefined ? source : JSON.stringify(inKeyOrder(value));
  const plain = (part: string) => (part.match(WORD) ?? []).map((word) => ({ text: word, key: word }));
  const parts: Word[][] = [];
  let from = 0;
  for (const { 0: found, index } of text.matchAll(PASSING)) {
    parts.push(plain(text.slice(from, index)), [{ text: found, key: PASSED }]);
    from = index + found.length;
  }
  return [...parts, plain(text.slice(from))].flat();
}

const joined = (words: Word[]) => words.map(({ text }) => text).join('');
const visible = (text: string) =>
  text
    .replaceAll(PASSED, '…')
    .replace(/\n/g, '↵')
    .replace(/\p{Cc}/gu, '·');
const wellCut = (text: string) => text.replace(/\p{Cs}/gu, '');
const head = (text: string, length: number) => (text.length > length ? `${wellCut(text.slice(0, length))}…` : text);
const tail = (text: string, length: number) => (text.length > length ? `…${wellCut(text.slice(-length))}` : text);
const short = (text: string) =>
  text.length > LONGEST_CHANGE ? head(text, LONGEST_CHANGE / 2) + wellCut(text.slice(-LONGEST_CHANGE / 2)) : text;

function withoutSharedSpace(run: ChangedWords): ChangedWords {
  const { removed, added, after } = run;
  if (!removed.endsWith(' ') || !added.endsWith(' ')) return run;
  return { ...run, removed: removed.slice(0, -1), added: added.slice(0, -1), after: ` ${after}` };
}

/** Each run of changed words, with a little of the text around it. */
export function changedWords(recorded: string, sent: string): ChangedWords[] {
  if (recorded === sent) return [];
  const [was, is] = [wordsOf(recorded), wordsOf(sent)];
  const changes =
    diffArrays(was, is, { comparator: (a, b) => a.key === b.key, maxEditLength: MAX_EDITS }) ?? asOneChange(was, is);
  const runs: ChangedWords[] = [];
  let same = '';
  for (const { added, removed, value } of changes) {
    const [text, last] = [joined(value), runs.at(-1)];
    if (!added && !removed) {
      same = text;
      if (last) last.after = text;
      continue;
    }
    const goesOn = last && same.length <= NEAR && !(same && last.removed === KEY_MASK && /^[^\w-]/.test(same));
    const run = goesOn ? last : { before: same, removed: '', added: '', after: '' };
    if (!goesOn) runs.push(run);
    const between = goesOn ? same : '';
    run.removed += between + (removed ? text : '');
    run.added += between + (added ? text : '');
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

/** For texts with too many changes to list: all that lies between their common start and end. */
function asOneChange(was: Word[], is: Word[]) {
  const most = Math.min(was.length, is.length);
  let [start, end] = [0, 0];
  while (start < most && was[start]?.key === is[start]?.key) start++;
  while (start + end < most && was.at(-1 - end)?.key === is.at(-1 - end)?.key) end++;
  return [
    { added: false, removed: false, value: is.slice(0, start) },
    { added: false, removed: true, value: was.slice(start, was.length - end) },
    { added: true, removed: false, value: is.slice(start, is.length - end) },
    { added: false, removed: false, value: is.slice(is.length - end) },
  ];
}
