// Gives each group the best name that the evidence allows, and no two the same.

import type { Call } from '../../model/call.ts';
import { userText } from '../../providers/calls.ts';
import { countValues } from '../../util/count-values.ts';
import { excerpt, say, type Text } from '../../util/text.ts';
import { kindOf } from '../frameworks/index.ts';
import { isEmbedding } from '../threads/turns.ts';
import { firstWordsOf } from './by-chain.ts';
import { type Group, hasNoPrompt } from './by-prompt.ts';
import { NAME_LENGTH, namesFromPrompts } from './prompt-names.ts';
import { jobIn } from './titles.ts';
import { isOrder } from './wording.ts';

const NO_PROMPT = say('No system prompt', '沒有系統提示');
const NOT_READ = say('Not read', '未解讀');
const EMBEDDINGS = say('Embeddings', '嵌入向量');
const NO_TOOLS = say('no tools', '沒有工具');
const STATED_NAME_LENGTH = 80;
/** A last line such as "Answer:" only cues the reply, and says nothing of the job. */
const CUE = /^\w+:$/;

export const verbatim = (words: string): Text => say(words, words);

const withSuffix = ({ en, zh }: Text, suffix: Text) => say(`${en} (${suffix.en})`, `${zh}（${suffix.zh}）`);

/** With no prompt, the first message says the job if it is an order and every call's opens alike. */
function sharedOrder(calls: Call[]): string {
  const [first = '', ...others] = calls.map((call) => jobIn(userText(call)));
  const opensAlike = others.every((other) => firstWordsOf(other) === firstWordsOf(first));
  return opensAlike && isOrder(first) ? (first.trim().split(/[.:](?:\s|$)|[\n。：]/, 1)[0] ?? '') : '';
}

/** Groups that share a prompt are told apart by their tools. */
function namesByWording(groups: Group[]): Map<Group, Text> {
  const jobs = new Map(groups.map(({ prompt }) => [prompt.job, prompt.sentences]));
  const found = namesFromPrompts([...jobs.values()]);
  const byJob = new Map([...jobs.keys()].map((job, at) => [job, found[at]]));
  const toolSets = countValues([
    ...new Map(groups.map(({ prompt, tools }) => [`${prompt.job} ${tools}`, prompt.job])).values(),
  ]);
  const toolUses = countValues(groups.flatMap(({ prompt, tools }) => tools.map((tool) => `${prompt.job} ${tool}`)));
  return new Map(
    groups.map((group) => {
      const { prompt, tools, calls } = group;
      const system = calls[0]?.request.system ?? '';
      const isCue = !system && CUE.test(prompt.sentences.map(({ sent }) => sent).join());
      const words =
        kindOf(system) ?? ((!isCue && byJob.get(prompt.job)) || excerpt(system || sharedOrder(calls), NAME_LENGTH));
      const name = words ? verbatim(words) : NO_PROMPT;
      if (toolSets.get(prompt.job) === 1) return [group, name];
      const ownTools = tools.filter((tool) => toolUses.get(`${prompt.job} ${tool}`) === 1);
      const listed = excerpt((ownTools.length > 0 ? ownTools : tools).join(', '), 24);
      return [group, withSuffix(name, listed ? verbatim(listed) : NO_TOOLS)];
    }),
  );
}

/** `stated` holds the names that the app's traffic or code gives. The other groups are named by their prompts' wording. */
export function nameGroups(groups: Group[], stated: Map<Group, string>): Map<Group, Text> {
  // Of groups with one template, the last gives the wording, so those that need it come last.
  const prompted = groups.filter(({ calls }) => !calls.some(hasNoPrompt));
  const worded = namesByWording(prompted.sort((a, b) => Number(stated.has(b)) - Number(stated.has(a))));
  return new Map(
    groups.map((group) => {
      const name = excerpt(stated.get(group) ?? '', STATED_NAME_LENGTH);
      return [
        group,
        name ? verbatim(name) : (worded.get(group) ?? (group.calls.every(isEmbedding) ? EMBEDDINGS : NOT_READ)),
      ];
    }),
  );
}

/** Numbers the second and later of equal names. */
export function numberRepeats<Named extends { name: Text }>(roles: Named[]): Named[] {
  const taken = new Map<string, number>();
  return roles.map((role) => {
    const nth = (taken.get(role.name.en) ?? 0) + 1;
    taken.set(role.name.en, nth);
    return nth > 1 ? { ...role, name: withSuffix(role.name, verbatim(`${nth}`)) } : role;
  });
}
