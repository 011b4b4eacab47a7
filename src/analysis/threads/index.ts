import type { Call } from '../../model/call.ts';
import { losesContent } from '../../model/gaps.ts';
import type { Message } from '../../model/provider.ts';
import type { Thread, Turn, TurnTool } from '../../model/run.ts';
import { answered } from '../../providers/calls.ts';
import { type Fold, incrementalFold } from '../../util/incremental-fold.ts';
import { parseJson } from '../../util/json.ts';
import { newNumbering } from '../../util/text-ids.ts';
import type { Steps } from '../../util/time-slicing.ts';
import type { UndoLog } from '../../util/undo-log.ts';
import { historyReader, isInstruction, signatureOf } from './message-history.ts';
import { withStatedFailures } from './stated-failures.ts';
import { pairResults } from './tool-results.ts';
import { type Continuation, type IndexedRequest, overlaps, TurnIndex } from './turn-index.ts';
import { isEmbedding } from './turns.ts';

/** Whether the app had a reason to ask again. The same request after a good reply is another sample, not a retry. */
function needsRetry(call: Call): boolean {
  const { text, toolCalls, pictures, finishReason, refused } = call.reply;
  if (!answered(call) || /^(length|max_\w*tokens)$/i.test(finishReason)) return true;
  if (isEmbedding(call) || toolCalls.length > 0 || pictures.length > 0 || refused || losesContent(call.exchange.resGap))
    return false;
  return !text.trim() || (call.request.wantsJson !== undefined && parseJson(text) === undefined);
}

const withResult = (tool: TurnTool, { text, isError }: Message, resultCall: Call): TurnTool => ({
  ...tool,
  result: text,
  isError: isError === true,
  resultCall,
});

function attachToolResults(
  { previous, echo, start }: Continuation,
  call: Call,
  messages: Message[],
  log: UndoLog,
): void {
  const ownIds = new Set(previous.tools.map(({ id }) => id));
  // An SDK makes up ids where the provider gave none, or ones that another provider would refuse.
  const asSent = previous.tools.map((tool, position) => {
    const sent = echo?.toolCalls[position];
    return sent && !ownIds.has(sent.id) && signatureOf(sent) === signatureOf(tool) ? sent : tool;
  });
  const results = pairResults(asSent, messages.slice(start));
  const tools = previous.tools.map((tool, position) => {
    const result = results[position];
    return result && !tool.resultCall ? withResult(tool, result, call) : tool;
  });
  if (tools.some(({ resultCall }) => resultCall === call)) log.assign(previous, { tools });
}

/** A long-running tool can answer again, several steps later. Its last result is the one that counts. */
function attachLateResults({ previous, echo }: Continuation, call: Call, messages: Message[], log: UndoLog): void {
  const current = new Set([...previous.tools, ...(echo?.toolCalls ?? [])].map(({ id }) => id));
  for (const result of messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)) {
    const { toolCallId } = result;
    if (!toolCallId || current.has(toolCallId)) continue;
    for (let turn = previous.previous; turn; turn = turn.previous) {
      const position = turn.tools.findIndex(({ id }) => id === toolCallId);
      const tool = turn.tools[position];
      if (!tool) continue;
      if (tool.result !== result.text)
        log.assign(turn, { tools: turn.tools.with(position, withResult(tool, result, call)) });
      break;
    }
  }
}

function newMessagesIn({ request }: Call, link: Continuation | null) {
  if (!link) return request.messages;
  const newMessages = request.messages.slice(link.start);
  const isRepeated = link.start === 0 && request.system === link.previous.call.request.system;
  return isRepeated ? newMessages.filter((message) => !isInstruction(message)) : newMessages;
}

/** Compares the earlier reply with the copy of it that a request sends back. */
function readEcho(link: Continuation | null): Pick<Turn, 'isEchoed' | 'appended'> {
  // A provider that keeps the conversation is sent no copy.
  if (!link?.echo) return { isEchoed: link?.start === 0, appended: '' };
  const [written, sent] = [link.previous.call.reply.text.trim(), link.echo.text.trim()];
  if (sent.startsWith(written)) return { isEchoed: true, appended: sent.slice(written.length).trim() };
  const [ownLines, lines] = [new Set(written.split('\n').map((line) => line.trim())), sent.split('\n')];
  const firstAdded = lines.findIndex((line) => line.trim() && !ownLines.has(line.trim()));
  return {
    isEchoed: firstAdded < 0 && sent !== '',
    appended: firstAdded < 0 ? '' : lines.slice(firstAdded).join('\n'),
  };
}

