import type { Call } from '../../model/call.ts';
import { type Message, newMessage } from '../../model/provider.ts';
import { type Run, type Turn, turnOf } from '../../model/run.ts';
import { userText } from '../../providers/calls.ts';
import { addTo } from '../../util/group-by.ts';
import { newNumbering } from '../../util/text-ids.ts';
import type { Steps } from '../../util/time-slicing.ts';
import { repliesIn } from '../frameworks/index.ts';
import { isInstruction } from '../threads/message-history.ts';
import { overlaps } from '../threads/turn-index.ts';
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

/** What a request adds to its conversation. An order for a picture is in none, and adds its prompt. */
export const newMessagesOf = (run: Run, call: Call): Message[] =>
  turnOf(run, call)?.newMessages ?? (userText(call) ? [newMessage('user', userText(call))] : []);

/** For each position in `calls`, the turns whose replies had just come in by the time that call began. */
function repliesArrivedBefore(run: Run): Map<number, Turn[]> {
  const { calls } = run;
  const arrived = new Map<number, Turn[]>();
  for (const [position, call] of calls.entries()) {
    const turn = turnOf(run, call);
    if (!turn) continue;
    let [low, high] = [position + 1, calls.length];
    const isEarly = (at: number) => overlaps(call, calls[at] ?? call);
    while (low < high && isEarly(low)) {
      const middle = (low + high) >> 1;
      if (isEarly(middle)) low = middle + 1;
      else high = middle;
    }
    addTo(arrived, low, turn);
  }
  return arrived;
}

/** Whether `writer` is in the thread of `turn`, or in the history that this thread branched from. */
function isOwnHistory(run: Run, turn: Turn, writer: Turn): boolean {
  let step: Turn | null | undefined = turn;
  while (step && step.call.index >= writer.call.index) {
    if (step.thread === writer.thread) return true;
    step = run.threads[step.thread]?.turns[0]?.previous;
  }
  return false;
}

export function* inferHandoffs(run: Run): Steps<Handoff[]> {
  const [index, supplied, numberOf, arrived] = [
    new SourceIndex(),
    new SuppliedText(),
    newNumbering(),
    repliesArrivedBefore(run),
  ];
  const [handoffs, withoutSource] = [[] as Handoff[], new Set<number>()];
  const senders = new Map<number, Set<Turn>>();
  const receivedBy = new Map<number, Map<Source, Handoff>>();
  const sendersTo = (thread: number) => senders.get(thread) ?? new Set<Turn>();
  // A call that is in no thread, such as an order for a picture, counts as a thread of its own.
  const threadOf = (call: Call) => turnOf(run, call)?.thread ?? -1 - call.index;
  const latestByText = new Map<number, Source>();

  function record(call: Call, receipts: ReceivedText[]): void {
    const [turn, thread] = [turnOf(run, call), threadOf(call)];
    for (const { source, received, extent } of receipts) {
      if (turn && isOwnHistory(run, turn, source.turn)) continue;
      const bySource = receivedBy.get(thread) ?? new Map<Source, Handoff>();
      const earlier = bySource.get(source);
      // A request can hold both a preview and the text itself.
      if (earlier?.to === call && extent === 'whole') Object.assign(earlier, { received, extent });
      if (earlier) continue;
      const handoff: Handoff = {
        kind: 'text',
        from: source.turn.call,
        to: call,
        written: source.written,
        received,
        extent,
      };
      handoffs.push(handoff);
      receivedBy.set(thread, bySource.set(source, handoff));
      senders.set(thread, sendersTo(thread).add(source.turn));
    }
  }

  /** A reply in the place that a framework keeps for one is a hand-off however short it is. Gives the rest of the message. */
  function readQuotedReplies(call: Call, message: Message): string {
    let rest = message.text;
    for (const { text } of repliesIn(message)) {
      const whole = latestByText.get(numberOf(text));
      const source = whole ?? index.latestWithLine(new Words(text));
      if (!source || overlaps(source.turn.call, call)) continue;
      record(call, [{ source, received: text, extent: whole ? 'whole' : 'part' }]);
      const at = rest.lastIndexOf(text);
      if (at >= 0) rest = `${rest.slice(0, at)}\n${rest.slice(at + text.length)}`;
    }
    return rest;
  }

  function matchText(call: Call, text: string, message: Message): void {
    const number = numberOf(text);
    if (withoutSource.has(number)) return;
    const words = new Words(text);
    const matches = index.matchesIn(words).filter(({ source }) => !overlaps(source.turn.call, call));
    const toolStart = message.role === 'tool' ? (turnOf(run, call)?.previous?.call.index ?? null) : null;
    const receiver = { thread: threadOf(call), isInstruction: isInstruction(message), toolStart, sendersTo };
    const { claimed, receipts } = matchMessage(words, matches, receiver);
    supplied.add(words, claimed);
    if (receipts.length === 0) withoutSource.add(number);
    record(call, receipts);
  }

  for (const [position, call] of run.calls.entries()) {
    for (const source of (arrived.get(position) ?? []).flatMap((turn) => sourcesIn(turn, supplied))) {
      index.add(source);
      latestByText.set(numberOf(source.written.trim()), source);
    }
    const appended = turnOf(run, call)?.appended;
    for (const message of [...(appended ? [newMessage('tool', appended)] : []), ...newMessagesOf(run, call)])
      for (const text of [readQuotedReplies(call, message), ...message.toolCalls.map((tool) => tool.arguments)])
        if (text) matchText(call, text, message);
    yield;
  }
  return handoffs;
}
