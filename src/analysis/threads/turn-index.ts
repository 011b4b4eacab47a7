// Finds the turn that a request continues. Each turn is indexed by every part of it that a later request could repeat.

import type { Call } from '../../model/call.ts';
import type { ToolCall } from '../../model/provider.ts';
import type { Turn } from '../../model/run.ts';
import type { Numbering } from '../../util/text-ids.ts';
import type { UndoLog } from '../../util/undo-log.ts';
import { messageBefore } from '../frameworks/index.ts';
import { type Entry, messageContent, replyContent } from './message-history.ts';

/** A call, with what it is looked up by. */
export interface IndexedRequest {
  call: Call;
  /** Equal for the calls of one role. */
  job: string;
  history: Entry[];
}

export interface Continuation {
  previous: Turn;
  /** The earlier reply, as this request repeats it. */
  echo: Entry | null;
  /** The position of the first message that is new. */
  start: number;
}

/** A reply shorter than this, such as a label, can be the same by chance. */
const MIN_DISTINCT_LENGTH = 12;
/** Clocks are rounded, and a call's end is noted a moment after the app has seen it. */
const CLOCK_SLACK_MS = 10;

/** Whether the earlier call was still under way when the later one began. */
export const overlaps = ({ exchange: earlier }: Call, { exchange: later }: Call): boolean =>
  earlier.state === 'pending' ||
  (earlier.at !== null && later.at !== null && later.at + CLOCK_SLACK_MS < earlier.at + earlier.ms);

const idsOf = (toolCalls: ToolCall[]) => toolCalls.map(({ id }) => id).join();

/** The keys of a reply to the conversation that ends with `asked`, the surest first. */
function keysOf(job: string, asked: Entry | undefined, content: number, toolCalls: ToolCall[]) {
  const both = (key: string) => [`${key} ${job} ${idsOf(toolCalls)}`, `${key} ${job}`];
  const whole = `whole ${asked?.prefix} ${content}`;
  return {
    // The last key leaves out the role, because an agent can pass the conversation to another.
    whole: [...both(whole), whole],
    lastExchange: both(`last ${asked?.content} ${content}`),
    replyAlone: both(`reply ${content}`),
  };
}

/** Some servers give every reply the same id. */
function idKeys(replyId: string, job: string, toolIds: string[]): string[] {
  const details = [...toolIds.map((id) => `${job} tool ${id}`), ...toolIds.map((id) => `tool ${id}`), job, ''];
  return details.map((detail) => `id ${replyId} ${detail}`);
}

const requestKey = (job: string, last: Entry | undefined) => `request ${last?.prefix} ${job}`;

const lastMessageKey = (job: string, content: number | undefined) => `message ${content} ${job}`;

export class TurnIndex {
  /** `waiting` from `first` on holds every turn that nothing has continued yet. */
  readonly #turnsByKey = new Map<string, { waiting: Turn[]; first: number; latest: Turn }>();
  readonly #continued = new Set<Turn>();
  readonly #sentPrefixes = new Set<number>();
  readonly #numberOf: Numbering;
  readonly #log: UndoLog;

  constructor(numberOf: Numbering, log: UndoLog) {
    this.#numberOf = numberOf;
    this.#log = log;
  }

