// Removes the values that the app filled into a prompt. It removes less than the grouping of roles does: numbers,
// quoted words and plain statements are kept, so that an edit of one word shows as a new version.
import { closingQuote, parseJson } from '../../util/json.ts';
import { canonical } from '../compare/setup.ts';
import { opensData, ownSentencesOf, PROPER_NAME, SURNAMES } from '../roles/template.ts';
import { DATA_LABEL, isInstructing, jobWordsIn, labelled, sentencesOf } from '../roles/wording.ts';
import { withoutVolatile } from '../volatile/values.ts';

const FILL = '…';
const FILLED_LABEL =
  /\b(?:date|time|today|now|day|id|e-?mail|city|location|destination|subject|theme|username|traveller|traveler)$|日期|時間|今天|城市|地點|目的地|名字|客戶|顧客/i;
/** These headings introduce the author's own text as often as they introduce data. */
const OWN_LABEL = /\b(?:notes|text|content|references?)$/i;
const ADDRESS_OR_ID =
  /\b[\w.+-]{1,64}@[\w-]{1,64}\.[\w.]{2,64}\b|\b[A-Za-z]{1,12}[_-]?\d{4,}\b|#\d{3,}|(?<=\b(?:customer|user|order|ticket|account|session|request|case) )\d{3,}\b/gi;
const SUBJECT =
  '(?:"[^"\\n]{1,200}"|“[^”\\n]{1,200}”|(?!\\d)[^.,;:!?\\n]{1,80}?(?=[.,;:!?\\n]|$| (?:in|with|for|and|using|that|as) ))';
const SLOTS = [
  new RegExp(
    `(?<=\\b(?:(?:write|story|poem|article|essay|post|report|questions?|script|haiku|joke|summary|piece) (?:about|on|regarding)|named|(?:name|id|topic|subject|city|location|destination|username) is:?) )${SUBJECT}`,
    'gi',
  ),
  /(?<=(?:名字|姓名|使用者|用戶|客戶|顧客|主題|地點|城市|目的地)[是為叫]|名叫|叫做)[^，。；：、,\n]{1,20}|(?<=關於|前往|來自|住在)[^，。；：、,\n的]{1,12}(?=[的，。])/g,
  new RegExp(`(?<=協助|幫助|服務|[為替幫])[${SURNAMES}]\\p{sc=Han}{1,2}?(?=[的，。、\\s規撰寫處安解先女]|$)`, 'gu'),
];
/** Capitalised words that are not filled-in names, such as a language or a format. */
const NO_NAME =
  /^(?:\p{L}+(?:ese|ish)|French|German|Italian|Korean|Russian|Arabic|Dutch|Greek|Hindi|Thai|Latin|Mandarin|Traditional|Simplified|American|Markdown|Python|Java\w*|TypeScript|Rust|Go|Celsius|Fahrenheit|Yes|No|True|False|Always|Never)$/u;
const LONGEST_JSON = 20_000;

/** The end of the object that opens at `start`, or -1. */
function objectEnd(text: string, start: number): number {
  for (let [at, depth] = [start, 0]; at < Math.min(text.length, start + LONGEST_JSON); at++) {
    if (text[at] === '"') at = closingQuote(text, at);
    else if (text[at] === '{') depth++;
    else if (text[at] === '}' && --depth === 0) return at + 1;
  }
  return -1;
}

function withJsonInOrder(text: string): string {
  let [kept, from] = ['', 0];
  for (const { index } of text.matchAll(/\{\s*"/g)) {
    const end = index < from ? -1 : objectEnd(text, index);
    const value = end < 0 ? undefined : parseJson(text.slice(index, end));
    if (value !== undefined) [kept, from] = [kept + text.slice(from, index) + canonical(value), end];
  }
  return kept + text.slice(from);
}

const holdsData = (label: string) => (DATA_LABEL.test(label) && !OWN_LABEL.test(label)) || FILLED_LABEL.test(label);

function withoutValue(sentence: string): string {
  const [label = '', value = ''] = labelled(sentence) ?? [];
  return value && holdsData(label) && !/\b(?:you|must|should)\b/i.test(value) ? `${label}: ${FILL}` : sentence;
}

/** Removes the text inside a tag such as `<context>`, or under a heading such as "Documents:". */
function withoutData(prompt: string): string {
  const text = prompt.replace(/<([a-z][\w-]{0,40})(?: [^<>]{0,200})?>.{0,50000}?<\/\1>/gis, (whole, tag: string) =>
    holdsData(tag) ? `<${tag}>${FILL}</${tag}>` : whole,
  );
  const own = new Set(ownSentencesOf(text).map(({ sent }) => sent));
  let isInData = false;
  const lines = text.split('\n').map((line) => {
    const sentences = sentencesOf(line).flatMap((sentence) => {
      if (isInData && !own.has(sentence)) return [];
      const [label = '', value = ''] = labelled(sentence) ?? [];
      // "Topic: cats" is complete in itself, and "Context: …" goes on.
      const goesOn = !value || /context|documents?|passages?|上下文|資料/i.test(label);
      isInData = goesOn && opensData(sentence) && !OWN_LABEL.test(label);
      return [withoutValue(sentence)];
    });
    return sentences.join(' ');
  });
  return lines.filter(Boolean).join('\n');
}

export const withoutVolatileValues = (text: string): string => withoutVolatile(text, FILL);

export function withoutFills(prompt: string): string {
  const plain = withoutVolatileValues(withoutData(withJsonInOrder(prompt))).replace(ADDRESS_OR_ID, FILL);
  return SLOTS.reduce((text, slot) => text.replace(slot, FILL), plain)
    .replace(PROPER_NAME, (name) => (NO_NAME.test(name) || jobWordsIn(name).length > 0 ? name : FILL))
    .replace(/…(?:[ ,]*…)+/g, FILL)
    .replace(/\s+/g, ' ');
}

/** Removes the run's input from a prompt: its topic, a user's message, or a quoted or labelled part of one. */
export function withoutRunInput(prompt: string, given: string[]): string {
  const isGiven = (value: string) => value.length > 1 && given.some((text) => text.includes(value));
  return given
    .filter((text) => text.length > 1 && !(text.length > prompt.length / 2 && isInstructing(text)))
    .reduce((text, value) => text.replaceAll(value, FILL), prompt)
    .replace(/(?<=["“「])[^"”」\n]{2,200}(?=["”」])|(?<=: |：)[^\n.。]{2,200}/g, (value) =>
      isGiven(value) ? FILL : value,
    );
}
