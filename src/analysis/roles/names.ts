// Names each role by what its prompt says and no other's does.
import { excerpt } from '../../util/text.ts';
import type { OwnSentence } from './template.ts';
import { DATA_LABEL, JOB_LABEL, labelled, PERSONA } from './wording.ts';

const NAME_LENGTH = 32;
const TITLE_END = /[.,;:!，。；：！、(（]| (?:who|that|which|and|with|for|at|in|of|on|working|helping|tasked) /;

/** "PLANNER" of "PLANNER: write…", and "critic" of "You are a critic who…" or "Role: critic". */
function titleIn(sentence: string): string {
  const persona = PERSONA.exec(sentence)?.[0];
  const [label = '', value = ''] = (persona ? null : labelled(sentence)) ?? [];
  if (label && !JOB_LABEL.test(label)) return DATA_LABEL.test(label) ? '' : label;
  const [title = ''] = (persona ? sentence.slice(persona.length) : value).split(TITLE_END, 1);
  return title.replace(/^(?:an?|the) |^一?[位個个名]/i, '').replaceAll('*', '');
}

function sharedLength(a: string, b = ''): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Each text from the clause, or failing that the word, in which it parts from all the others. */
function fromParting(texts: string[]): string[] {
  const sorted = [...new Set(texts)].sort();
  const rests = new Map(
    sorted.map((text, at) => {
      const shared = Math.max(sharedLength(text, sorted[at - 1]), sharedLength(text, sorted[at + 1]));
      if (shared === text.length) return [text, text];
      const near = Math.max(0, shared - NAME_LENGTH / 2);
      const before = text.slice(near, shared);
      const clause = /^.*(?:[,;:] |[，；：、])/s.exec(before)?.[0].length;
      if (clause === undefined && near === 0) return [text, text];
      return [text, text.slice(near + (clause ?? (before.lastIndexOf(' ') + 1 || before.length)))];
    }),
  );
  return texts.map((text) => rests.get(text) ?? text);
}

export function tally<Key>(keys: Key[]): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** A name for each of these prompts, which all differ. */
export function namesOf(prompts: OwnSentence[][]): string[] {
  const counts = tally(prompts.flatMap((sentences) => [...new Set(sentences.map(({ fixed }) => fixed))]));
  const telling = prompts.map((sentences) => {
    const rarest = sentences.reduce((least, { fixed }) => Math.min(least, counts.get(fixed) ?? 0), Infinity);
    const own = sentences.filter(({ fixed }) => counts.get(fixed) === rarest).map(({ sent }) => sent);
    return own.slice(0, 3).find(titleIn) ?? own[0] ?? '';
  });
  const parted = fromParting(telling);
  const titles = telling.map((sentence, at) => excerpt(titleIn(parted[at] ?? '') || titleIn(sentence), NAME_LENGTH));
  const uses = tally(titles);
  return titles.map((title, at) =>
    title && uses.get(title) === 1 ? title : excerpt(parted[at] ?? '', NAME_LENGTH).replace(/[.。:：]$/, ''),
  );
}