  add(turn: Turn, { call: { exchange, request, reply }, job, history }: IndexedRequest): void {
    // A request can end with the first words of its reply.
    const prefill = history.at(-1)?.isReply ? history.at(-1) : undefined;
    const asked = history.at(prefill ? -2 : -1);
    // Numbering each state of a reply that is still streaming would keep them all in memory.
    const content =
      exchange.state === 'pending'
        ? 0
        : replyContent((prefill?.text ?? '') + reply.text, reply.toolCalls, this.#numberOf);
    const named = reply.id
      ? idKeys(
          reply.id,
          job,
          reply.toolCalls.map(({ id }) => id),
        )
      : [];
    const keys = [
      ...Object.values(keysOf(job, asked, content, reply.toolCalls)).flat(),
      requestKey(job, asked),
      lastMessageKey(job, asked?.content),
      ...(request.conversationId ? [`conversation ${request.conversationId}`] : []),
      ...named,
    ];
    for (const key of keys) {
      const bucket = this.#turnsByKey.get(key);
      if (bucket) {
        this.#log.push(bucket.waiting, turn);
        this.#log.assign(bucket, { latest: turn });
      } else this.#log.set(this.#turnsByKey, key, { waiting: [turn], first: 0, latest: turn });
    }
    for (const { prefix } of history) this.#log.add(this.#sentPrefixes, prefix);
  }

  close(turn: Turn): void {
    this.#log.add(this.#continued, turn);
  }

  linkOf(indexed: IndexedRequest): Continuation | null {
    const { previousReplyId, conversationId } = indexed.call.request;
    if (previousReplyId) return this.#byReplyId(indexed);
    if (!conversationId) return this.#byExtendedMessage(indexed) ?? this.#byMessages(indexed);
    const previous = this.#latest([`conversation ${conversationId}`]);
    return previous ? { previous, echo: null, start: 0 } : null;
  }

  /** Picks among equal turns that nothing has continued: the first if they ran in parallel, and otherwise the latest. */
  #waiting(keys: string[]): Turn | undefined {
    for (const key of keys) {
      const bucket = this.#turnsByKey.get(key);
      if (!bucket) continue;
      const { waiting } = bucket;
      const isClosed = (turn: Turn | undefined) => turn !== undefined && this.#continued.has(turn);
      while (isClosed(waiting[bucket.first])) this.#log.assign(bucket, { first: bucket.first + 1 });
      while (waiting.length > bucket.first && isClosed(waiting.at(-1))) this.#log.pop(waiting);
      const [first, last] = [waiting[bucket.first], waiting.at(-1)];
      if (first && last) return overlaps(first.call, last.call) ? first : last;
    }
    return undefined;
  }

  #latest(keys: string[]): Turn | undefined {
    return keys.map((key) => this.#turnsByKey.get(key)?.latest).find(Boolean);
  }

  #byReplyId({ call: { request }, job }: IndexedRequest): Continuation | null {
    const result = request.messages.find(({ toolCallId }) => toolCallId);
    const keys = idKeys(request.previousReplyId ?? '', job, result ? [result.toolCallId] : []);
    const previous = this.#waiting(keys) ?? this.#latest(keys);
    return previous ? { previous, echo: null, start: 0 } : null;
  }

  #byExtendedMessage({ call: { request }, job }: IndexedRequest): Continuation | null {
    const last = request.messages.at(-1);
    const text = last && messageBefore(last.text);
    const previous = text && this.#waiting([lastMessageKey(job, messageContent({ ...last, text }, this.#numberOf))]);
    return previous ? { previous, echo: null, start: request.messages.length - 1 } : null;
  }

  #byMessages({ job, history }: IndexedRequest): Continuation | null {
    for (let position = history.length - 1; position >= 0; position--) {
      const [asked, entry] = [history[position - 1], history[position]];
      if (!entry || (position === history.length - 1 && this.#isPrefill(job, asked, entry))) continue;
      const echo = entry.isReply ? entry : null;
      // The app may have rewritten the reply, or left it out.
      const sameRequest = asked ? [requestKey(job, asked)] : [];
      const previous =
        (echo && this.#byEcho(job, asked, echo)) ?? this.#waiting(sameRequest) ?? this.#latest(sameRequest);
      if (previous) return { previous, echo, start: (echo ?? asked)?.end ?? 0 };
    }
    return null;
  }

  #isNew({ prefix }: Entry): boolean {
    return !this.#sentPrefixes.has(prefix);
  }

  /** A last reply that was sent before is a fixed opening, unless a second run of the task has just written it again. */
  #isPrefill(job: string, asked: Entry | undefined, last: Entry): boolean {
    if (!last.isReply || this.#isNew(last)) return false;
    const written = this.#waiting([requestKey(job, asked)])?.call.reply.text.trim() ?? '';
    return written.length < MIN_DISTINCT_LENGTH || !last.text.trimStart().startsWith(written);
  }

  #byEcho(job: string, asked: Entry | undefined, echo: Entry): Turn | undefined {
    const { whole, lastExchange, replyAlone } = keysOf(job, asked, echo.content, echo.toolCalls);
    // A few-shot example is repeated in every request, and must not be taken for a reply that happens to equal it.
    const isDistinct =
      echo.toolCalls.length > 0 || (this.#isNew(echo) && (!asked || echo.text.length >= MIN_DISTINCT_LENGTH));
    const trimmed = [...lastExchange, ...(isDistinct ? replyAlone : [])];
    return this.#waiting([...whole, ...trimmed]) ?? this.#latest([...whole, ...lastExchange]);
  }
}
