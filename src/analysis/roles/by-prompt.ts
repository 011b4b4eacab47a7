// The first grouping of calls into roles: by their prompts and tools.

import type { Call } from '../../model/call.ts';
import type { Thread, Turn } from '../../model/run.ts';
import { unique } from '../../util/json.ts';
import { isEmbedding } from '../threads/turns.ts';
import { type Prompt, promptId } from './prompt.ts';

/** Calls that are one role, as far as the evidence read so far tells. */
export interface Group {
  id: string;
  nameKey: string;
  /** Other keys that the user's name for it can be stored under, from other runs and earlier releases. */
  otherKeys: string[];
  /** The keys of the group that it was split from. A name under one applies until it has its own. */
  parentKeys: string[];
  /** That of its first call. */
  prompt: Prompt;
  tools: string[];
  calls: Call[];
  /** The name in its framework's prompt template. */
  agentName?: string;
}

export const toolNamesOf = ({ request }: Call): string[] => request.tools.map(({ name }) => name).sort();

/** These are never in one role with a conversation. */
export const hasNoPrompt = (call: Call): boolean => call.notRead || isEmbedding(call);

type Grouped = Pick<Group, 'prompt' | 'tools' | 'calls'>;

function groupCalls(prompts: Map<Call, Prompt>, threads: Thread[]): Grouped[] {
  const turnBefore = new Map<Call, Turn | undefined>();
  for (const { turns } of threads)
    for (const [at, turn] of turns.entries()) turnBefore.set(turn.call, turn.previous ?? turns[at - 1]);
  const [groups, groupOf] = [new Map<string, Grouped>(), new Map<Call | undefined, Grouped>()];
  function groupStartedBy(call: Call, prompt: Prompt): Grouped {
    const tools = toolNamesOf(call);
    const key = `${hasNoPrompt(call)} ${prompt.job} ${tools}`;
    const group = groups.get(key) ?? { prompt, tools, calls: [] };
    groups.set(key, group);
    return group;
  }
  for (const [call, prompt] of prompts) {
    const earlier = groupOf.get(turnBefore.get(call)?.call);
    // Within a conversation tools come and go, and a provider that keeps the conversation needs no prompt again.
    const continues = earlier && (earlier.prompt.job === prompt.job || !call.request.system);
    const group = continues ? earlier : groupStartedBy(call, prompt);
    group.calls.push(call);
    groupOf.set(call, group);
  }
  return [...groups.values()];
}

/** Users' names are stored under these keys, so the way that they are made must not change. */
export function groupByPrompt(prompts: Map<Call, Prompt>, threads: Thread[]): Group[] {
  const [ids, nameKeys] = [new Set<string>(), new Set<string>()];
  return groupCalls(prompts, threads).map((group) => {
    const { prompt, tools, calls } = group;
    // Of roles that share a system prompt, the first keeps its id.
    const claim = (wanted: string, claimed: Set<string>) => {
      const free = claimed.has(wanted) ? promptId(prompt.job, `${calls.some(hasNoPrompt)}`, ...tools) : wanted;
      claimed.add(free);
      return free;
    };
    const prompted = calls.filter((call, position) => position === 0 || call.request.system);
    const exactIds = unique(prompted.map((call) => prompts.get(call)?.exactId ?? ''));
    const id = claim(exactIds.length === 1 ? prompt.exactId : prompt.lastingId, ids);
    const otherKeys = exactIds.length > 1 ? [id, ...exactIds] : [id];
    return { ...group, id, nameKey: claim(prompt.lastingId, nameKeys), otherKeys, parentKeys: [] };
  });
}
