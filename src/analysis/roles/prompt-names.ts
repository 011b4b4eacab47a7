// Names each role by what its prompt says and no other role's does.

import { countValues } from '../../util/count-values.ts';
import { excerpt } from '../../util/text.ts';
import type { OwnSentence } from './template.ts';
import { isGenericPersona, jobIn, personaOf, titleIn } from './titles.ts';

export const NAME_LENGTH = 32;

function sharedLength(a: string, b = ''): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Cuts the opening that a text shares with another, up to the clause or the word in which they differ. */
function withoutSharedOpening(texts: string[]): string[] {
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

/** The sentence that best describes a role, among those that the fewest other prompts have. */
function describingSentence(sentences: OwnSentence[], counts: Map<string, number>): string {
  const rarest = sentences.reduce((least, { fixed }) => Math.min(least, counts.get(fixed) ?? 0), Infinity);
  const own = sentences.filter(({ fixed }) => counts.get(fixed) === rarest);
  const [first, second] = own.map(({ sent }) => sent);
  const titled =
    own.find((one, at) => at < 8 && personaOf([one])) ??
    own.slice(0, 3).find(({ sent }, at) => titleIn(sent) && (at === 0 || !sent.startsWith('#')));
  if (titled) return titled.sent;
  return (first && second && isGenericPersona(first) && jobIn(first) === first ? second : first) ?? '';
}

/** A name for each of these prompts, which all differ. */
export function namesFromPrompts(prompts: OwnSentence[][]): string[] {
  const counts = countValues(prompts.flatMap((sentences) => [...new Set(sentences.map(({ fixed }) => fixed))]));
  const sentences = prompts.map((own) => describingSentence(own, counts));
  const differing = withoutSharedOpening(sentences.map(jobIn));
  const titles = sentences.map((sentence, at) =>
    excerpt(titleIn(sentence) || titleIn(differing[at] ?? ''), NAME_LENGTH),
  );
  const uses = countValues(titles);
  return titles.map((title, at) => {
    if (title && uses.get(title) === 1) return title;
    const rest = differing[at] ?? '';
    return excerpt((rest !== sentences[at] && titleIn(rest)) || rest, NAME_LENGTH).replace(/[.。:：]$/, '');
  });
}
