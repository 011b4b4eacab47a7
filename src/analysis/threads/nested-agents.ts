// Finds the agents that ran inside another agent's tool call.

import type { Call } from '../../model/call.ts';
import type { ToolCall } from '../../model/provider.ts';
import type { Thread, Turn } from '../../model/run.ts';
import { userText } from '../../providers/calls.ts';
import { stringsIn } from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';
import { textToolCalls, transferTarget } from '../frameworks/index.ts';
import { jsonIn, unescaped } from '../handoffs/words.ts';
import { overlaps } from './turn-index.ts';
import { answerIn, isEmbedding, turnsInOrder } from './turns.ts';

/** One conversation that ran while a tool call waited, and that took its task from the call or gave it its result. */
export interface NestedAgent {
  /** The call whose reply asked for the tool. */
  caller: Call;
  tool: ToolCall;
  /** The nested agent's own calls, in order. */
  calls: [Call, ...Call[]];
  /** The call that got the tool's result. */
  resultCall: Call;
  /** The argument that reached the nested agent, or empty. */
  task: string;
  /** Its answer, where that came back in the tool's result, or empty. */
  answer: string;
}

type RunningTool = Pick<NestedAgent, 'caller' | 'tool' | 'resultCall'> & { result: string };

/** Only so many of the latest running tools are tried, which keeps the time linear. */
const MAX_RUNNING = 64;
/** A shorter text can be the same by chance. */
const MIN_LENGTH = 12;
const COMPARED_LENGTH = 200;

const normalize = (text: string) => unescaped(text).replace(/\s+/g, ' ').trim();
const openingOf = (text: string) => normalize(text.slice(0, 2 * COMPARED_LENGTH)).slice(0, COMPARED_LENGTH);

const resultText = memoize(({ result }: RunningTool) => normalize(result));
const tasksOf = memoize(({ tool }: RunningTool) =>
  stringsIn(jsonIn(tool.arguments) ?? tool.arguments)
    .map((task) => ({ task, opening: openingOf(task) }))
    .filter(({ opening }) => opening)
    .sort((a, b) => b.task.length - a.task.length),
);

/** Some frameworks send a tool's result as plain text, so all that the next turn adds then stands for it. */
function toolsRunBy(turn: Turn, next: Turn | undefined): RunningTool[] {
  if (!next) return [];
  const { call: caller } = turn;
  const written = turn.tools.length > 0 ? turn.tools : textToolCalls(caller.reply.text);
  return written.flatMap((tool, at) => {
    const { result, resultCall } = turn.tools[at] ?? {};
    const end = resultCall ?? next.call;
    if (end.index === caller.index + 1 || transferTarget({ ...tool, result: result ?? null })) return [];
    return {
      caller,
      tool,
      resultCall: end,
      result: result ?? [next.appended, ...next.newMessages.map(({ text }) => text)].join('\n'),
    };
  });
}

/** The running tool that a thread served. Both the task and the answer are better evidence than one of them. */
function nestedIn(running: RunningTool[], calls: NestedAgent['calls']): NestedAgent | null {
  const [first, last = first] = [calls[0], calls.at(-1)];
  const [question, answer] = [normalize(userText(first)), answerIn(last)];
  const answerOpening = openingOf(answer);
  let best: { agent: NestedAgent; score: number } | null = null;
  for (const candidate of running) {
    const { caller, tool, resultCall } = candidate;
    if (last.index > resultCall.index || overlaps(caller, first) || overlaps(last, resultCall)) continue;
    const task = tasksOf(candidate).find(({ opening }) => question.includes(opening))?.task ?? '';
    const isReturned = answer !== '' && resultText(candidate).includes(answerOpening);
    // Agents that run side by side get the same question, so an argument that only repeats it proves nothing.
    const isOwnTask = task.length >= MIN_LENGTH && !userText(caller).includes(task);
    const isProved = isOwnTask || (isReturned && (task !== '' || answer.length >= MIN_LENGTH));
    const score = Number(task !== '') + Number(isReturned);
    if (isProved && score >= (best?.score ?? 0))
      best = { score, agent: { caller, tool, calls, resultCall, task, answer: isReturned ? answer : '' } };
  }
  return best?.agent ?? null;
}

/** In the order begun. An agent that is nested twice has a `caller` among another's `calls`. */
export const nestedAgentsIn = memoize((threads: Thread[]): NestedAgent[] => {
  const turns = turnsInOrder(threads);
  const nextOf = new Map(turns.toReversed().map((turn) => [turn.previous, turn]));
  const agents: NestedAgent[] = [];
  let running: RunningTool[] = [];
  for (const turn of turns) {
    running = running.filter(({ resultCall }) => resultCall.index > turn.call.index).slice(-MAX_RUNNING);
    const own = threads[turn.thread]?.turns ?? [];
    if (running.length > 0 && own[0] === turn && !isEmbedding(turn.call)) {
      const agent = nestedIn(running, [turn.call, ...own.slice(1).map(({ call }) => call)]);
      if (agent) agents.push(agent);
    }
    running.push(...toolsRunBy(turn, nextOf.get(turn)));
  }
  return agents;
});
