// Asks every framework that we know. A call that none recognises gets the general reading.

import type { Message, ToolCall } from '../../model/provider.ts';
import { memoize } from '../../util/memoize.ts';
import { adk } from './adk.ts';
import { agno } from './agno.ts';
import { autogen } from './autogen.ts';
import { crewai } from './crewai.ts';
import { dspy } from './dspy.ts';
import type { Agent, AnsweredToolCall, Framework, QuotedReply, RetrievedContext } from './framework.ts';
import { langgraph } from './langgraph.ts';
import { llamaindex } from './llamaindex.ts';
import { openaiAgents } from './openai-agents.ts';
import { pydanticAi } from './pydantic-ai.ts';
import { react } from './react.ts';
import { smolagents } from './smolagents.ts';

/** The first answer counts, so the Agents SDK comes after those that use its `transfer_to_` in their own way. */
export const FRAMEWORKS: Framework[] = [
  adk,
  agno,
  autogen,
  crewai,
  dspy,
  langgraph,
  llamaindex,
  openaiAgents,
  pydanticAi,
  react,
  smolagents,
];

function firstAnswer<Answer>(ask: (framework: Framework) => Answer | null | undefined): Answer | null {
  for (const framework of FRAMEWORKS) {
    const answer = ask(framework);
    if (answer) return answer;
  }
  return null;
}

export const agentOf = (prompt: { system: string; user: string }): Agent | null =>
  firstAnswer((one) => one.agentOf?.(prompt));

export const kindOf = (system: string): string | null => firstAnswer((one) => one.kindOf?.(system));

export const transferTarget = (tool: AnsweredToolCall): string | null =>
  firstAnswer((one) => one.transferTarget?.(tool));

export const delegateOf = (tool: ToolCall): string | null => firstAnswer((one) => one.delegateOf?.(tool));

export const answerOf = (tool: ToolCall): string | null => firstAnswer((one) => one.answerOf?.(tool));

export const messageBefore = (message: string): string | null => firstAnswer((one) => one.messageBefore?.(message));

export const contextIn = memoize(({ text }: Message): RetrievedContext | null =>
  firstAnswer((one) => one.contextIn?.(text)),
);

export const fieldsOf = (reply: string): string[] =>
  FRAMEWORKS.flatMap((one) => one.fieldsOf?.(reply) ?? []).flatMap((field) => field.trim() || []);

export const textToolCalls = (reply: string): ToolCall[] =>
  FRAMEWORKS.flatMap((one) => one.textToolCalls?.(reply) ?? []);

/** The earlier replies that a message quotes. A message that names its author is one as a whole. */
export const repliesIn = memoize(({ text, name }: Message): QuotedReply[] => {
  const quoted = FRAMEWORKS.flatMap((one) => one.repliesIn?.(text) ?? []);
  const replies = quoted.length === 0 && name && name !== 'user' ? [{ text, author: name }] : quoted;
  return replies.map((reply) => ({ ...reply, text: reply.text.trim() })).filter((reply) => reply.text);
});
