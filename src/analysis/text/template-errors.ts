// What an app's own code leaves in a prompt by mistake, as against a prompt that speaks of such things.
import { say, type Text } from '../../util/text.ts';

export interface SlipKind {
  pattern: RegExp;
  /** Words that show the text to be meant, where they stand near it or open the system prompt. */
  meant: RegExp;
  /** Given where the same word is also prose. */
  standsAsValue?(before: string, after: string): boolean;
  why: Text;
}

export interface Slip {
  kind: SlipKind;
  text: string;
  /** Its line, or as much of it as lies near. */
  line: string;
}

const NEAR = 120;
const PASSAGE = 500;
const CODE_BLOCK = /```.*?(?:```|$)|~~~.*?~~~|`[^`\n]{1,300}`|<(code|pre|script)\b.*?(?:<\/\1>|$)/gs;
const CODE_LINE =
  /=>|[=!]==|\b(const|let|var|def|function) [\w$]+ ?[=(]|\breturn\b.*;|\w\(.*\);|\b(echo|export) \S*[$=]|<\/?[a-z][a-z\d]*( [\w-]+=|>.*<\/(p|div|span|h\d|li|td|a)>)/;
const OF_CODE =
  /\b(javascript|typescript|node\.?js|js|react|python|console|stack ?trace|traceback|debug\w*|bug|logs?|(type|reference|value|key|syntax|attribute)error|error(?=:)|source code|(my|this|the) (code|app|page|function|variable)|prints?|printed|renders?|displays?|pandas|numpy)\b|程式|代[碼码]|[報报][錯错]|除錯|[變变][數量]/i;
const OF_TEMPLATES =
  /\b(templat\w+|placeholders?|variables?|mustache|handlebars|jinja\d?|liquid|vue|angular|merge (tags?|fields?)|curly|braces|literal(ly)?|i18n|interpolat\w+|bash|shell|yaml|dockerfile|wiki\w*)\b|[範范]本|模板|[佔占]位|[變变][數量]|大括[號号]/i;
/** The text is named, where a value would have been used. */
const MENTION =
  /\b(use|keep|leave|insert|preserve|replace|says?|returns|shows|see|getting|word|what is|what does|such as|e\.g\.|like|format) ["'“]?$|(使用|保留|顯示|显示|出[現现]|例如|回[傳传])\s?[「"]?$/i;

const LABEL = /(?:[:：=]\s*["'“「]?|[/$€£#@]|^\s*(?:[-*•]|\d+\.)?\s*)$/;
const LEAD =
  /\b(about|for|to|in|of|on|at|from|by|named|called|titled|dear|hello|hi|you are|(name|date|time|today|topic|city|language|budget) is),? ["'“]?$/i;
const VALUE_ENDS = /^["'”」]?(?:\s*$|[.,;!?)/&}，。、；！？）]| (?:undefined|and|in|on|at|for|with|to|from|by)\b)/;
const UNIT = /^ ?(%|(days?|nights?|words?|people|guests?|items?|years?|minutes?|hours?|dollars?|EUR|USD)\b)/;
const HAN = /\p{Script=Han}/u;

function standsAsValue(before: string, after: string): boolean {
  if (UNIT.test(after)) return true;
  if (HAN.test(before.trimEnd().at(-1) ?? ''))
    return !/(是|[為为]|叫|[麼么])\s?$/.test(before) || /[名題题期間间]/.test(before.slice(-4));
  // Run into the word before it, as by `text + missing`.
  if (/[\p{L}\d][.!?]?$/u.test(before)) return after.trim() === '';
  return (LABEL.test(before) || LEAD.test(before)) && VALUE_ENDS.test(after);
}

const KINDS: SlipKind[] = [
  {
    pattern: /\[object [A-Z]\w{2,30}\]|<[\w. <>]{1,80} at 0x[\da-f]{6,16}>/g,
    meant: OF_CODE,
    why: say(
      'An object, or a result that was not awaited, was joined into the text.',
      '程式把物件或尚未 await 的結果直接接進了文字。',
    ),
  },
  {
    pattern: /undefined(?![A-Za-z_])|(?<![A-Za-z])NaN(?![A-Za-z_])/g,
    meant: new RegExp(`${OF_CODE.source}|\\b(null|slope|limit|divi\\w+|math\\w*|dataset|csv|dataframe)\\b`, 'i'),
    standsAsValue,
    why: say('A value was missing when the prompt was built.', '組出提示詞的時候少了一個值。'),
  },
  {
    pattern: /(?<![{$])\{\{ ?[\p{L}_.$][\p{L}\d_.-]{0,60} ?\}\}|\$\{[a-z_][\w.]{0,60}\}/gu,
    meant: OF_TEMPLATES,
    why: say('A placeholder was never replaced with its value.', '佔位符沒有被換成實際的值。'),
  },
];

/** Every text that could be a slip, whatever stands around it. */
export const slipTextsIn = (text: string): string[] => KINDS.flatMap(({ pattern }) => text.match(pattern) ?? []);

export function slipsIn(text: string, system: string): Slip[] {
  return KINDS.flatMap((kind) => {
    if (text.search(kind.pattern) < 0) return [];
    const prose = text.replace(CODE_BLOCK, (code) => code.replace(/[^\n]/g, '`'));
    if ([prose, system].some((prompt) => kind.meant.test(prompt.slice(0, PASSAGE)))) return [];
    return [...prose.matchAll(kind.pattern)].flatMap(({ 0: found, index }) => {
      const end = index + found.length;
      if (kind.meant.test(prose.slice(Math.max(0, index - PASSAGE), end + PASSAGE))) return [];
      const before =
        text
          .slice(Math.max(0, index - NEAR), index)
          .split('\n')
          .at(-1) ?? '';
      const after = text.slice(end, end + NEAR).split('\n')[0] ?? '';
      const line = (before + found + after).trim();
      const isSlip = !CODE_LINE.test(line) && !MENTION.test(before) && (kind.standsAsValue?.(before, after) ?? true);
      return isSlip ? { kind, text: found, line } : [];
    });
  });
}
