// The roles of calls that no profile knows, told by their prompts and tools.

import type { Call } from '../../model/call.ts';
import type { Role, Thread } from '../../model/run.ts';
import { unique } from '../../util/json.ts';
import { excerpt, say, type Text } from '../../util/text.ts';
import { namesOf, tally } from './names.ts';
import { type Prompt, promptId } from './prompt.ts';

interface Group {
  /** That of its first call. */
  prompt: Prompt;
  tools: string[];
  calls: Call[];
}

const NO_PROMPT = say('No system prompt', '沒有系統提示');
const NOT_READ = say('Not read', '未解讀');

const toolNamesOf = ({ request }: Call) => request.tools.map(({ name }) => name).sort();

function groupsOf(prompts: Map<Call, Prompt>, threads: Thread[]): Group[] {
  const turns = new Map(
    threads.flatMap((thread) => thread.turns.map((turn, at) => [turn.call, turn.previous ?? thread.turns[at - 1]])),
  );
  const [groups, groupOf] = [new Map<string, Group>(), new Map<Call | undefined, Group>()];
  for (const [call, prompt] of prompts) {
    const earlier = groupOf.get(turns.get(call)?.call);
    // Within a conversation tools come and go, and a provider that keeps it needs no prompt again.
    const goesOn = earlier && (earlier.prompt.job === prompt.job || !call.request.system);
    const tools = toolNamesOf(call);
    const key = `${call.notRead} ${prompt.job} ${tools}`;
    const group = goesOn ? earlier : (groups.get(key) ?? { prompt, tools, calls: [] });
    if (!goesOn) groups.set(key, group);
    group.calls.push(call);
    groupOf.set(call, group);
  }
  return [...groups.values()];
}

const withSuffix = ({ en, zh }: Text, suffix: Text) => say(`${en} (${suffix.en})`, `${zh}（${suffix.zh}）`);

function ownNames(groups: Group[]): Text[] {
  const jobs = new Map(groups.map(({ prompt }) => [prompt.job, prompt.sentences]));
  const found = namesOf([...jobs.values()]);
  const byJob = new Map([...jobs.keys()].map((job, at) => [job, found[at]]));
  const read = groups.filter(({ calls }) => !calls[0]?.notRead);
  const sharing = tally(read.map(({ prompt }) => prompt.job));
  const toolUses = tally(read.flatMap(({ prompt, tools }) => tools.map((tool) => `${prompt.job} ${tool}`)));
  const taken = new Map<string, number>();
  return groups.map(({ prompt: { job }, tools, calls: [first] }) => {
    if (first?.notRead) return NOT_READ;
    const words = byJob.get(job) || excerpt(first?.request.system ?? '', 32);
    let name = words ? say(words, words) : NO_PROMPT;
    if (sharing.get(job) !== 1) {
      const ownTools = tools.filter((tool) => toolUses.get(`${job} ${tool}`) === 1);
      const listed = excerpt((ownTools.length > 0 ? ownTools : tools).join(', '), 24);
      name = withSuffix(name, listed ? say(listed, listed) : say('no tools', '沒有工具'));
    }
    const nth = (taken.get(name.en) ?? 0) + 1;
    taken.set(name.en, nth);
    return nth > 1 ? withSuffix(name, say(`${nth}`, `${nth}`)) : name;
  });
}

export function promptRolesOf(
  prompts: Map<Call, Prompt>,
  threads: Thread[],
  stored: Record<string, string>,
): Pick<Role, 'id' | 'name' | 'nameKey' | 'givenName' | 'calls'>[] {
  const groups = groupsOf(prompts, threads);
  const names = ownNames(groups);
  const [ids, nameKeys] = [new Set<string>(), new Set<string>()];
  return groups.map(({ prompt, tools, calls }, at) => {
    // Of roles that share a system prompt, the first keeps its id.
    const claim = (wanted: string, claimed: Set<string>) => {
      const free = claimed.has(wanted) ? promptId(prompt.job, `${calls[0]?.notRead}`, ...tools) : wanted;
      claimed.add(free);
      return free;
    };
    const prompted = calls.filter((call, position) => position === 0 || call.request.system);
    const exactIds = unique(prompted.map((call) => prompts.get(call)?.exactId ?? ''));
    const id = claim(exactIds.length === 1 ? prompt.exactId : prompt.lastingId, ids);
    const nameKey = claim(prompt.lastingId, nameKeys);
    const older = exactIds.length > 1 ? exactIds : [];
    const givenName = stored[nameKey] ?? [id, ...older].map((key) => stored[key]).find(Boolean) ?? '';
    return { id, nameKey, givenName, name: givenName ? say(givenName, givenName) : (names[at] ?? NO_PROMPT), calls };
  });
}
