// What a spoken line looks like in one screenplay, learnt from the lines that are in the chat.

import { addTo } from '../../../../util/group-by.ts';
import { hasTime, lettersOf, matchKeyOf, readingsOf, TIME, wordsIn } from './words.ts';

/** One way to read a line as a name and what follows it. */
export interface Split {
  name: string;
  body: string;
  /** The separator between the name and the words: a colon, a dash, a bracket, a quote or a space. */
  mark: string;
  /** The text around the name, with all numbers and times normalised. */
  shape: string;
}

export interface ScreenplayLayout {
  /** As `lettersOf` gives them. */
  names: Set<string>;
  marks: Set<string>;
  /** The shapes of names that stand on a line of their own, above their words. */
  headers: Set<string>;
}

const NUMBER = String.raw`第\s?\d+\s?則[:：]?|\d[\d/-]*(?:[:：](?!\d)|(?=[.、,)）\]】|｜*\s]|$))|[①-⑳]`;
const LEAD = new RegExp(
  String.raw`^(?:${TIME}|${NUMBER}|[\s>*_\x60#•·+|｜[(（【<\])）】.、,—–-]|\p{So}|\ufe0f)*`,
  'iu',
);
const NAME_END = new RegExp(String.raw`${TIME}|[\s:：|｜[\]【】()（）>「“"*_\x60—–→]|$`, 'gi');
const GLUE = new RegExp(
  String.raw`^(?:${TIME}(?=[\s*_\x60\]】)）]*[:：|｜→—–「])|[\s*_\x60\]】)）>]|[(（[][^)）\]]{0,40}[)）\]](?=[\s*_]*[:：「]))*([:：|｜→]|[—–]+|-(?=\s))?[\s*_\x60]*`,
  'i',
);
const TIMES = new RegExp(TIME, 'gi');
const MAX_NAME = 24;
/** A layout that fewer than this share of the lines have is treated as a coincidence. */
const MIN_SHARE = 0.15;

export const leadOf = (line: string): string => LEAD.exec(line)?.[0] ?? '';

const shapeOf = (text: string) =>
  text
    .replace(TIMES, 'T')
    .normalize('NFKC')
    .replace(/\d+/g, '9')
    .replace(/\s/g, '')
    .replace(/[^\P{L}T]+/gu, 'a');

export function splitsOf(line: string): Split[] {
  const lead = leadOf(line);
  const rest = line.slice(lead.length);
  const splits: Split[] = [];
  for (const { index } of rest.matchAll(NAME_END)) {
    if (index > MAX_NAME) break;
    const [glue = '', sign] = GLUE.exec(rest.slice(index)) ?? [];
    const [name, body] = [rest.slice(0, index), rest.slice(index + glue.length)];
    const mark = sign?.normalize('NFKC') ?? /[\]】)）>*]/.exec(glue)?.[0] ?? (/^[「“"]/.test(body) ? '"' : ' ');
    if (lettersOf(name)) splits.push({ name, body, mark, shape: shapeOf(`${lead}N${glue}`) });
    if (mark !== ' ') break;
  }
  return splits;
}

/** A name with nothing after it but a time. */
export function headerOf(line: string): Split | undefined {
  const split = splitsOf(line).find(({ body }) => !wordsIn(body));
  return split && hasTime(split.body) ? { ...split, shape: `${split.shape}T` } : split;
}

/** A line of words alone, without its bullet. */
export const unbulleted = (line: string): string => line.replace(/^(?:[>•]\s*|[-*+]\s+)+/, '');

