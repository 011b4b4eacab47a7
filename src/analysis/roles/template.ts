// Removes from a prompt the parts that an app fills in. It reads that prompt alone, so the result is the same in every run.
// Users' role names are stored under a hash of the result: a change here, or in wording.ts, would orphan them.
import {
  DATA_LABEL,
  EVERYDAY_ORDER,
  isInstructing,
  isOrder,
  isStatement,
  jobWordsIn,
  labelled,
  namesJob,
  PERSONA,
  sentencesOf,
} from './wording.ts';

const CALENDAR =
  /\b(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?|[AP]M|[ap]m)\b|(?:星期|[週周]|禮拜)[一二三四五六日天]|[上下中]午|晚上|凌晨|清晨/g;
const WORD = /[\w@./:+=%-]+/g;
/** A number, a date, an id, an address or a path. */
const GENERATED_VALUE = /[\d@]|:\/\/|^\//;

export const SURNAMES =
  '王李張张劉刘陳陈楊杨黃黄趙赵吳吴周徐孫孙馬马朱胡郭何林羅罗鄭郑梁謝谢宋唐許许韓韩蔡曾洪邱廖賴赖葉叶蘇苏';
/** Where a name or a subject stands. */
const SLOTS = [
  /"[^"]{1,200}"(?!\s*:)|“[^”]{1,200}”|「[^」]{1,200}」|《[^》]{1,200}》/g,
  /(?<=\b(?:about|regarding|named|called|(?:name|id|topic|subject|city|location|destination|username) is) )[^.,;:]{1,60}/gi,
  /(?<=(?:名字|姓名|名稱|名称|使用者|用戶|用户|客戶|客户|顧客|顾客|主題|主题|地點|地点|城市|目的地)[是為为叫]|名叫|叫做|你叫|關於|关于|前往|位於|位于|來自|来自|住在)[^，。；：、,]{1,20}/g,
  new RegExp(`(?<=協助|协助|幫助|帮助|服務|服务|[為为替幫帮和與与跟是])[${SURNAMES}]\\p{sc=Han}{1,12}`, 'gu'),
];
/** Capitalised words inside a sentence, but not a title, as in "the Skeptic". */
export const PROPER_NAME =
  /(?<=[\p{L},] |\p{sc=Han}|\()(?<!\b(?:an?|the|as) (?:\p{Lu}\p{L}{1,20} ){0,3})(?:\p{Lu}['’])?\p{Lu}\p{Ll}[\p{Ll}\p{Lu}'’-]*/gu;

export const SHORT_VALUE = /^(?:\S{1,24}(?: \S{1,24}){0,3})?$/;

const jobWordsOnly = (slot: string) => jobWordsIn(slot).join(' ');

function withoutFills(sentence: string): string {
  const [label, value] = labelled(sentence) ?? [];
  // A heading such as "Task" or "JUDGE" is followed by the job, however few its words.
  if (label && value && !namesJob(label) && !isInstructing(sentence) && SHORT_VALUE.test(value))
    return `${label.replace(/\d+/g, '')}: ${jobWordsOnly(value)}`;
  const plain = sentence
    .replace(CALENDAR, '')
    .replace(WORD, (word) => (GENERATED_VALUE.test(word) ? jobWordsOnly(word.replace(/_/g, ' ')) : word));
  const slotless = SLOTS.reduce((text, slot) => text.replace(slot, jobWordsOnly), plain);
  if (label && namesJob(label) && SHORT_VALUE.test(value ?? '')) return slotless;
  return slotless.replace(PROPER_NAME, jobWordsOnly);
}

/** Without the text in tags such as `<context>`, and in fences. */
function withoutEnclosed(prompt: string): string {
  const unclosed = new Set<string>();
  const opening = /<([a-z][\w-]{0,40})(?: [^<>]{0,200})?>|```|"""/gi;
  let [kept, from] = ['', 0];
  for (let found = opening.exec(prompt); found; found = opening.exec(prompt)) {
    const [mark, tag] = found;
    const closing = tag ? `</${tag}>` : mark;
    if ((tag && !DATA_LABEL.test(tag)) || unclosed.has(closing) || unclosed.size > 8) continue;
    const end = prompt.indexOf(closing, opening.lastIndex);
    if (end < 0) unclosed.add(closing);
    // A fence can also hold the whole prompt.
    else if (tag || found.index > 0) {
      kept += prompt.slice(from, found.index);
      from = opening.lastIndex = end + closing.length;
    }
  }
  return kept + prompt.slice(from);
}

/** Whether data follows, as after "Context:" or "Answer from these documents:". */
export function opensData(sentence: string): boolean {
  const [label] = labelled(sentence) ?? [];
  if (label && DATA_LABEL.test(label)) return true;
  if (!/[:：]$/.test(sentence)) return false;
  const lastWords = sentence
    .slice(-60, -1)
    .split(/[\s，]/)
    .slice(-3);
  return lastWords.some((word) => DATA_LABEL.test(word));
}

const ASSIGNMENT =
  /^(?:your (?:task|job|role|goal)|you (?:must|should|will))\b|^[你您]的(?:任|工作|角色|職|职)|以上|上述/i;

/** Data can hold orders too, so an everyday one ends it only where a new part of the prompt begins. */
function endsData(sentence: string, opensPart: boolean): boolean {
  const [label = ''] = labelled(sentence) ?? [];
  if (namesJob(label) || PERSONA.test(sentence) || ASSIGNMENT.test(sentence)) return true;
  return isOrder(sentence) && (opensPart || !(EVERYDAY_ORDER.test(sentence) || /^[-*]/.test(sentence)));
}

/** A sentence that is the app's own: as it was sent, and without its filled-in parts. */
export interface OwnSentence {
  sent: string;
  fixed: string;
}

export function ownSentencesOf(prompt: string): OwnSentence[] {
  const own: string[] = [];
  let [isInData, opensPart] = [false, true];
  for (const line of withoutEnclosed(prompt).split('\n')) {
    const sentences = sentencesOf(line);
    const isProse = own.length > 0 && sentences.some(isStatement) && !sentences.some(isInstructing);
    for (const [position, sentence] of sentences.entries()) {
      if (isInData && !endsData(sentence, opensPart && position === 0)) continue;
      isInData = opensData(sentence);
      const [label = ''] = labelled(sentence) ?? [];
      if (isInData) own.push(label && labelled(sentence)?.[1] ? `${label}:` : sentence);
      else if (own.length === 0 || !(isProse || (isStatement(sentence) && jobWordsIn(sentence).length === 0)))
        own.push(sentence);
    }
    // "Topic: cats" is complete in its line.
    opensPart = sentences.length === 0 || (opensData(sentences[0] ?? '') && Boolean(labelled(line)?.[1]));
  }
  return own.map((sent) => ({ sent, fixed: withoutFills(sent) }));
}

const bare = (text: string) => text.replace(/[^\p{L}\d]+/gu, '');

/** Equal for prompts that differ only in what was filled in. */
export const templateOf = (sentences: OwnSentence[]): string => sentences.map(({ fixed }) => bare(fixed)).join('');

export const hasFills = (prompt: string, template: string): boolean => template !== bare(prompt);
