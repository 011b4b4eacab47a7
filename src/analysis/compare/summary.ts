// The figures of two runs, side by side.

import type { Call } from '../../model/call.ts';
import { startedAt } from '../../model/recording-id.ts';
import { messagesOf, type Role, type Run, timeOfRun } from '../../model/run.ts';
import { unique } from '../../util/json.ts';
import type { Text } from '../../util/text.ts';
import { judgementsOf } from '../checks/judges.ts';
import { type Cost, costOf } from '../cost/cost.ts';
import { findingsOf } from '../findings/index.ts';
import { tokenSumOf } from '../tokens/sum.ts';
import { mapPair, type Pair, type SetChange, setChange } from './pair.ts';
import { systemPromptsOf } from './setup.ts';
import type { Pairing } from './steps.ts';
import { clocksAt } from './time.ts';
import { compareTools, type ToolChanges } from './tools.ts';

export interface TokensAndCost {
  ms: Pair<number>;
  /** Null where tokens may have been spent and no reply states any. */
  tokens: Pair<{ input: number | null; output: number | null }>;
  /** How many calls may have spent more than they state. */
  unknownUsage: Pair<number>;
  /** Null for a run that was given no prices. */
  cost: Pair<Cost | null>;
}

export interface RoleSummary extends TokensAndCost {
  id: string;
  name: Text;
  prompt: Pair<string> & { changed: boolean };
  models: Pair<string[]>;
  calls: Pair<number>;
}

export interface Summary extends TokensAndCost {
  topic: Pair<string>;
  /** In milliseconds since 1970. */
  startedAt: Pair<number | null>;
  roles: RoleSummary[];
  tools: ToolChanges;
  /** Every verdict, in order. One that could not be read is null. */
  verdicts: Pair<({ pass: boolean; total: number | null } | null)[]>;
  /** Of the last verdict that the app could read. */
  scores: SetChange & Pair<Record<string, number>> & { total: Pair<number | null>; rule: Pair<Text | null> };
  /** Null for a run that makes no chat. */
  messages: Pair<number | null>;
  findings: SetChange & { kept: string[] };
}

function spendingOf(runs: Pair<Run>, calls: Pair<Call[]>): Omit<TokensAndCost, 'ms'> {
  const sums = mapPair(calls, tokenSumOf);
  return {
    tokens: mapPair(sums, ({ tokens }) => tokens ?? { input: null, output: null }),
    unknownUsage: mapPair(sums, ({ unknown }) => unknown),
    cost: mapPair(runs, ({ prices }, side) => (prices ? costOf(prices, calls[side]) : null)),
  };
}

function summarizeRole({ runs, steps }: Pairing, pair: Pair<Role | undefined>): RoleSummary[] {
  const role = pair.b ?? pair.a;
  if (!role) return [];
  const calls = mapPair(pair, (one) => one?.calls ?? []);
  const changed = steps.find(({ roles, differences }) => roles === pair && differences[0]?.place === 'prompt');
  const { a, b } = changed?.differences[0] ?? mapPair(calls, (side) => systemPromptsOf(side.slice(0, 1))[0] ?? '');
  return [
    {
      id: (pair.a ?? role).id,
      name: role.name,
      prompt: { a, b, changed: changed !== undefined },
      models: mapPair(pair, (one) => one?.models ?? []),
      calls: mapPair(calls, ({ length }) => length),
      ms: mapPair(pair, (one) => one?.ms ?? 0),
      ...spendingOf(runs, calls),
    },
  ];
}

function scoresOf(runs: Pair<Run>): Summary['scores'] {
  const verdicts = mapPair(runs, (run) => judgementsOf(run).findLast(({ verdict }) => verdict)?.verdict);
  const scores = mapPair(verdicts, (verdict) => verdict?.scores ?? {});
  return {
    ...scores,
    // A run with no readable verdict has not lost its scores.
    ...setChange(verdicts.a && verdicts.b ? mapPair(scores, (one) => Object.keys(one)) : { a: [], b: [] }),
    total: mapPair(verdicts, (verdict) => verdict?.total ?? null),
    rule: mapPair(runs, (run) => judgementsOf(run).at(-1)?.passLine ?? null),
  };
}

export function summarize(pairing: Pairing): Summary {
  const { runs } = pairing;
  const rules = mapPair(runs, (run) => unique(findingsOf(run).map(({ rule }) => rule)));
  return {
    topic: mapPair(runs, ({ recording }) => recording.topic),
    startedAt: mapPair(runs, ({ recording }) => startedAt(recording)),
    roles: pairing.roles.flatMap((pair) => summarizeRole(pairing, pair)),
    tools: compareTools(runs, clocksAt(runs)),
    verdicts: mapPair(runs, (run) =>
      judgementsOf(run).map(({ verdict }) => verdict && { pass: verdict.pass, total: verdict.total }),
    ),
    scores: scoresOf(runs),
    messages: mapPair(runs, messagesOf),
    ms: mapPair(runs, timeOfRun),
    ...spendingOf(
      runs,
      mapPair(runs, ({ calls }) => calls),
    ),
    findings: { ...setChange(rules), kept: rules.a.filter((rule) => rules.b.includes(rule)) },
  };
}
