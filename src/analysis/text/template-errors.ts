// Finds what an app's code leaves in a prompt by mistake: a printed object, a missing value or a placeholder.

import { say, type Text } from '../../util/text.ts';
import { FRAMEWORKS } from '../frameworks/index.ts';

export interface TemplateError {
  kind: 'object' | 'missing' | 'placeholder';
  text: string;
  /** Its line, or the part of a long line that is near it. */
  line: string;
  /** Whether it fills its line, or all that follows a label such as "Notes:". */
  standsAlone: boolean;
}

const NEARBY_LENGTH = 120;
const CODE_BLOCK = /```.*?(?:```|$)|~~~.*?~~~|`[^`\n]{1,300}`|<(code|pre|script)\b.*?(?:<\/\1>|$)/gs;
const CODE_LINE =
  /=>|[=!]==|\b(const|let|var|def|function) [\w$]+ ?[=(]|\breturn\b.*;|\w\(.*\);|\bf["']|\b(echo|export) \S*[$=]|<\/?[a-z][a-z\d]*( [\w-]+=|>.*<\/(p|div|span|h\d|li|td|a)>)/;
const FORMAT_EXAMPLES = FRAMEWORKS.flatMap(({ formatExample }) => formatExample ?? []);

const LABEL = /(?:[:：=]\s*["'“「]?|[/$€£#@]|^\s*(?:[-*•]|\d+\.)?\s*)$/;
const LINE_END = /^["'”」]?[.,。]?\s*$/;
const PHRASE_END = /^["'”」]?(?:\s*$|[.,;!?)/&}，。、；！？）]| (?:undefined\b|[A-Z]{3}\b)| ?%)/;
/** "undefined" is also an English word. After one of these it stands where a noun belongs. */
const BEFORE_NOUN =
  /\b(about|for|to|in|of|on|at|from|by|named|called|titled|dear|hello|hi|you are|(name|date|time|today|topic|city|language|budget) is),? ["'“]?$/i;
const AFTER_NOUN = /^ (and|in|on|at|for|with|to|from|by|days?|nights?|words?|people|years?|minutes?|hours?)\b/;
const HAN = /\p{Script=Han}/u;

function standsAsValue(before: string, after: string): boolean {
  if (HAN.test(before.trimEnd().at(-1) ?? ''))
    return !/(是|[為为]|叫|[麼么])\s?$/.test(before) || /[名題题期間间]/.test(before.slice(-4));
  // `text + missing` runs it into the word before it.
  if (/[\p{L}\d][.!?]?$/u.test(before)) return after.trim() === '';
  if (LABEL.test(before)) return PHRASE_END.test(after);
  return BEFORE_NOUN.test(before) && (PHRASE_END.test(after) || AFTER_NOUN.test(after));
}

interface Pattern {
  kind: TemplateError['kind'];
  pattern: RegExp;
  /** Given where the same text is also ordinary prose or data. */
  fits?(before: string, after: string): boolean;
}

const PATTERNS: Pattern[] = [
  { kind: 'object', pattern: /\[object [A-Z]\w{2,30}\]|<[\w. <>]{1,80} at 0x[\da-f]{6,16}>/g },
  { kind: 'missing', pattern: /undefined(?![A-Za-z_])|(?<![A-Za-z])NaN(?![A-Za-z_])/g, fits: standsAsValue },
  {
    kind: 'missing',
    pattern: /\b(?:None|null)$/gm,
    fits: (before) => /^\p{L}[\p{L} ]{0,40}[:：] ?$/u.test(before),
  },
  {
    kind: 'placeholder',
    // One pair of braces also occurs in a path, in LaTeX and in a regular expression.
    pattern:
      /(?<![{$])\{\{ ?[\p{L}_.$][\p{L}\d_.-]{0,60} ?\}\}|\$\{[A-Za-z_][\w.]{0,60}\}|(?<![\w{}$/\\^\]])\{[A-Za-z_]\w{2,40}\}(?!\})/gu,
  },
];

export const TEMPLATE_ERROR_CAUSES: Record<TemplateError['kind'], Text> = {
  object: say(
    'That is how a program prints an object, or a result that was not awaited.',
    '程式把物件或尚未 await 的結果接進文字時，就會印成這樣。',
  ),
  missing: say('That is how a program prints a value that is missing.', '值不存在時，程式就會印成這樣。'),
  placeholder: say(
    'That is how a placeholder looks when it was never replaced with its value.',
    '佔位符沒有被換成實際的值時，就會是這個樣子。',
  ),
};

/** Every text that has the form of a template error, wherever it stands. */
export const templateErrorTexts = (text: string): string[] =>
  PATTERNS.flatMap(({ pattern }) => text.match(pattern) ?? []);

/** Blanks out code, and the examples in a framework's own prompt. Every other character keeps its position. */
const proseOf = (text: string) =>
  [CODE_BLOCK, ...FORMAT_EXAMPLES].reduce(
    (prose, pattern) => prose.replace(pattern, (code) => code.replace(/[^\n]/g, '`')),
    text,
  );

export function findTemplateErrors(text: string): TemplateError[] {
  return PATTERNS.flatMap(({ kind, pattern, fits }) => {
    if (text.search(pattern) < 0) return [];
    return [...proseOf(text).matchAll(pattern)].flatMap(({ 0: found, index }) => {
      const end = index + found.length;
      const before =
        text
          .slice(Math.max(0, index - NEARBY_LENGTH), index)
          .split('\n')
          .at(-1) ?? '';
      const after = text.slice(end, end + NEARBY_LENGTH).split('\n')[0] ?? '';
      const line = (before + found + after).trim();
      if (CODE_LINE.test(line) || fits?.(before, after) === false) return [];
      return { kind, text: found, line, standsAlone: LABEL.test(before) && LINE_END.test(after) };
    });
  });
}

/** A label with nothing under it, or an empty pair of tags. `Notes:\n{notes}\n\n` leaves three line breaks. */
const EMPTY_SLOT = /^(\p{L}[^\n:：]{0,60})[:：] *(?:\r?\n){3,}(?=\S)|<([a-z][\w-]{1,40})>\s*<\/\2>(?= *$)/gmu;

/** The places in a prompt where a template was filled with an empty text. */
export const findEmptySlots = (text: string): { label: string; text: string }[] =>
  text.search(EMPTY_SLOT) < 0
    ? []
    : [...proseOf(text).matchAll(EMPTY_SLOT)].map(({ 0: found, 1: label, 2: tag, index }) => ({
        label: label ?? tag ?? '',
        text: text.slice(index, index + found.length + NEARBY_LENGTH / 2),
      }));
