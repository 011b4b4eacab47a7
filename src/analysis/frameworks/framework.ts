import type { ToolCall } from '../../model/provider.ts';
import { asObject, asString, parseJson } from '../../util/json.ts';

/** The agent that a prompt describes. */
export interface Agent {
  name: string;
  /** Set for the framework's own housekeeping, such as choosing a speaker. Its reply is never what the run made. */
  isHelper?: true;
}

/** An earlier reply, in the place where a framework puts one. */
export interface QuotedReply {
  text: string;
  /** The agent that wrote it, where the framework says so. */
  author?: string | undefined;
}

export interface RetrievedContext {
  /** Empty where the template does not hold it. */
  query: string;
  passages: string[];
}

export type AnsweredToolCall = ToolCall & { result?: string | null };

/**
 * What one framework puts in its traffic. Nothing says which framework made a call, so every hook is tried on every call and
 * must recognise the framework's own markers.
 */
export interface Framework {
  /** Reads its prompt template. `user` is the first user message. */
  agentOf?(prompt: { system: string; user: string }): Agent | null;
  /** What to call an agent that has no name, where its system prompt is mostly the framework's own. */
  kindOf?(system: string): string | null;
  /** The agent that a tool call passes the conversation to. */
  transferTarget?(tool: AnsweredToolCall): string | null;
  /** The agent that a tool call gives a task to, and waits for. */
  delegateOf?(tool: ToolCall): string | null;
  /** The earlier replies that a message quotes. */
  repliesIn?(message: string): QuotedReply[];
  /** The parts of a reply that it parses out and may pass on alone. */
  fieldsOf?(reply: string): string[];
  /** Where it adds to its last message instead of sending a new one: the message as it was before. */
  messageBefore?(message: string): string | null;
  /** The agent's final answer, where a tool call carries it. */
  answerOf?(tool: ToolCall): string | null;
  /** The passages that its retriever put into a message. */
  contextIn?(message: string): RetrievedContext | null;
  /** Its fixed wording for the result of a tool that failed. A group named `reason` picks out the cause. */
  toolErrors?: RegExp[];
  /** The parts of its prompt that look unfilled on purpose, such as the example of a format. The pattern must be global. */
  formatExample?: RegExp;
  /** The tool calls that a reply writes as text, in the framework's own syntax. */
  textToolCalls?(reply: string): ToolCall[];
}

/** One string among a tool call's arguments, or null. */
export const stringArgument = (tool: ToolCall, key: string): string | null =>
  asString(asObject(parseJson(tool.arguments))[key]).trim() || null;

/** The text between two markers, or null where either is missing. */
export function between(text: string, opening: string, closing: string): string | null {
  const start = text.indexOf(opening);
  const end = start < 0 ? -1 : text.indexOf(closing, start + opening.length);
  return end < 0 ? null : text.slice(start + opening.length, end);
}

/** The helper whose fixed prompt opens a text. The table maps each opening to the helper's name. */
export function helperOpening(text: string, openings: Record<string, string>): Agent | null {
  const name = Object.entries(openings).find(([opening]) => text.startsWith(opening))?.[1];
  return name ? { name, isHelper: true } : null;
}
