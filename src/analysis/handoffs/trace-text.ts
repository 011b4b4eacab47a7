import type { Call } from '../../model/call.ts';
import type { Message } from '../../model/provider.ts';
import { type Run, turnOf } from '../../model/run.ts';
import { memoize } from '../../util/memoize.ts';
import { newNumbering } from '../../util/text-ids.ts';
import { isInstruction } from '../threads/message-history.ts';
import { threadIdOf } from '../threads/turns.ts';
import { newMessagesOf } from './inputs.ts';
import { unescaped } from './words.ts';

/** `assistant` is a message that a request puts in the model's mouth, and that is not its own history. */
export type PartOfCall = 'system' | 'user' | 'assistant' | 'tool-result' | 'reply' | 'reasoning' | 'tool-arguments';

export interface TextOccurrence {
  call: Call;
  where: PartOfCall;
  /** The whole message, reply or arguments that hold the text, unescaped. */
  text: string;
  /** The later calls that sent it again as history. */
  resentIn: Call[];
}

/** Spacing, quote prefixes and case make no difference. */
const folded = (text: string) =>
  unescaped(text)
    .replace(/^[ \t]*>[> \t]*/gm, '')
    .replace(/\s+/g, '')
    .toLowerCase();

function textsIn(message: Message): [PartOfCall, string][] {
  const { role, text, toolCalls } = message;
  const spoken = role === 'tool' ? 'tool-result' : role === 'assistant' ? role : 'user';
  const written = toolCalls.map((tool): [PartOfCall, string] => ['tool-arguments', tool.arguments]);
  return [[isInstruction(message) ? 'system' : spoken, text], ...written];
}

const textsWritten = ({ reply }: Call) =>
  [reply, ...reply.otherChoices].flatMap(
    ({ reasoning, text, toolCalls, providerToolCalls }): [PartOfCall, string][] => [
      ['reasoning', reasoning],
      ...[...providerToolCalls, ...toolCalls].map((tool): [PartOfCall, string] => ['tool-arguments', tool.arguments]),
      ...providerToolCalls.map((tool): [PartOfCall, string] => ['tool-result', tool.result]),
      ['reply', text],
    ],
  );

/** The messages that are not among `newMessages`. An old one can be the same object as a new one, so they are matched from the end. */
function sentBefore(messages: Message[], newMessages: Message[]): Message[] {
  const unmatched = [...newMessages];
  return messages
    .toReversed()
    .filter((message) => message !== unmatched.at(-1) || !unmatched.pop())
    .reverse();
}

/** Every place where a text appears, in order. The first is its origin. */
export function traceText(run: Run, text: string): TextOccurrence[] {
  const wanted = folded(text);
  if (!wanted) return [];
  const [numberOf, answers] = [newNumbering(), new Map<number, boolean>()];
  function holds([, candidate]: [PartOfCall, string]): boolean {
    const number = numberOf(candidate);
    if (!answers.has(number)) answers.set(number, folded(candidate).includes(wanted));
    return answers.get(number) === true;
  }
  const matchesIn = memoize((message: Message) => textsIn(message).filter(holds));
  const places: TextOccurrence[] = [];
  // For each thread, its latest place of each kind and of each text.
  const known = new Map<number, Map<PartOfCall | number, TextOccurrence>>();
  for (const call of run.calls) {
    const turn = turnOf(run, call);
    const thread = threadIdOf(call, turn);
    const own = known.get(thread) ?? new Map(turn?.previous ? known.get(turn.previous.thread) : []);
    known.set(thread, own);
    const list = ([where, found]: [PartOfCall, string]) => {
      const place: TextOccurrence = { call, where, text: unescaped(found), resentIn: [] };
      places.push(place);
      own.set(where, place).set(numberOf(found), place);
    };
    const newMessages = newMessagesOf(call, turn);
    const again = new Set<TextOccurrence>();
    for (const entry of turn ? sentBefore(call.request.messages, newMessages).flatMap(matchesIn) : []) {
      const [where, found] = entry;
      // An SDK may have written a reply again in its own way.
      const earlier = own.get(numberOf(found)) ?? own.get(where === 'assistant' ? 'reply' : where);
      if (earlier) again.add(earlier);
      else list(entry);
    }
    for (const place of again) place.resentIn.push(call);
    for (const entry of [...newMessages.flatMap(textsIn), ...textsWritten(call)]) if (holds(entry)) list(entry);
  }
  return places;
}
