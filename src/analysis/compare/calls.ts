// Pairs the calls of one role: first its conversations, then the steps within each.

import type { Call } from '../../model/call.ts';
import { type Role, type Run, turnOf } from '../../model/run.ts';
import { answered } from '../../providers/calls.ts';
import { memoize } from '../../util/memoize.ts';
import { similarity } from '../../util/similarity.ts';
import { alignLists } from '../../util/text-diff.ts';
import { newNumbering } from '../../util/text-ids.ts';
import { overlaps } from '../threads/turn-index.ts';
import { threadIdOf } from '../threads/turns.ts';
import { withoutVolatile } from '../volatile/values.ts';
import { Matching, mapPair, type Pair } from './pair.ts';
import { wordsIn } from './roles.ts';
import { inputOf, outputOf, promptOf } from './texts.ts';

/** Past this many possible pairs, conversations that differ are paired in order. */
const MOST_WEIGHED = 250_000;

interface Conversation {
  run: Run;
  calls: [Call, ...Call[]];
}

/** Polls are not steps, since their number depends on timing and not on what the pipeline does. */
const isStep = ({ endpoint }: Call): boolean => endpoint !== 'job-poll';

function conversationsOf(run: Run, role: Role | undefined): Conversation[] {
  const byThread = new Map<number, Conversation>();
  for (const call of role?.calls.filter(isStep) ?? []) {
    const thread = threadIdOf(call, turnOf(run, call));
    if (!byThread.get(thread)?.calls.push(call)) byThread.set(thread, { run, calls: [call] });
  }
  return [...byThread.values()];
}

const runSideBySide = (conversations: Conversation[]) =>
  conversations.some(({ calls: [first] }, at) => {
    const before = conversations[at - 1]?.calls.at(-1);
    return before !== undefined && overlaps(before, first);
  });

const openingOf = ({ run, calls: [first] }: Conversation) => inputOf(run, first);
const askedIn = (one: Conversation) => `${promptOf(one.calls[0])}\n${openingOf(one)}`;
const wordsAsked = memoize((one: Conversation) => wordsIn(`${openingOf(one)}\n${promptOf(one.calls[0])}`));

function pairConversations(conversations: Pair<Conversation[]>): Pair<Conversation | undefined>[] {
  const [matching, numberOf] = [new Matching(conversations), newNumbering()];
  const by = (textOf: (one: Conversation) => string) =>
    matching.byKey((one) => `${one.calls[0].endpoint} ${numberOf(textOf(one))}`);
  // Parallel calls start in any order, so only their content can pair them.
  const isParallel = Object.values(conversations).some(runSideBySide);
  if (isParallel) by((one) => `${askedIn(one)}\n${outputOf(one.calls[0])}`);
  by(askedIn);
  by((one) => withoutVolatile(askedIn(one)));
  if (isParallel && matching.left.a.length * matching.left.b.length <= MOST_WEIGHED)
    matching.byScore(({ a, b }) => similarity(wordsAsked(a), wordsAsked(b)));
  by(openingOf);
  matching.byKey(({ calls: [first] }) => first.endpoint);
  matching.byKey(() => 0);
  return matching.result;
}

export function pairCalls(runs: Pair<Run>, roles: Pair<Role | undefined>): Pair<Call | undefined>[] {
  const numberOf = newNumbering();
  // Failed attempts all get the same key, so that the successful retry is paired with the other run's answer. Opening
  // calls share a key too.
  function keysOf({ run, calls }: Conversation): number[] {
    const wasRetried = (call: Call, at: number) =>
      !answered(call) && turnOf(run, calls[at + 1] ?? call)?.isRetry && at + 1 < calls.length;
    const opening = calls.findIndex((call, at) => !wasRetried(call, at));
    return calls.map((call, at) => {
      if (wasRetried(call, at)) return -1;
      return at === opening ? 0 : numberOf(withoutVolatile(inputOf(run, call)));
    });
  }
  return pairConversations(mapPair(runs, (run, side) => conversationsOf(run, roles[side]))).flatMap(({ a, b }) =>
    alignLists(a ? keysOf(a) : [], b ? keysOf(b) : []).map(([from, to]) => ({ a: a?.calls[from], b: b?.calls[to] })),
  );
}
