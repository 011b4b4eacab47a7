// Merges the workers of a fan-out, whose system prompts differ only in the item that each was given.

import type { Call } from '../../model/call.ts';
import { memoize } from '../../util/memoize.ts';
import { answerIn } from '../threads/turns.ts';
import type { Group } from './by-prompt.ts';
import { BLANK, blankOut, systemOf, titleOf, wordsIn } from './by-template.ts';
import { promptId } from './prompt.ts';
import { inCallOrder, mergeGroups, type RoleEvidence, withNameKey } from './regroup.ts';
import { isOrder, jobWordsIn } from './wording.ts';

const MAX_ITEM_WORDS = 4;
/** Only so many of the latest fan-outs and replies are tried, which keeps the time linear. */
const MAX_TRIED = 8;
const QUOTED_LENGTH = { min: 12, max: 60 };
/** What opens a sentence is its verb, and so the job. */
const OPENS_SENTENCE = new RegExp(`(?:^|[.!?。！？\\n])[^\\p{L}${BLANK}]*${BLANK}`, 'u');

interface Worker {
  group: Group;
  first: Call;
  words: Set<string>;
}

/** The words that only one of two prompts has, where the prompts are equal without them. */
function itemsOf(a: Worker, b: Worker): Set<string> | null {
  if (`${a.group.tools}` !== `${b.group.tools}`) return null;
  const own = [[...a.words].filter((word) => !b.words.has(word)), [...b.words].filter((word) => !a.words.has(word))];
  const isItem = (words: string[]) =>
    words.length > 0 &&
    words.length <= MAX_ITEM_WORDS &&
    !isOrder(words.join(' ')) &&
    jobWordsIn(words.join(' ')).length === 0;
  if (!own.every(isItem)) return null;
  const items = new Set(own.flat());
  const template = blankOut(systemOf(a.group), items);
  return template === blankOut(systemOf(b.group), items) && !OPENS_SENTENCE.test(template) ? items : null;
}

const wordsWrittenBy = memoize(({ reply }: Call) =>
  wordsIn([reply.text, ...reply.toolCalls.map((tool) => tool.arguments)].join(' ')),
);

const stackOf = ({ exchange }: Call) => exchange.stack?.map(({ file, line }) => `${file}:${line}`).join() ?? '';

/** Agents that answer one another, as in a debate or a chain, are no fan-out. */
function hears(later: Worker, earlier: Worker): boolean {
  const said = answerIn(earlier.first).slice(0, QUOTED_LENGTH.max);
  return said.length >= QUOTED_LENGTH.min && later.first.request.messages.some(({ text }) => text.includes(said));
}

/** The items were filled in if one earlier reply lists them, or if one line of code sent both prompts under one title. */
function isFilledIn(a: Worker, b: Worker, items: Set<string>, before: Call[]): boolean {
  if (hears(a, b) || hears(b, a)) return false;
  const title = titleOf(a.group);
  if (title === titleOf(b.group) && stackOf(a.first) && stackOf(a.first) === stackOf(b.first)) return true;
  if (blankOut(title, items) === BLANK) return false;
  return before.map(wordsWrittenBy).some((words) => [...items].every((item) => words.has(item)));
}

function mergeWorkers([{ group }, ...others]: [Worker, ...Worker[]], items: Set<string>): Group {
  if (others.length === 0) return group;
  const merged = mergeGroups([group, ...others.map((worker) => worker.group)]);
  // The role is not named after its first item.
  const sentences = group.prompt.sentences.map(({ sent, fixed }) => ({
    sent: blankOut(sent, items).replaceAll(BLANK, '…'),
    fixed,
  }));
  const nameKey = promptId('template', `${group.tools} ${blankOut(systemOf(group), items)}`);
  return withNameKey({ ...merged, prompt: { ...group.prompt, sentences } }, nameKey);
}

export function mergeFanOuts(groups: Group[], { prompts }: RoleEvidence): Group[] {
  const calls = [...prompts.keys()];
  const positions = new Map(calls.map((call, at) => [call, at]));
  const fanOuts: { workers: [Worker, ...Worker[]]; items: Set<string>; before: Call[] }[] = [];
  const others: Group[] = [];
  for (const group of inCallOrder(groups)) {
    const [first] = group.calls;
    if (!first?.request.system || group.agentName) {
      others.push(group);
      continue;
    }
    const worker = { group, first, words: wordsIn(systemOf(group)) };
    const joined = fanOuts.slice(-MAX_TRIED).some(({ workers, items, before }) => {
      const found = itemsOf(workers[0], worker);
      if (!found || !isFilledIn(workers[0], worker, found, before)) return false;
      for (const item of found) items.add(item);
      return workers.push(worker);
    });
    const at = positions.get(first) ?? 0;
    if (!joined)
      fanOuts.push({ workers: [worker], items: new Set(), before: calls.slice(Math.max(0, at - MAX_TRIED), at) });
  }
  return inCallOrder([...others, ...fanOuts.map(({ workers, items }) => mergeWorkers(workers, items))]);
}
