// Reads a job title from a prompt's wording. It is the weakest evidence, and is used only where nothing states a name.

import type { OwnSentence } from './template.ts';
import { DATA_LABEL, isOrder, JOB_LABEL, jobWordsIn, labelled, PERSONA } from './wording.ts';

/** A prompt says who it addresses within its first sentences. */
const OPENING_SENTENCES = 8;

const TITLE_END =
  /[.;:!，。；：！、(（]| (?:who|that|which|with|for|at|in|of|on|working|helping|\w{3,}ed (?:in|to|by|with|for)|tasked|\w{3,}ing (?:an?|the|how|if|whether|in|on|at|for|with)) /;
const ARTICLE = /^(?:an?|the) |^一?[位個个名]/i;
/** The endings of most English words for someone who does a job. */
const DOER = /(?:[eo]r|[iy]st|[ai]an|ant)$/i;
/** A title that any role could have. */
const GENERIC =
  /^(?:(?:(?:helpful|AI|large|language) )*(?:helpful|assistant|AI|agent|model|expert)|ChatGPT|Claude|Gemini|part|member|one)$/i;

/** "fact checker" of "a meticulous, detail-oriented fact checker", and "Mia" of "Mia, a support agent". */
function headOf(description: string): string {
  const [phrase = ''] = description.replaceAll('*', '').split(TITLE_END, 1);
  const [first = '', ...rest] = phrase.replace(ARTICLE, '').split(/,? and |, /);
  const isTitle = (part: string) => part.includes(' ') || DOER.test(part) || jobWordsIn(part).length > 0;
  if (isTitle(first) || !ARTICLE.test(phrase)) return first;
  const title = rest.find(isTitle);
  return !title || ARTICLE.test(title) || isOrder(title) ? first : title.replace(/^(?:\S+-\S+ )+/, '');
}

function personaIn(sentence: string): string {
  const opening = PERSONA.exec(sentence)?.[0] ?? /^As (?=an? )/.exec(sentence)?.[0];
  if (!opening || sentence.startsWith('to ', opening.length)) return '';
  const description = sentence.slice(opening.length);
  return headOf(opening === 'As ' ? description.replace(/, [^,]*$/, '') : description);
}

export const isGenericPersona = (sentence: string): boolean => GENERIC.test(personaIn(sentence));

/** "PLANNER" of "PLANNER: write…", and "critic" of "You are a critic who…" or "Role: critic". Empty where there is none. */
export function titleIn(sentence: string): string {
  const persona = personaIn(sentence);
  if (persona) return GENERIC.test(persona) ? '' : persona;
  const [label = '', value = ''] = labelled(sentence) ?? [];
  if (JOB_LABEL.test(label)) return headOf(value);
  // An ordinary word before a colon is as likely a heading of a document, or a part of the reply's format.
  const isMarked = sentence.startsWith('#') || !/\p{Ll}/u.test(label) || jobWordsIn(label).length > 0;
  return isMarked && !DATA_LABEL.test(label) ? label : '';
}

/** Who a prompt says that the model is, or empty where it says nothing more than "a helpful assistant". */
export const personaOf = (sentences: OwnSentence[]): string =>
  sentences
    .slice(0, OPENING_SENTENCES)
    .map(({ sent }) => personaIn(sent))
    .find((persona) => persona && !GENERIC.test(persona)) ?? '';

/** Whether a prompt labels its role outright, as "JUDGE: …" and "Role: critic" do. */
export const labelsItsRole = (sentences: OwnSentence[]): boolean =>
  sentences.slice(0, OPENING_SENTENCES).some(({ sent }) => {
    const [label = ''] = labelled(sent) ?? [];
    return JOB_LABEL.test(label) || (!/\p{Ll}/u.test(label) && jobWordsIn(label).length > 0 && titleIn(sent) !== '');
  });

/** The job that a sentence gives, without the words that lead up to it. */
export const jobIn = (sentence: string): string =>
  sentence.replace(/^Your \w+ is to |^You are [^.]*? (?:that|who|\w{3,}ed (?:in|to)) (?:can )?/i, '');
