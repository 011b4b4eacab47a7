// Merges roles whose prompts come from one template, where no single prompt shows what was filled in.

import { userText } from '../../providers/calls.ts';
import { groupBy } from '../../util/group-by.ts';
import type { Group } from './by-prompt.ts';
import { promptId } from './prompt.ts';
import { mergeGroups, withNameKey } from './regroup.ts';
import { opensData, SHORT_VALUE } from './template.ts';
import { personaOf } from './titles.ts';
import { isOrder, jobWordsIn, labelled, namesJob } from './wording.ts';

const WORD = /[\p{L}\p{N}]+/gu;
export const BLANK = '\u0000';
const BLANKS = new RegExp(`${BLANK}(?: ${BLANK})+`, 'g');
const MAX_COMPARED_LENGTH = 8000;

export const wordsIn = (text: string) => new Set(text.toLowerCase().match(WORD));

/** A value of several words leaves one blank. */
export const blankOut = (text: string, words: Set<string>) =>
  text.replace(WORD, (word) => (words.has(word.toLowerCase()) ? BLANK : word)).replace(BLANKS, BLANK);

export const systemOf = ({ calls: [first] }: Group) => first?.request.system.slice(0, MAX_COMPARED_LENGTH) ?? '';
export const titleOf = (group: Group) => group.agentName ?? personaOf(group.prompt.sentences);

/**
 * The words that the app filled in. They stand in both the system prompt and the first message, and two requests are equal
 * without them, as when a crew is run once for each of several topics.
 */
function filledInWords(groups: Group[]): Set<string> {
  const requests = groups.map((group) => {
    const [system, user] = [
      systemOf(group),
      group.calls[0] ? userText(group.calls[0]).slice(0, MAX_COMPARED_LENGTH) : '',
    ];
    const inUser = wordsIn(user);
    const inBoth = new Set([...wordsIn(system)].filter((word) => inUser.has(word)));
    return { inBoth, template: `${group.tools} ${blankOut(system, inBoth)} ${blankOut(user, inBoth)}` };
  });
  const filledIn = [...groupBy(requests, ({ template }) => template).values()].flatMap((equal) => {
    const uses = groupBy(
      equal.flatMap(({ inBoth }) => [...inBoth]),
      (word) => word,
    );
    return [...uses].flatMap(([word, { length }]) => (length < equal.length ? word : []));
  });
  return new Set(filledIn);
}

function mergeFilledIn(groups: Group[]): Group[] {
  const words = groups.length > 1 ? filledInWords(groups) : new Set<string>();
  if (words.size === 0) return groups;
  const fixedTitle = (group: Group) =>
    blankOut(titleOf(group), words).replaceAll(BLANK, '').replace(/\s+/g, ' ').trim();
  // Where the whole title was filled in, the template makes several roles, as in a debate.
  const templateOf = (group: Group) =>
    !systemOf(group) || (titleOf(group) && !fixedTitle(group))
      ? group
      : `${group.tools} ${blankOut(systemOf(group), words)}`;
  return [...groupBy(groups, templateOf)].map(([template, equal]) => {
    if (equal.length === 1 || typeof template !== 'string') return equal[0];
    const merged = withNameKey(mergeGroups(equal), promptId('template', template));
    return fixedTitle(merged) ? { ...merged, agentName: fixedTitle(merged) } : merged;
  });
}

/**
 * A prompt without two things that can read as instructions: a short value after a label, as in "Your part: roses", and the
 * headings of a retrieved document, such as "Return policy:".
 */
function withoutLabelledData(group: Group): string | Group {
  const { sentences } = group.prompt;
  if (group.agentName || sentences.length < 2) return group;
  const dataStart = sentences.findIndex(({ sent }) => opensData(sent));
  const own = sentences.flatMap(({ sent, fixed }, at) => {
    const [label, value = ''] = labelled(sent) ?? [];
    if (label === undefined || namesJob(label) || /^[A-Z _]+$/.test(label)) return fixed;
    if (dataStart >= 0 && at > dataStart) return [];
    return value && SHORT_VALUE.test(value) && !isOrder(value) ? `${label} ${jobWordsIn(value)}` : fixed;
  });
  return `${group.tools} ${own}`;
}

export const mergeByTemplate = (groups: Group[]): Group[] =>
  [...groupBy(mergeFilledIn(groups), withoutLabelledData).values()].map(mergeGroups);