/** A line that holds only a number, a time or a read mark. */
export const isStamp = (line: string): boolean =>
  /^[*#\s]*\d+[.、)）][*\s]*$/.test(line) || (lettersOf(line) !== '' && !wordsIn(line));

function tally(keys: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

export function learnLayout(lines: string[], said: string[]): ScreenplayLayout {
  const [inChat, unclaimed, inScreenplay] = [tally(said), tally(said), tally(lines.map(matchKeyOf))];
  // A name can also appear as a message, but it then starts more lines than there are such messages.
  const isSaid = (key: string) => (inChat.get(key) ?? 0) >= (inScreenplay.get(key) ?? 0);
  // Each message confirms only one line, so that a later remark that quotes it does not count as dialogue.
  function claim(body: string): boolean {
    const key = readingsOf(body).find((reading) => unclaimed.get(reading));
    if (key) unclaimed.set(key, (unclaimed.get(key) ?? 0) - 1);
    return key !== undefined;
  }
  const votes = new Map<string | null, Split[]>();
  const vote = (mark: string | null, split: Split) => addTo(votes, mark, split);
  let above: Split | undefined;
  for (const line of lines) {
    if (!line || isStamp(line)) continue;
    const beside = (bySpace: boolean) =>
      splitsOf(line).find(({ mark, body }) => (mark === ' ') === bySpace && wordsIn(body) && claim(body));
    const split: Split | undefined = beside(false) ?? (above && claim(unbulleted(line)) ? above : beside(true));
    if (split) vote(split === above ? null : split.mark, split);
    above = split || isSaid(matchKeyOf(line)) ? undefined : headerOf(line);
  }
  const headers = votes.get(null) ?? [];
  const shapes = tally(headers.map(({ shape }) => shape));
  // A lost line just above a kept one can be mistaken for a speaker's name on its own line.
  if ((shapes.get('a') ?? 0) * 2 < headers.length)
    votes.set(
      null,
      headers.filter(({ shape }) => shape !== 'a'),
    );
  const total = [...votes.values()].flat().length;
  const usual = [...votes].filter(([mark, splits]) => mark === ':' || splits.length >= total * MIN_SHARE);
  return {
    names: new Set(usual.flatMap(([, splits]) => splits.map(({ name }) => lettersOf(name)))),
    marks: new Set(usual.flatMap(([mark]) => mark ?? [])),
    headers: new Set(usual.flatMap(([mark, splits]) => (mark === null ? splits.map(({ shape }) => shape) : []))),
  };
}

const cellsOf = (line: string) =>
  line
    .replace(/^\||\|$/g, '')
    .split(/[|｜\t]/)
    .map((cell) => cell.trim());

const best = (scores: number[]) => scores.indexOf(Math.max(...scores));

/** Rewrites a table's rows as `name: words`, whichever columns hold the two. */
export function withoutTables(lines: string[], said: string[]): string[] {
  const keys = new Set(said);
  const isSaid = (cell: string) => readingsOf(cell).some((key) => keys.has(key));
  const holdsLine = (cell: string) =>
    isSaid(cell) || splitsOf(cell).some(({ mark, body }) => mark === ':' && isSaid(body));
  const rows = lines.map(cellsOf);
  const spoken = rows.filter((cells) => cells.length > 1 && cells.some(holdsLine));
  const width = spoken[spoken.length >> 1]?.length ?? 0;
  if (width < 3 && !lines.some((line) => line.startsWith('|'))) return lines;
  const sample = spoken.filter((cells) => cells.length === width);
  const columns = Array.from({ length: Math.min(width, 12) }, (_, at) => sample.map((cells) => cells[at] ?? ''));
  const words = best(columns.map((cells) => new Set(cells.filter(holdsLine).map(matchKeyOf)).size));
  const isName = (cell: string) => /\p{L}/u.test(cell) && cell.length <= MAX_NAME && !isStamp(cell);
  // The column of names has no empty cell, and more distinct values than a column of kinds or sides.
  const names = columns.map((cells, at) =>
    at === words || cells.filter(isName).length * 2 < cells.length
      ? 0
      : cells.filter((cell) => isName(cell) && !/^(?:文字|text|[左右]側?|left|right)$/i.test(cell)).length,
  );
  const name = Math.max(0, ...names) > 0 ? best(names) : -1;
  return rows.map((cells, at) => {
    if (cells.length !== width) return lines[at] ?? '';
    if (/^\|?[\s:|-]+$/.test(lines[at] ?? '')) return '';
    if (/^\|[\s:|-]+$/.test(lines[at + 1] ?? '')) return `# ${cells.join(' · ')}`;
    const [who = '', what = ''] = [cells[name], cells[words]?.replace(/<br\s?\/?>/gi, ' ')];
    const time = cells.find((cell, column) => column !== words && hasTime(cell) && isStamp(cell)) ?? '';
    return isName(who) && what ? `${time} ${who}: ${what}`.trim() : what || cells.join(' ').trim();
  });
}
