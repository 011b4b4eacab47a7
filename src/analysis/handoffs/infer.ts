import type { Call } from '../../model/call.ts';
import { type Message, newMessage } from '../../model/provider.ts';
import type { Turn } from '../../model/run.ts';
import { type Fold, incrementalFold } from '../../util/incremental-fold.ts';
import { newNumbering } from '../../util/text-ids.ts';
import type { Steps } from '../../util/time-slicing.ts';
import type { UndoLog } from '../../util/undo-log.ts';
import { repliesIn } from '../frameworks/index.ts';
import { isInstruction } from '../threads/message-history.ts';
import { overlaps } from '../threads/turn-index.ts';
import { threadIdOf } from '../threads/turns.ts';
import { type CallInput, isSameInput, newMessagesOf } from './inputs.ts';
import { type Extent, matchMessage, type ReceivedText } from './match-message.ts';
import { type Source, SourceIndex, SuppliedText, sourcesIn } from './sources.ts';
import { Words } from './words.ts';

/** Text that one call wrote, in the first request of another thread that has it, or a transfer of the conversation. */
export interface Handoff {
  /** For a transfer, `written` and `received` are the tool call that made it. A transfer may stay in one thread. */
  kind: 'text' | 'transfer';
  from: Call;
  to: Call;
  /** The reply's text, or the value in its JSON or tool arguments. */
  written: string;
  /** The corresponding stretch of the request, unescaped. */
  received: string;
  /** `cut` is broken off in mid-sentence. `part` is any other excerpt, or the text with changes. */
  extent: Extent;
}

const threadOf = ({ call, turn }: CallInput) => threadIdOf(call, turn);

function handoffFold(log: UndoLog): Fold<CallInput, Handoff[]> {
  const [index, supplied, numberOf] = [new SourceIndex(log), new SuppliedText(log), newNumbering()];
  const [handoffs, withoutSource] = [[] as Handoff[], new Set<number>()];
  const firstTurns = new Map<number, Turn>();
  const senders = new Map<number, Set<Turn>>();
  const receivedBy = new Map<number, Map<Source, Handoff>>();
  const sendersTo = (thread: number) => senders.get(thread) ?? new Set<Turn>();
  const latestByText = new Map<number, Source>();

  /** Whether `writer` is in the thread of `turn`, or in the history that this thread branched from. */
  function isOwnHistory(turn: Turn, writer: Turn): boolean {
    let step: Turn | null | undefined = turn;
    while (step && step.call.index >= writer.call.index) {
      if (step.thread === writer.thread) return true;
      step = firstTurns.get(step.thread)?.previous;
    }
    return false;
  }

  function record(input: CallInput, receipts: ReceivedText[]): void {
    const [{ call: to, turn }, thread] = [input, threadOf(input)];
    for (const { source, received, extent } of receipts) {
      if (turn && isOwnHistory(turn, source.turn)) continue;
      const [bySource, ownSenders] = [receivedBy.get(thread) ?? new Map<Source, Handoff>(), sendersTo(thread)];
      const earlier = bySource.get(source);
      // A request can hold both a preview and the text itself.
      if (earlier?.to === to && extent === 'whole') log.assign(earlier, { received, extent });
      if (earlier) continue;
      const handoff: Handoff = { kind: 'text', from: source.turn.call, to, written: source.written, received, extent };
      log.push(handoffs, handoff);
      log.set(bySource, source, handoff);
      log.set(receivedBy, thread, bySource);
      log.add(ownSenders, source.turn);
      log.set(senders, thread, ownSenders);
    }
  }

  /** A reply in the place that a framework keeps for one is a hand-off however short it is. Gives the rest of the message. */
  function readQuotedReplies(input: CallInput, message: Message): string {
    let rest = message.text;
    for (const { text } of repliesIn(message)) {
      const whole = latestByText.get(numberOf(text));
      const source = whole ?? index.latestWithLine(new Words(text));
      if (!source || overlaps(source.turn.call, input.call)) continue;
      record(input, [{ source, received: text, extent: whole ? 'whole' : 'part' }]);
      const at = rest.lastIndexOf(text);
      if (at >= 0) rest = `${rest.slice(0, at)}\n${rest.slice(at + text.length)}`;
    }
    return rest;
  }

  function matchText(input: CallInput, text: string, message: Message): void {
    const number = numberOf(text);
    if (withoutSource.has(number)) return;
    const words = new Words(text);
    const matches = index.matchesIn(words).filter(({ source }) => !overlaps(source.turn.call, input.call));
    const toolStart = message.role === 'tool' ? (input.turn?.previous?.call.index ?? null) : null;
    const receiver = { thread: threadOf(input), isInstruction: isInstruction(message), toolStart, sendersTo };
    const { claimed, receipts } = matchMessage(words, matches, receiver);
    supplied.add(words, claimed);
    if (receipts.length === 0) log.add(withoutSource, number);
    record(input, receipts);
  }

  function add(input: CallInput): void {
    const { call, turn, arrived } = input;
    if (turn && !firstTurns.has(turn.thread)) log.set(firstTurns, turn.thread, turn);
    for (const source of arrived.flatMap((writer) => sourcesIn(writer, supplied))) {
      index.add(source);
      log.set(latestByText, numberOf(source.written.trim()), source);
    }
    for (const message of [
      ...(turn?.appended ? [newMessage('tool', turn.appended)] : []),
      ...newMessagesOf(call, turn),
    ])
      for (const text of [readQuotedReplies(input, message), ...message.toolCalls.map((tool) => tool.arguments)])
        if (text) matchText(input, text, message);
  }

  return { add, result: () => [...handoffs] };
}

/** Finds the replies in later requests. Given the same run again, it reads only the calls that are new or have changed. */
export type HandoffReader = (inputs: CallInput[]) => Steps<Handoff[]>;

export const newHandoffReader = (): HandoffReader => incrementalFold(handoffFold, isSameInput);