/**
 * The turns are given out as copies, since a later call can add a tool's result to one. A copy is kept while its turn is
 * unchanged, so that work on it can be cached.
 */
function threadsOf(turns: Turn[], copies: WeakMap<Turn, Turn>): Thread[] {
  const threads: Thread[] = [];
  for (const turn of turns) {
    const previous = turn.previous && (copies.get(turn.previous) ?? null);
    let copy = copies.get(turn);
    if (copy?.tools !== turn.tools || copy.previous !== previous) {
      copy = { ...turn, previous };
      copies.set(turn, copy);
    }
    if (!threads[turn.thread]?.turns.push(copy)) threads.push({ index: turn.thread, turns: [copy] });
  }
  return threads;
}

type CallWithJob = Pick<IndexedRequest, 'call' | 'job'>;

function threadFold(log: UndoLog): Fold<CallWithJob, Thread[]> {
  const [turns, copies] = [[] as Turn[], new WeakMap<Turn, Turn>()];
  const lastTurns = new Map<number, Turn>();
  const numberOf = newNumbering();
  const historyOf = historyReader(numberOf);
  const index = new TurnIndex(numberOf, log);
  const retriable = new Map<string, Turn[]>();
  const requests = new Map<Turn, string>();
  const lastTurnOf = ({ thread }: Turn) => lastTurns.get(thread);

  function failedAttempt(call: Call, request: string): Turn | undefined {
    const attempts = retriable.get(request) ?? [];
    for (let attempt = attempts.at(-1); attempt; attempt = attempts.at(-1)) {
      if (lastTurnOf(attempt) === attempt) return overlaps(attempt.call, call) ? undefined : log.pop(attempts);
      log.pop(attempts);
    }
    return undefined;
  }

  /** The thread's last step, if this call repeats it: unchanged, or changed after it failed. */
  function repeatedStep(call: Call, request: string, previous: Turn): Turn | undefined {
    const last = lastTurnOf(previous);
    if (last?.previous !== previous || overlaps(last.call, call)) return undefined;
    return requests.get(last) === request || !answered(last.call) ? last : undefined;
  }

  function add({ call, job }: CallWithJob): void {
    const indexed = { call, job, history: historyOf(call.request.messages) };
    const request = `${job} ${indexed.history.at(-1)?.prefix} ${call.request.previousReplyId} ${call.request.conversationId}`;
    const failed = failedAttempt(call, request);
    const link = failed ? null : index.linkOf(indexed);
    const retried = failed ?? (link && repeatedStep(call, request, link.previous));
    const previous = failed ? failed.previous : (link?.previous ?? null);
    // A turn that has been continued already is the root of a branch, which is a thread of its own.
    const before = retried ?? (previous && lastTurnOf(previous) === previous ? previous : null);
    const turn: Turn = {
      call,
      thread: before?.thread ?? lastTurns.size,
      previous,
      newMessages: retried && requests.get(retried) === request ? [] : newMessagesIn(call, link),
      ...readEcho(link),
      isRetry: Boolean(retried),
      tools: call.reply.toolCalls.map((tool) => ({ ...tool, result: null, isError: false, resultCall: null })),
    };
    log.push(turns, turn);
    log.set(lastTurns, turn.thread, turn);
    if (link) {
      const messages = withStatedFailures(call.request.messages, call.exchange);
      attachToolResults(link, call, messages, log);
      attachLateResults(link, call, messages, log);
    }
    if (before) index.close(before);
    index.add(turn, indexed);
    log.set(requests, turn, request);
    if (needsRetry(call)) log.addTo(retriable, request, turn);
  }

  return { add, result: () => threadsOf(turns, copies) };
}

/** Sorts calls into conversations. Given the same run again, it reads only the calls that are new or have changed. */
export type ThreadReader = (calls: CallWithJob[]) => Steps<Thread[]>;

export const newThreadReader = (): ThreadReader =>
  incrementalFold(threadFold, (one, earlier) => one.call === earlier.call && one.job === earlier.job);
