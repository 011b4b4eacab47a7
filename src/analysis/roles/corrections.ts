// The user's corrections. Each is stored as a name: roles with the same name are merged, and a part of a role that has a
// name of its own is split off. Removing the name undoes it.

import type { Call } from '../../model/call.ts';
import type { Role } from '../../model/run.ts';
import { modelOf, userText } from '../../providers/calls.ts';
import { digest } from '../../util/digest.ts';
import { groupBy } from '../../util/group-by.ts';
import { say, type Text } from '../../util/text.ts';
import { firstWordsOf } from './by-chain.ts';
import { type Group, toolNamesOf } from './by-prompt.ts';
import { numberRepeats, verbatim } from './names.ts';
import { promptId } from './prompt.ts';

export type RoleNames = Record<string, string>;

export type NamedRole = Omit<Role, 'models' | 'ms' | 'tokens'>;

/** Something that can differ between the calls of one role. */
interface Trait {
  /** Part of the stored key. */
  id: string;
  title: Text;
  of(call: Call): string;
}

const functionOf = ({ exchange }: Call) =>
  exchange.stack?.map((site) => site.function ?? `${site.file}:${site.line}`).join(' ← ') ?? '';

const TRAITS: Trait[] = [
  { id: 'code', title: say('Calling code', '發出呼叫的程式'), of: functionOf },
  { id: 'prompt', title: say('System prompt', '系統提示'), of: ({ request }) => request.system },
  { id: 'tools', title: say('Tools', '工具'), of: (call) => toolNamesOf(call).join(', ') },
  { id: 'model', title: say('Model', '模型'), of: (call) => call.request.model || modelOf(call) },
  {
    id: 'opening',
    title: say('First words of the message', '訊息的開頭'),
    of: (call) => firstWordsOf(userText(call)),
  },
];

/** The calls of a role that have one value of a trait. */
export interface RolePart {
  nameKey: string;
  value: string;
  calls: Call[];
}

function partsBy({ nameKey, calls }: Pick<Role, 'nameKey' | 'calls'>, trait: Trait): RolePart[] {
  // A date or a count in a prompt changes from run to run.
  const lasting = (value: string) => (trait.id === 'prompt' ? value.replace(/\d+/g, '') : value);
  return [...groupBy(calls, (call) => lasting(trait.of(call)))].map(([value, own]) => ({
    nameKey: `${nameKey}/${trait.id}/${digest([value], 8)}`,
    value: trait.of(own[0]),
    calls: own,
  }));
}

export const isSplitOff = ({ nameKey }: Pick<Role, 'nameKey'>): boolean => nameKey.includes('/');

/** The ways in which a role can be split. */
export const splitsOf = (role: Role): { title: Text; parts: RolePart[] }[] =>
  isSplitOff(role) || role.mergedFrom.length > 0
    ? []
    : TRAITS.map((trait) => ({ title: trait.title, parts: partsBy(role, trait) })).filter(
        ({ parts }) => parts.length > 1,
      );

/** The names to store so that a role, with all that was merged into it, has this name. */
export const namesFor = (role: Role, name: string): RoleNames =>
  Object.fromEntries([role, ...role.mergedFrom].map(({ nameKey }) => [nameKey, name]));

function splitOffNamedParts(group: Group, stored: RoleNames, splitKeys: Set<string>): Group[] {
  const parts: Group[] = [];
  let { calls } = group;
  for (const key of [group.nameKey, ...group.otherKeys])
    for (const trait of TRAITS.filter(({ id }) => splitKeys.has(`${key}/${id}`))) {
      const named = partsBy({ nameKey: key, calls }, trait).filter(({ nameKey }) => stored[nameKey]);
      const taken = new Set(named.flatMap((part) => part.calls));
      calls = calls.filter((call) => !taken.has(call));
      for (const part of named)
        parts.push({ ...group, id: promptId(part.nameKey), nameKey: part.nameKey, otherKeys: [], calls: part.calls });
    }
  return calls.length > 0 ? [{ ...group, calls }, ...parts] : parts;
}

export function applyCorrections(names: Map<Group, Text>, stored: RoleNames): NamedRole[] {
  const splitKeys = new Set(Object.keys(stored).map((key) => key.replace(/\/[^/]*$/, '')));
  const firstName = (keys: string[]) => keys.map((key) => stored[key]).find(Boolean) ?? '';
  const roles = [...names].flatMap(([whole, name]) =>
    splitOffNamedParts(whole, stored, splitKeys).map(({ id, nameKey, otherKeys, parentKeys, calls }) => {
      // An empty name under the role's own key is one that the user removed.
      const ownName = stored[nameKey] ?? firstName(otherKeys);
      return { id, nameKey, name, calls, ownName, givenName: stored[nameKey] ?? (ownName || firstName(parentKeys)) };
    }),
  );
  roles.sort((a, b) => (a.calls[0]?.index ?? 0) - (b.calls[0]?.index ?? 0));
  const merged = [...groupBy(roles, (role) => role.ownName || role).values()].map((members): NamedRole => {
    const [{ id, nameKey, name, givenName }] = members;
    return {
      id,
      nameKey,
      givenName,
      name: givenName ? verbatim(givenName) : name,
      calls: members.flatMap(({ calls }) => calls).sort((a, b) => a.index - b.index),
      mergedFrom: members.length > 1 ? members.map((member) => ({ nameKey: member.nameKey, name: member.name })) : [],
    };
  });
  return numberRepeats(merged);
}
