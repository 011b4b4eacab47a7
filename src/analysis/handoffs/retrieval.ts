// Finds what a retriever was asked, and the passages that reached a prompt.

import type { Call } from '../../model/call.ts';
import type { Message } from '../../model/provider.ts';
import type { Run, Thread, Turn } from '../../model/run.ts';
import { memoize } from '../../util/memoize.ts';
import { contextIn } from '../frameworks/index.ts';
import { isEmbedding, turnsInOrder } from '../threads/turns.ts';
import { unescaped } from './words.ts';

export interface Retrieval {
  /** Empty where the traffic does not hold it. */
  query: string;
  /** The call that embedded the query, where there is one. */
  queryCall: Call | null;
  /** The call whose request got the passages. */
  to: Call;
  /** Empty where the retriever found nothing. */
  passages: string[];
}

interface Query {
  text: string;
  call: Call;
}

/** Embedded documents are looked up by this many opening characters. */
const KEY_LENGTH = 24;
/** Only so many of the latest queries wait for their prompt, which keeps the time linear. */
const MAX_WAITING = 64;
const MARKED_CONTEXT = /<(context|documents)>(.*?)<\/\1>|^Context:(.*?)(?=^Question:|(?!.))/ims;

const trimmed = (passages: string[]) => passages.flatMap((passage) => passage.trim() || []);

/** The texts that the run embedded, which a later prompt may hold. */
class Documents {
  readonly #byOpening = new Map<string, Set<string>>();

  add(text: string): void {
    const key = text.slice(0, KEY_LENGTH);
    if (text.length >= KEY_LENGTH) this.#byOpening.set(key, (this.#byOpening.get(key) ?? new Set()).add(text));
  }

  foundIn(text: string): string[] {
    const found = new Set<string>();
    for (let at = 0; at < text.length; at++)
      for (const document of this.#byOpening.get(text.slice(at, at + KEY_LENGTH)) ?? [])
        if (text.startsWith(document, at)) found.add(document);
    return [...found];
  }
}

/** The result of the tool that embedded the query while it ran. */
const toolResultFor = ({ previous, call }: Turn, query: Query) =>
  previous && previous.call.index < query.call.index
    ? previous.tools.find((tool) => tool.resultCall === call && unescaped(tool.arguments).includes(query.text))?.result
    : null;

/** What a query brought into a turn, or null where the turn is not the one that asked it. */
function passagesFor(turn: Turn, query: Query, documents: Documents): string[] | null {
  const result = toolResultFor(turn, query);
  const texts = typeof result === 'string' ? [result] : turn.newMessages.map(({ text }) => text);
  if (typeof result !== 'string' && !texts.some((text) => text.includes(query.text))) return null;
  const known = texts.flatMap((text) => documents.foundIn(unescaped(text))).filter((text) => text !== query.text);
  if (known.length > 0) return known;
  if (typeof result === 'string') return trimmed([result]);
  const marked = texts.map((text) => MARKED_CONTEXT.exec(text)).find(Boolean);
  return marked ? trimmed([marked[2] ?? marked[3] ?? '']) : null;
}

function inTemplate({ call }: Turn, message: Message, waiting: Query[]): Retrieval[] {
  const context = contextIn(message);
  if (!context) return [];
  const question = message.role === 'user' ? '' : call.request.messages.findLast(({ role }) => role === 'user')?.text;
  const query = context.query || question || '';
  const queryCall = waiting.findLast(({ text }) => text === query.trim())?.call ?? null;
  return [{ query, queryCall, to: call, passages: trimmed(context.passages) }];
}

const retrievalsIn = memoize((threads: Thread[]): Retrieval[] => {
  const [retrievals, documents] = [[] as Retrieval[], new Documents()];
  let waiting: Query[] = [];
  for (const turn of turnsInOrder(threads)) {
    const { call, newMessages } = turn;
    if (isEmbedding(call)) {
      const inputs = trimmed(call.request.messages.map(({ text }) => text));
      for (const input of inputs) documents.add(input);
      if (inputs.length === 1) waiting = [...waiting.slice(1 - MAX_WAITING), { text: inputs[0] ?? '', call }];
      continue;
    }
    const found = newMessages.flatMap((message) => inTemplate(turn, message, waiting));
    // A document that was embedded alone looks like a query, but the query is embedded last.
    for (const query of found.length > 0 ? [] : waiting.toReversed()) {
      if (found.some(({ passages }) => passages.includes(query.text))) continue;
      const passages = passagesFor(turn, query, documents);
      if (passages) found.push({ query: query.text, queryCall: query.call, to: call, passages });
    }
    retrievals.push(...found);
    waiting = waiting.filter(
      (query) => !found.some(({ queryCall, passages }) => queryCall === query.call || passages.includes(query.text)),
    );
  }
  return retrievals;
});

/** In the order received. */
export const retrievalsOf = (run: Run): Retrieval[] => retrievalsIn(run.threads);
