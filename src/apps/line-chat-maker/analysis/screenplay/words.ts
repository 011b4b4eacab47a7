// The words of a line, apart from the numbers, times and asides that stand around them.
import { unique } from '../../../../util/json.ts';
import { lettersAndDigits } from '../pictures/notes.ts';

export const TIME = String.raw`(?:(?:[上下中]午|凌晨|清晨|[早晚]上|傍晚|[深半]夜|[ap]m)\s?)?\d{1,2}[:：]\d{2}(?:[:：]\d{2})?(?:\s?[ap]\.?m\b\.?)?`;
const READ = String.raw`(?:已讀(?:不回|\s?\d+)?|未讀)`;
const FILLER = String.raw`[\s*_\x60|｜/,，·・@—–✓✔-]`;
const STAMP = String.raw`(?:(?:時間[:：]\s?)?${TIME}(?:${FILLER}+(?:read|seen)\b)?|${READ})`;
const BRACKETED_STAMP = String.raw`[(（[【<](?:${STAMP}|read|seen|${FILLER})+[)）\]】>]`;
const LAST_STAMP = new RegExp(
  `(?:${FILLER}*${BRACKETED_STAMP}|(?:^|${FILLER}+|(?<=[」”"\\]]))${STAMP})${FILLER}*$`,
  'i',
);
const FIRST_STAMP = new RegExp(`^(?:${BRACKETED_STAMP}|${TIME}(?=${FILLER}))${FILLER}*`, 'i');
const ASIDE = String.raw`[(（[［【](?:「[^」]{0,300}」|[(（][^()（）]{0,80}[)）]|[^()（）[\]［］【】「]){1,300}[)）\]］】]`;
const ASIDES = new RegExp(ASIDE, 'g');
const FIRST_ASIDE = new RegExp(String.raw`^${ASIDE}\s*`);
const LAST_ASIDE = new RegExp(String.raw`${ASIDE}[\s*_]*$`);
const REMARK = /\s(?:←|<-|\/\/|★|※|[|｜]).*|←.*/;
const DASHED_REMARK = /\s[—–-]+\s[^—–]{1,40}$/;
const HAS_TIME = new RegExp(TIME, 'i');
/** Only the end of a line is searched, so that a long one costs no more. */
const STAMP_REACH = 60;
const MAX_STAMPS = 4;

export const hasTime = (text: string): boolean => HAS_TIME.test(text);

export const lettersOf = (text: string): string => lettersAndDigits(text.normalize('NFKC')).toLowerCase();

/** Equal for texts that differ only in spacing and punctuation. One with no letters, such as `？？`, keeps its signs. */
export const matchKeyOf = (text: string): string =>
  lettersOf(text) ||
  text
    .normalize('NFKC')
    .replace(/[\s*_`「」“”"]|\ufe0f/gu, '')
    .replace(/[⋯。·]/g, '.')
    .replace(/(.)\1+/gu, '$1');

export const withoutAsides = (text: string): string => text.replace(ASIDES, '').trim();

/** The text, followed by each shorter form that results from removing a time or a read mark from its end. */
function peeled(text: string): string[] {
  const stages = [text];
  for (let rest = text; stages.length <= MAX_STAMPS; stages.push(rest)) {
    const stamp = LAST_STAMP.exec(rest.slice(-STAMP_REACH))?.[0];
    if (!stamp) break;
    rest = rest.slice(0, -stamp.length);
  }
  return stages;
}

export function wordsIn(body: string): string {
  const words = peeled(body.replace(FIRST_STAMP, '').replace(REMARK, '').trim()).at(-1) ?? '';
  const plain = words.replace(/^[*_`]+|(?<![*_`])[*_`]+$/g, '').trim();
  return /^(?:「([^「」]*)」|“([^“”]*)”|"([^"]*)")$/.exec(plain)?.slice(1).find(Boolean) ?? plain;
}

/** Every text that would be a faithful copy of this line, with or without its time and its asides. */
export function readingsOf(body: string): string[] {
  const words = wordsIn(body);
  const ends = [words, ...peeled(body), ...[LAST_ASIDE, DASHED_REMARK].map((end) => wordsIn(words.replace(end, '')))];
  const all = [wordsIn(withoutAsides(words)), ...ends, ...ends.map((text) => text.replace(FIRST_ASIDE, ''))];
  return unique(unique(all).map(matchKeyOf)).filter(Boolean);
}
