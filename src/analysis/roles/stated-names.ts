// The names that the traffic gives to agents outside their own prompts.

import type { Call } from '../../model/call.ts';
import type { Message } from '../../model/provider.ts';
import type { Thread, Turn } from '../../model/run.ts';
import { groupBy } from '../../util/group-by.ts';
import { memoize } from '../../util/memoize.ts';
import { newNumbering } from '../../util/text-ids.ts';
import { delegateOf, repliesIn, transferTarget } from '../frameworks/index.ts';
import { nestedAgentsIn } from '../threads/nested-agents.ts';
import { transfersIn } from '../threads/transfers.ts';
import { answerIn, turnsInOrder } from '../threads/turns.ts';
import type { Group } from './by-prompt.ts';
import { type RoleEvidence, splitGroup } from './regroup.ts';

/** A request's copy of the earlier reply is among this many messages before its new ones. */
const ECHO_MESSAGES = 4;

/** The messages of a turn that say who wrote them, or who wrote a reply that they quote. */
const signedMessagesIn = memoize(({ call, newMessages }: Turn) =>
  call.request.messages
    .slice(-newMessages.length - ECHO_MESSAGES)
    .filter((message) => message.name || repliesIn(message).some(({ author }) => author)),
);

/** The author of each reply that a later request quotes under a name. */
export function authorsOf(threads: Thread[]): Map<Call, string> {
  const [authors, numberOf, turns] = [new Map<Call, string>(), newNumbering(), turnsInOrder(threads)];
  const [byText, byToolId, seen] = [new Map<number, Call>(), new Map<string, Call>(), new Set<Message>()];
  function credit(writer: Call | undefined, author: string | undefined): void {
    if (writer && author && !authors.has(writer)) authors.set(writer, author);
  }
  // Most runs sign no message, and their replies need no index.
  const lastSigned = turns.findLastIndex((turn) => signedMessagesIn(turn).length > 0);
  for (const turn of turns.slice(0, lastSigned + 1)) {
    const { call } = turn;
    for (const message of signedMessagesIn(turn)) {
      if (seen.has(message)) continue;
      seen.add(message);
      for (const { id } of message.toolCalls) credit(byToolId.get(id), message.name);
      for (const { text, author } of repliesIn(message)) if (author) credit(byText.get(numberOf(text)), author);
    }
    for (const text of [call.reply.text.trim(), answerIn(call)]) if (text) byText.set(numberOf(text), call);
    for (const { id } of call.reply.toolCalls) if (id) byToolId.set(id, call);
  }
  // A framework can announce a transfer in a message under the sender's name.
  for (const { from, to } of transfersIn(threads)) {
    const { text = '', name } = to.request.messages.at(-1) ?? {};
    if (transferTarget({ id: '', name: '', arguments: '', result: text })) credit(from, name);
  }
  return authors;
}

/**
 * Prompts that differ by a word, as in "Speak only French", look like one template. They are several agents where a
 * transfer or a tool of its own leads to each.
 */
export function splitByRoute(groups: Group[], threads: Thread[], traffic: RoleEvidence): Group[] {
  const transfers = transfersIn(threads);
  const routes = new Map<Call, string>([
    ...nestedAgentsIn(threads).map(({ calls, tool }) => [calls[0], delegateOf(tool) ?? tool.name] as const),
    ...transfers.map(({ to, target }) => [to, target] as const),
  ]);
  const senders = new Map(transfers.map(({ from, to }) => [to, from]));
  return groups.flatMap((group) => {
    if (group.agentName || !group.calls.some((call) => routes.has(call))) return group;
    const [own, labels] = [new Set(group.calls), new Map<string, string>()];
    for (const call of group.calls) {
      const route = routes.get(call);
      if (route && !labels.has(call.request.system)) labels.set(call.request.system, route.toLowerCase());
    }
    // Nothing leads to the first agent, but it is not the one that it transfers to.
    for (const call of group.calls) {
      const sender = senders.get(call);
      if (sender && own.has(sender) && !labels.has(sender.request.system)) labels.set(sender.request.system, 'first');
    }
    return splitGroup(group, (call) => labels.get(call.request.system), traffic);
  });
}

/** A tool's name stands for the agent inside it, unless the same tool leads to several. */
function nestedNames(groups: Group[], threads: Thread[]): Map<Call, string> {
  const groupOf = new Map(groups.flatMap((group) => group.calls.map((call) => [call, group])));
  const names = new Map<Call, string>();
  for (const [toolName, agents] of groupBy(nestedAgentsIn(threads), ({ tool }) => tool.name)) {
    const leadsToOne = agents.every(({ calls }) => groupOf.get(calls[0]) === groupOf.get(agents[0].calls[0]));
    for (const { caller, tool, calls } of agents) {
      const isDeclared = caller.request.tools.some(({ name }) => name === toolName);
      const name = delegateOf(tool) ?? (leadsToOne && isDeclared ? toolName : null);
      if (name && groupOf.get(caller) !== groupOf.get(calls[0])) names.set(calls[0], name);
    }
  }
  return names;
}

/** The surest name of each group: its messages' author, the target of a transfer, or the tool that it runs in. */
export function statedNames(groups: Group[], threads: Thread[], authors: Map<Call, string>): Map<Group, string> {
  const targets = new Map(transfersIn(threads).map(({ to, target }) => [to, target]));
  const sources = [authors, targets, nestedNames(groups, threads)];
  return new Map(
    groups.flatMap((group) => {
      const name =
        group.agentName ?? sources.flatMap((names) => group.calls.flatMap((call) => names.get(call) ?? []))[0];
      return name ? [[group, name]] : [];
    }),
  );
}
