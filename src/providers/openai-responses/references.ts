import type { Call } from '../../model/call.ts';
import { emptyChoice, type Message } from '../../model/provider.ts';
import { memoize, memoizeByItems } from '../../util/memoize.ts';
import { assistantMessage } from '../reading/assistant-message.ts';

const joined = memoizeByItems((parts: Message[]) =>
  assistantMessage({
    ...emptyChoice(),
    text: parts.map(({ text }) => text).join(''),
    reasoning: parts.flatMap(({ reasoning }) => reasoning ?? []).join('\n\n'),
    toolCalls: parts.flatMap(({ toolCalls }) => toolCalls),
    providerToolCalls: parts.flatMap(({ providerToolCalls }) => providerToolCalls ?? []),
    attachments: parts.flatMap(({ attachments }) => attachments ?? []),
  }),
);

function resolved(message: Message, known: Map<string, Message>): Message {
  if (!message.references) return message;
  const whole = joined([...message.references.flatMap((id) => known.get(id) ?? []), message]);
  const references = message.references.filter((id) => !known.has(id));
  return references.length ? { ...whole, references } : whole;
}

const refers = memoize(({ request }: Call) => request.messages.some(({ references }) => references));

const lastResolved = new WeakMap<Call, Call>();

/** A call stays one object while its messages do, so that a live run need not be read again from there. */
function withMessages(call: Call, messages: Message[]): Call {
  const last = lastResolved.get(call);
  if (last?.request.messages.every((message, at) => message === messages[at])) return last;
  const read = { ...call, request: { ...call.request, messages } };
  lastResolved.set(call, read);
  return read;
}

/** Fills in what requests only name of earlier replies. A reference to a reply that was not recorded stays one. */
export function resolveReferences(calls: Call[]): Call[] {
  const known = new Map<string, Message>();
  return calls.map((call) => {
    const messages = refers(call) && call.request.messages.map((message) => resolved(message, known));
    for (const [id, part] of call.reply.parts ?? []) known.set(id, part);
    return messages ? withMessages(call, messages) : call;
  });
}
