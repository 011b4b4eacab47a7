// Every tool call of a run, once, with what was declared for it.

import type { Call } from '../../model/call.ts';
import type { Message, Tool } from '../../model/provider.ts';
import type { Run, Turn, TurnTool } from '../../model/run.ts';
import { readable } from '../../providers/calls.ts';
import { isObject, parseJson } from '../../util/json.ts';
import { schemaProblems } from '../../util/json-schema/validate.ts';
import { memoize } from '../../util/memoize.ts';
import { newNumbering } from '../../util/text-ids.ts';
import { signatureOf } from './message-history.ts';
import { withStatedFailures } from './stated-failures.ts';
import { pairResults } from './tool-results.ts';
import { turnsInOrder } from './turns.ts';

export interface ToolUse {
  /** The call whose reply asked for it. */
  call: Call;
  tool: TurnTool;
  /** The names that the model could choose from, where this is none of them. */
  insteadOf: string[] | null;
  /** How the arguments break their schema, or `unparsed`. */
  problems: string[] | 'unparsed';
}

interface Declared {
  tools: Tool[];
  /** Whether the model may know of tools that the recording does not show. */
  isOpen: boolean;
}

/** These tools let the model use others that no request declares. */
const LOADS_MORE_TOOLS = /^(tool_search|computerUse$)/;

export const isKeptByProvider = ({ request }: Call): boolean =>
  Boolean(request.previousReplyId ?? request.conversationId);

/** It is asked in the order of the calls, so the turn before is cached and the recursion stays shallow. */
const declaredFor = memoize(({ call, previous }: Turn): Declared => {
  const { tools, storedPromptId } = call.request;
  const isOpen =
    Boolean(storedPromptId ?? call.exchange.reqGap) || tools.some(({ name }) => LOADS_MORE_TOOLS.test(name));
  if (!isKeptByProvider(call)) return { tools, isOpen };
  const earlier = previous && declaredFor(previous);
  const names = new Set(tools.map(({ name }) => name));
  const inherited = earlier?.tools.filter(({ name }) => !names.has(name)) ?? [];
  return { tools: [...tools, ...inherited], isOpen: isOpen || (earlier?.isOpen ?? tools.length === 0) };
});

function problemsOf({ arguments: written }: TurnTool, schemas: unknown[]): ToolUse['problems'] {
  const value = parseJson(written.trim() || '{}');
  // A tool without a schema may take free text.
  if (value === undefined) return schemas.some(isObject) || /^\s*\{\s*"/.test(written) ? 'unparsed' : [];
  // Two namespaces can each have a tool of one name.
  const problems = schemas.map((schema) => schemaProblems(schema, value ?? {}));
  return problems.find(({ length }) => length === 0) ?? problems[0] ?? [];
}

function useOf(call: Call, tool: TurnTool, { tools, isOpen }: Declared): ToolUse {
  if (!readable(call) || call.reply.pending || tool.toolset) return { call, tool, insteadOf: null, problems: [] };
  const matches = tools.filter(({ name }) => name === tool.name);
  if (matches.length === 0 && !isOpen) return { call, tool, insteadOf: tools.map(({ name }) => name), problems: [] };
  const schemas = matches.map(({ parameters }) => parameters);
  return { call, tool, insteadOf: null, problems: problemsOf(tool, schemas) };
}

const usesIn = memoize((turn: Turn): ToolUse[] => {
  const declared = declaredFor(turn);
  return turn.tools.map((tool) => useOf(turn.call, tool, declared));
});

/** The tool calls that recorded replies asked for, in order. */
export const toolUsesOf = memoize((run: Run): ToolUse[] => turnsInOrder(run.threads).flatMap(usesIn));

/** Each reply in a history, with the messages that follow it. */
function roundsOf(messages: Message[]): { reply: Message[]; following: Message[] }[] {
  const rounds: ReturnType<typeof roundsOf> = [];
  for (const message of messages) {
    const last = rounds.at(-1);
    if (message.role !== 'assistant') last?.following.push(message);
    else if (last?.following.length === 0) last.reply.push(message);
    else rounds.push({ reply: [message], following: [] });
  }
  return rounds;
}

const opensWithToolCalls = ({ previous, newMessages }: Turn) =>
  !previous && newMessages.some(({ toolCalls }) => toolCalls.length > 0);

/** The tool calls from before the recording began. Their `call` is the first that sent them as history. */
export const earlierToolUsesOf = memoize((run: Run): ToolUse[] => {
  const numberOf = newNumbering();
  const seen = new Set<number>();
  const [uses, turns] = [[] as ToolUse[], turnsInOrder(run.threads)];
  const lastOpening = turns.findLastIndex(opensWithToolCalls);
  for (const { call, previous, newMessages, tools } of turns.slice(0, lastOpening + 1)) {
    for (const { reply, following } of previous ? [] : roundsOf(withStatedFailures(newMessages, call.exchange))) {
      const toolCalls = following.length > 0 ? reply.flatMap((message) => message.toolCalls) : [];
      const results = pairResults(toolCalls, following);
      for (const [position, toolCall] of toolCalls.entries()) {
        const [key, result] = [numberOf(signatureOf(toolCall)), results[position]];
        if (seen.has(key)) continue;
        seen.add(key);
        const answer = {
          result: result?.text ?? null,
          isError: result?.isError === true,
          resultCall: result ? call : null,
        };
        uses.push({ call, tool: { ...toolCall, ...answer }, insteadOf: null, problems: [] });
      }
    }
    for (const tool of tools) seen.add(numberOf(signatureOf(tool)));
  }
  return uses;
});
