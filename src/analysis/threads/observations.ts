// Reads the tool calls of an agent whose results come back as plain text, after "Observation:".

import type { ToolCall } from '../../model/provider.ts';
import type { Turn, TurnTool } from '../../model/run.ts';
import { textToolCalls } from '../frameworks/index.ts';
import { OBSERVATION } from './stated-failures.ts';

/** A stop sequence can take the closing mark away. */
const CODE = /(?:<code>|```py\w*)(.*?)(?:<\/code>|```|$)/s;

/** The tool calls that a reply writes as text. The code of an agent that acts by writing it counts as the last. */
export function writtenToolCalls(reply: string): ToolCall[] {
  const code = CODE.exec(reply)?.[1];
  return [...textToolCalls(reply), ...(code === undefined ? [] : [{ id: '', name: 'code', arguments: code.trim() }])];
}

/** A turn's tool calls with their results, whether the API carried those or the next turn's text did. */
export function toolsWithResults({ call, tools }: Turn, next: Turn | undefined): TurnTool[] {
  if (next?.previous?.call !== call || tools.some(({ result }) => result !== null)) return tools;
  const result = [next.appended, next.newMessages.at(-1)?.text].find((text) => text?.startsWith(OBSERVATION));
  if (result === undefined) return tools;
  const asked = tools.length > 0 ? tools : writtenToolCalls(call.reply.text).slice(0, 1);
  return asked.map((tool) => ({ ...tool, result, isError: false, resultCall: next.call }));
}
