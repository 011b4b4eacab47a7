// Answers that take more than one request to arrive.

import type { Call } from '../../model/call.ts';
import type { ModelReply } from '../../model/provider.ts';
import { textOf } from '../../util/bytes.ts';
import { answered } from '../calls.ts';
import { polledReplyId } from '../endpoints.ts';
import { providerFor } from '../index.ts';
import { readReply } from './reply.ts';

/** A background response gets the reply of its last poll, so that its usage counts once however often it was fetched. */
export function withPolledReplies(calls: Call[]): Call[] {
  const polls = calls.filter((call) => call.endpoint === 'reply-poll' && answered(call));
  const lastPolls = new Map(polls.map(({ exchange }) => [polledReplyId(exchange.method, exchange.url), exchange]));
  return calls.map((call) => {
    const poll = call.reply.pending && lastPolls.get(call.reply.id);
    const reply = poll && call.api && readReply(providerFor(call.api), 200, textOf(poll.res));
    return reply && reply.id === call.reply.id ? { ...call, reply } : call;
  });
}

const joined = (begun: ModelReply, rest: ModelReply): ModelReply => ({
  ...rest,
  text: begun.text + rest.text,
  reasoning: begun.reasoning + rest.reasoning,
  toolCalls: [...begun.toolCalls, ...rest.toolCalls],
});

/** Gemini writes a long answer over several calls. The last gets all of it, and each keeps its own usage. */
export function withContinuedReplies(calls: Call[]): Call[] {
  const read = [...calls];
  const unfinished = new Map<string | undefined, { position: number; call: Call }>();
  for (const [position, given] of calls.entries()) {
    const begun = answered(given) ? unfinished.get(given.request.continuationToken) : undefined;
    const call = begun ? { ...given, reply: joined(begun.call.reply, given.reply) } : given;
    read[position] = call;
    if (begun)
      read[begun.position] = {
        ...begun.call,
        reply: { ...begun.call.reply, toolCalls: [], pending: true, continued: true },
      };
    if (call.reply.continuationToken) unfinished.set(call.reply.continuationToken, { position, call });
  }
  return read;
}
