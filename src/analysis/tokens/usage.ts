// Where a run's tokens went. Every grouping holds each call once, so its parts add up to the total.

import type { Call } from '../../model/call.ts';
import type { Tokens } from '../../model/provider.ts';
import type { Role, Run } from '../../model/run.ts';
import { tokensOf, totalTokens } from '../../providers/calls.ts';
import { sum, unique } from '../../util/json.ts';
import { type SentAgain, sentAgainIn } from './resent.ts';
import { lacksUsage } from './unknown-usage.ts';

/** `input` is `new` plus `sentAgain`. */
export interface TokenParts extends Tokens {
  new: number;
  sentAgain: number;
  /** The part of `input` whose split into new and sent again is an estimate. */
  estimated: number;
  /** The part of `input` that was read from the provider's cache, whether new or not. */
  cached: number;
}

export interface Spending {
  /** The calls that spent tokens, or may have. Polls and rejected requests are left out. */
  calls: Call[];
  /** How many of them state no usage. */
  unknown: number;
  /** The tokens of the calls that state their usage. It is null if none does. */
  tokens: TokenParts | null;
}

export interface RoleSpending extends Spending {
  role: Role;
}

/** Steps by what their reply called: `only` one tool, however often; `mixed`, several; `none`; or `unread`. */
export interface ToolSpending extends Spending {
  kind: 'only' | 'mixed' | 'none' | 'unread';
  /** Null unless the kind is `only`. */
  tool: string | null;
}

/** Each list has the costliest first. */
export interface TokenUse {
  total: Spending;
  byRole: RoleSpending[];
  byTool: ToolSpending[];
}

/** From this share of a run's tokens, the steps of one tool are pointed out. */
const HEAVY_SHARE = 0.2;

const spends = (call: Call) => call.reply.usage !== null || lacksUsage(call);

export const spentBy = ({ tokens }: Spending): number => (tokens ? totalTokens(tokens) : 0);

function spendingOf(calls: Call[], repeats: Map<Call, SentAgain>): Spending {
  const known = calls.filter(({ reply }) => reply.usage);
  const { input, output } = tokensOf(known);
  const sentAgain = sum(known.map((call) => repeats.get(call)?.tokens ?? 0));
  const estimated = tokensOf(known.filter((call) => repeats.get(call)?.isEstimate)).input;
  const cached = sum(known.map(({ reply }) => reply.usage?.cached ?? 0));
  const tokens = known.length > 0 ? { input, output, new: input - sentAgain, sentAgain, estimated, cached } : null;
  return { calls, unknown: calls.length - known.length, tokens };
}

function stepKindOf({ reply, notRead }: Call): Pick<ToolSpending, 'kind' | 'tool'> {
  if (notRead) return { kind: 'unread', tool: null };
  const [tool, ...others] = unique([...reply.toolCalls, ...reply.providerToolCalls].map(({ name }) => name));
  if (tool === undefined) return { kind: 'none', tool: null };
  return others.length > 0 ? { kind: 'mixed', tool: null } : { kind: 'only', tool };
}

function groupByTool(calls: Call[]) {
  const groups = new Map<string, Pick<ToolSpending, 'kind' | 'tool' | 'calls'>>();
  for (const call of calls) {
    const step = stepKindOf(call);
    const key = `${step.kind} ${step.tool}`;
    if (!groups.get(key)?.calls.push(call)) groups.set(key, { ...step, calls: [call] });
  }
  return [...groups.values()];
}

export function tokenUseOf(run: Run): TokenUse {
  const repeats = sentAgainIn(run);
  const ranked = <Group extends { calls: Call[] }>(groups: Group[]) =>
    groups
      .filter(({ calls }) => calls.length > 0)
      .map((group) => ({ ...group, ...spendingOf(group.calls, repeats) }))
      .sort((a, b) => spentBy(b) - spentBy(a));
  const calls = run.calls.filter(spends);
  return {
    total: spendingOf(calls, repeats),
    byRole: ranked(run.roles.map((role) => ({ role, calls: role.calls.filter(spends) }))),
    byTool: ranked(groupByTool(calls)),
  };
}

/** The tools that were called again and again, in steps of their own, for a large share of the tokens. */
export const heavyTools = ({ total, byTool }: TokenUse): ToolSpending[] =>
  byTool.filter(
    (group) => group.kind === 'only' && group.calls.length > 1 && spentBy(group) / spentBy(total) >= HEAVY_SHARE,
  );

type Counted<Group> = Omit<Group, 'calls' | 'role'> & { calls: number };

/** `tokenUse` in `inspect --json`. */
export interface InspectedTokenUse {
  total: Counted<Spending>;
  byRole: (Counted<Spending> & { role: string })[];
  byTool: Counted<ToolSpending>[];
}

export function inspectTokenUse(run: Run): InspectedTokenUse {
  const { total, byRole, byTool } = tokenUseOf(run);
  const counted = ({ calls, unknown, tokens }: Spending) => ({ calls: calls.length, unknown, tokens });
  return {
    total: counted(total),
    byRole: byRole.map((group) => ({ role: group.role.id, ...counted(group) })),
    byTool: byTool.map((group) => ({ kind: group.kind, tool: group.tool, ...counted(group) })),
  };
}
