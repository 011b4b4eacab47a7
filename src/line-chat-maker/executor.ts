import { answered, type Call, userText } from '../core/calls.ts';
import { asArray, asNumber, asObject, isObject, type JsonObject, parseJson } from '../core/json.ts';
import type { Message, ToolCall } from '../core/providers/types.ts';
import { SCRIPT_MARKER } from './roles.ts';
import { applyTool, readScript, type Script, writesScript } from './script.ts';

export interface ToolUse extends ToolCall {
  /** Null where the arguments are not a JSON object. */
  args: JsonObject | null;
  /** What the app answered. It travels in the next request, so a loop's last step has none. */
  result: string | null;
  sent: number;
  dropped: number;
  /** Messages in the script afterwards. */
  total: number;
}

export interface Step {
  call: Call;
  /** Which press of build or fine-tune this step belongs to, from 0. */
  loop: number;
  /** What this request adds to the one before it. */
  news: Message[];
  tools: ToolUse[];
  before: Script;
  after: Script;
}

export const FINE_TUNE_MARKER = '使用者的微調指令:';

const opensLoop = ({ request }: Call) => !request.messages.some(({ role }) => role === 'assistant');

/** The script that the app put in the first user message, on one line. */
function openingScript(call: Call): Script | null {
  const [, afterMarker] = userText(call).split(SCRIPT_MARKER, 2);
  const value = parseJson(afterMarker?.trimStart().split('\n', 1)[0] ?? '');
  return isObject(value) ? readScript(value) : null;
}

export function toolResults(call: Call, next: Call | undefined): (string | null)[] {
  const added = next && !opensLoop(next) ? next.request.messages.slice(call.request.messages.length) : [];
  const results = added.filter(({ role }) => role === 'tool');
  // The app answers in order, and some providers leave every id empty.
  return call.reply.toolCalls.map((_, position) => results[position]?.text ?? null);
}

function runTools(call: Call, next: Call | undefined, before: Script): Pick<Step, 'tools' | 'after'> {
  let after = before;
  if (!answered(call)) return { tools: [], after };
  const results = toolResults(call, next);
  const tools = call.reply.toolCalls.map((toolCall, position): ToolUse => {
    const parsed = parseJson(toolCall.arguments || '{}');
    const args = isObject(parsed) ? parsed : null;
    const kept = toolCall.name === 'append_messages' ? after.messages.length : 0;
    after = applyTool(after, toolCall.name, args ?? {});
    const result = results[position] ?? null;
    const reported = writesScript(toolCall.name) ? asObject(parseJson(result ?? '')) : {};
    const sent = writesScript(toolCall.name) ? asArray(args?.messages).length : 0;
    const unreportedDrops = sent ? sent - (after.messages.length - kept) : 0;
    return {
      ...toolCall,
      args,
      result,
      sent,
      dropped: result === null ? unreportedDrops : asNumber(reported.dropped),
      total: typeof reported.messages === 'number' ? reported.messages : after.messages.length,
    };
  });
  return { tools, after };
}

/** Follows the executor's calls, keeping the script as the app would. */
export function readSteps(calls: Call[]): Step[] {
  const steps: Step[] = [];
  for (const [position, call] of calls.entries()) {
    const previous = steps.at(-1);
    const isRetry =
      previous !== undefined && !answered(previous.call) && previous.call.exchange.req === call.exchange.req;
    const continues = previous !== undefined && (isRetry || !opensLoop(call));
    const before = (opensLoop(call) || !previous ? openingScript(call) : null) ?? previous?.after ?? readScript({});
    steps.push({
      call,
      loop: previous ? previous.loop + (continues ? 0 : 1) : 0,
      news: call.request.messages.slice(continues ? previous.call.request.messages.length : 0),
      before,
      ...runTools(call, calls[position + 1], before),
    });
  }
  return steps;
}

export const writesOf = (steps: Step[]): { step: Step; tool: ToolUse }[] =>
  steps.flatMap((step) => step.tools.filter(({ name }) => writesScript(name)).map((tool) => ({ step, tool })));

/** The screenplay that a build was given, or null for a fine-tune or a build with none. */
export const screenplayGivenTo = (call: Call): string | null =>
  /\n以下是使用者定稿的劇本[^\n]*\n(.*)\n\n\(劇本結束/s.exec(userText(call))?.[1] ?? null;
