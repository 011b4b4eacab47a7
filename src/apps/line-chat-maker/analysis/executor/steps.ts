import { pairResults } from '../../../../analysis/threads/tool-results.ts';
import type { Call } from '../../../../model/call.ts';
import type { Message, ToolCall } from '../../../../model/provider.ts';
import { answered, userText } from '../../../../providers/calls.ts';
import { asArray, asNumber, asObject, isObject, type JsonObject, parseJson } from '../../../../util/json.ts';
import { argumentsAsRead } from '../reply-as-read.ts';
import { SCRIPT_MARKER } from '../roles.ts';
import { lengthOf, picturesIn } from './growing-script.ts';
import { groupLoops, opensLoop } from './loops.ts';
import { takeShown } from './placeholders.ts';
import { readScript, type Script, writesScript } from './script.ts';
import { applyTool, type Refusal, sortMessages } from './tools.ts';

export interface ExecutorToolUse extends ToolCall {
  /** Null where the app did not read the arguments as a JSON object. */
  args: JsonObject | null;
  /** What the app answered. It travels in the next request, so a loop's last step has none. */
  result: string | null;
  sent: number;
  dropped: number;
  /** Which messages were dropped, and why. */
  refused: Refusal[];
  /** Messages in the script afterwards. */
  total: number;
}

/**
 * In a step's scripts, a picture that the chat already had is the `@imgN` that stands for it in `opening`.
 * Reading their `messages` copies the chat, so a pass over every step uses `lengthOf` and `messagesSince`.
 */
export interface ExecutorStep {
  call: Call;
  /** Which press of build or fine-tune this step belongs to, from 0. */
  loop: number;
  /** What this request adds to the one before it. */
  newMessages: Message[];
  tools: ExecutorToolUse[];
  /** The script when the loop began. */
  opening: Script;
  before: Script;
  after: Script;
}

/** What the app holds while a loop runs. */
interface AppState {
  script: Script;
  placeholders: string[];
}

export const FINE_TUNE_MARKER = '使用者的微調指令:';

/** The script that the app put in the first user message, on one line. */
function openingScript(call: Call): Script | null {
  const text = userText(call);
  const at = text.indexOf(SCRIPT_MARKER);
  const [line = ''] =
    at < 0
      ? []
      : text
          .slice(at + SCRIPT_MARKER.length)
          .trimStart()
          .split('\n', 1);
  const value = parseJson(line);
  return isObject(value) ? readScript(value) : null;
}

const resultsIn = (later: Message[], toolCalls: ToolCall[]): (string | null)[] =>
  pairResults(toolCalls, later).map((result) => result?.text ?? null);

function toolResults(call: Call, next: Call | undefined): (string | null)[] {
  const added = next && !opensLoop(next) ? next.request.messages.slice(call.request.messages.length) : [];
  return resultsIn(added, call.reply.toolCalls);
}

/**
 * The script that the app reports replaces the one that we computed, since the user may have edited the chat meanwhile.
 */
function readBack(state: AppState, reported: JsonObject): void {
  const expected = picturesIn(state.script);
  const { script, placeholders } = Array.isArray(reported.messages)
    ? takeShown(readScript(reported), state.placeholders.length, expected)
    : { script: state.script, placeholders: expected };
  state.script = script;
  for (const picture of placeholders) state.placeholders.push(picture);
}

function runTool(state: AppState, toolCall: ToolCall, result: string | null): ExecutorToolUse {
  const heard = argumentsAsRead(toolCall);
  const args = isObject(heard) ? heard : null;
  const reported = asObject(parseJson(result ?? ''));
  const { placeholders } = state;
  const sent = writesScript(toolCall.name) ? asArray(args?.messages) : [];
  const { refused } = sortMessages(sent, placeholders);
  if (toolCall.name === 'get_script') readBack(state, reported);
  // The app treats unreadable arguments as no arguments, but throws on a null.
  else if (heard !== null) {
    const ownAvatarsLoad = result !== null && !reported.badAvatars;
    state.script = applyTool(state.script, toolCall.name, args ?? {}, { placeholders, ownAvatarsLoad });
  }
  return {
    ...toolCall,
    args,
    result,
    sent: sent.length,
    // A tool that failed while rendering the chat has still changed it, but reports no count.
    dropped: result === null || 'error' in reported ? refused.length : asNumber(reported.dropped),
    refused,
    total: typeof reported.messages === 'number' ? reported.messages : lengthOf(state.script),
  };
}

const runTools = (state: AppState, toolCalls: ToolCall[], results: (string | null)[]): ExecutorToolUse[] =>
  toolCalls.map((toolCall, position) => runTool(state, toolCall, results[position] ?? null));

/** The position of the first reply that follows a result. */
function endOfResults(messages: Message[], from: number): number {
  let end = from;
  while (end < messages.length && messages[end]?.role !== 'tool') end++;
  while (end < messages.length && messages[end]?.role !== 'assistant') end++;
  return end;
}

/** Applies the turns that the recording lacks. They are known because each request repeats the whole loop. */
function catchUp(state: AppState, missed: Message[]): void {
  let end = 0;
  for (const [position, { toolCalls }] of missed.entries()) {
    if (toolCalls.length === 0) continue;
    if (end <= position) end = endOfResults(missed, position);
    runTools(state, toolCalls, resultsIn(missed.slice(position, end), toolCalls));
  }
}

/** Where the first request does not show the chat, it is as the last loop left it. */
function openingState(first: Call | undefined, left: Script): AppState {
  const shown = first && openingScript(first);
  if (shown) return takeShown(shown, 0);
  const placeholders: string[] = [];
  for (const picture of picturesIn(left)) if (picture === `@img${placeholders.length}`) placeholders.push(picture);
  return { script: left, placeholders };
}

function followLoop(calls: Call[], loop: number, fallback: Script): ExecutorStep[] {
  const state = openingState(calls[0], fallback);
  const opening = state.script;
  const steps: ExecutorStep[] = [];
  for (const [position, call] of calls.entries()) {
    const previous = steps.at(-1);
    const newMessages = call.request.messages.slice(previous?.call.request.messages.length ?? 0);
    catchUp(state, newMessages.slice(previous?.tools.length ? 1 : 0));
    const before = state.script;
    const tools = answered(call) ? runTools(state, call.reply.toolCalls, toolResults(call, calls[position + 1])) : [];
    steps.push({ call, loop, newMessages, tools, opening, before, after: state.script });
  }
  return steps;
}

/** Follows the executor's calls, keeping the script as the app would. */
export function readSteps(calls: Call[]): ExecutorStep[] {
  const steps: ExecutorStep[] = [];
  for (const [loop, own] of groupLoops(calls).entries())
    for (const step of followLoop(own, loop, steps.at(-1)?.after ?? readScript({}))) steps.push(step);
  return steps;
}

/** The steps of each press of build or fine-tune. */
export function loopsOf(steps: ExecutorStep[]): ExecutorStep[][] {
  const loops: ExecutorStep[][] = [];
  for (const step of steps) if (!loops[step.loop]?.push(step)) loops[step.loop] = [step];
  return loops;
}

export const writesOf = (steps: ExecutorStep[]): { step: ExecutorStep; tool: ExecutorToolUse }[] =>
  steps.flatMap((step) => step.tools.filter(({ name }) => writesScript(name)).map((tool) => ({ step, tool })));

/** The screenplay that a build was given, or null for a fine-tune or a build with none. */
export const screenplayGivenTo = (call: Call): string | null =>
  /\n以下是使用者定稿的劇本[^\n]*\n(.*)\n\n\(劇本結束/s.exec(userText(call))?.[1] ?? null;
