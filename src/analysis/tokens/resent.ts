// How much of each request its conversation had sent before.

import type { Call } from '../../model/call.ts';
import type { Message, ModelRequest, Tool, ToolCall } from '../../model/provider.ts';
import type { Run, Turn } from '../../model/run.ts';
import { sum } from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';
import { newNumbering } from '../../util/text-ids.ts';
import { turnsInOrder } from '../threads/turns.ts';

export interface SentAgain {
  tokens: number;
  /** Set where the provider's counts are not enough, so the input is divided by the length of the text. */
  isEstimate: boolean;
}

const wordsOf = ({ text, toolCalls }: { text: string; toolCalls: ToolCall[] }) =>
  text + toolCalls.map((tool) => tool.name + tool.arguments).join('');

const keyOf = (message: Message) =>
  `${message.role} ${message.attachments?.map(({ name, data }) => name + data.length) ?? ''} ${wordsOf(message)}`;

const messageLength = memoize((message: Message) => wordsOf(message).length);

const toolJson = memoize((tool: Tool) => JSON.stringify(tool));

/** The length of the tools as a JSON list. */
const toolsLength = ({ tools }: ModelRequest) =>
  tools.length > 0 ? sum(tools.map((tool) => toolJson(tool).length + 1)) + 1 : 0;

const sameTools = ({ tools }: ModelRequest, earlier: ModelRequest) =>
  tools.length === earlier.tools.length &&
  earlier.tools.every((tool, position) => toolJson(tool) === toolJson(tools[position] ?? tool));

const lengthOf = (request: ModelRequest) => toolsLength(request) + sum(request.messages.map(messageLength));

const providerKeepsHistory = ({ previousReplyId, conversationId }: ModelRequest) =>
  Boolean(previousReplyId || conversationId);

function repeatsAll(request: ModelRequest, earlier: ModelRequest): boolean {
  return earlier.messages.every((message, position) => {
    const again = request.messages[position];
    return again === message || (again !== undefined && keyOf(again) === keyOf(message));
  });
}

/** The earlier request's token count, if this request contains all of it and both were counted the same way. */
function counted({ request, reply }: Call, earlier: Call): number | null {
  const before = earlier.reply.usage?.input;
  if (before === undefined || before > reply.tokens.input) return null;
  // What a provider's own tool fetched is counted as input, and need not be sent on.
  if (earlier.reply.providerToolCalls.length > 0) return null;
  if (request.model !== earlier.request.model || !sameTools(request, earlier.request)) return null;
  const holdsAll = providerKeepsHistory(request)
    ? request.system === earlier.request.system
    : repeatsAll(request, earlier.request);
  return holdsAll ? before : null;
}

function repeatedLength(request: ModelRequest, earlier: ModelRequest, numberOf: (message: Message) => number): number {
  const unmatched = new Map<number, number>();
  for (const key of earlier.messages.map(numberOf)) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  let length = sameTools(request, earlier) ? toolsLength(request) : 0;
  for (const message of request.messages) {
    const key = numberOf(message);
    const left = unmatched.get(key) ?? 0;
    if (left === 0) continue;
    unmatched.set(key, left - 1);
    length += messageLength(message);
  }
  return length;
}

/** Comparing two requests walks their whole history, so a live run does it once for each turn. */
const known = new WeakMap<Turn, SentAgain>();

/** A call that opens a conversation has no entry. A reply is new the first time that it is sent back. */
export function sentAgainIn({ threads }: Run): Map<Call, SentAgain> {
  const numbering = newNumbering();
  const numberOf = memoize((message: Message) => numbering(keyOf(message)));
  const found = new Map<Call, SentAgain>();
  /** For each call, the length of the history that the provider stores and adds before its request. */
  const heldFor = new Map<Call, number>();
  /** For each thread, the latest attempt at its last step that the provider counted. A rejected attempt sent nothing to the model. */
  const countedTry = new Map<number, Call | undefined>();
  for (const turn of turnsInOrder(threads)) {
    const { call, previous, thread, isRetry } = turn;
    const { request, reply } = call;
    const tried = isRetry ? countedTry.get(thread) : undefined;
    countedTry.set(thread, reply.usage ? call : tried);
    const isChained = previous !== null && providerKeepsHistory(request);
    const sent = isChained ? (heldFor.get(previous.call) ?? 0) + lengthOf(previous.call.request) : 0;
    const held = isChained ? sent + wordsOf(previous.call.reply).length : 0;
    heldFor.set(call, held);
    const earlier = tried ?? previous?.call;
    if (!earlier || !reply.usage) continue;
    const measure = (): SentAgain => {
      const tokens = counted(call, earlier);
      if (tokens !== null) return { tokens, isEstimate: false };
      const repeated = isChained ? sent : repeatedLength(request, earlier.request, numberOf);
      return {
        tokens: Math.round((reply.tokens.input * repeated) / (held + lengthOf(request) || 1)),
        isEstimate: true,
      };
    };
    const sentAgain = known.get(turn) ?? measure();
    known.set(turn, sentAgain);
    found.set(call, sentAgain);
  }
  return found;
}
