// A call as three texts: its prompt, its input and its output.

import type { Call } from '../../model/call.ts';
import { losesContent } from '../../model/gaps.ts';
import { type Choice, type Message, newMessage } from '../../model/provider.ts';
import { type Run, turnOf } from '../../model/run.ts';
import { userText } from '../../providers/calls.ts';
import { isSplit, textOf } from '../../util/bytes.ts';
import { digest } from '../../util/digest.ts';
import { memoize } from '../../util/memoize.ts';
import { instructionsIn } from '../roles/instructions.ts';
import { isInstruction } from '../threads/message-history.ts';
import { simplify } from '../volatile/values.ts';
import { instructionsOf, textOfMessage } from './message-text.ts';

/** Where there is no system prompt, the instructions that open the first message. */
export const promptOf = memoize(
  (call: Call): string =>
    instructionsOf(call) || (call.api && !call.request.previousReplyId ? instructionsIn(userText(call)) : ''),
);

const written = memoize((message: Message) => textOfMessage({ ...message, text: String(simplify(message.text)) }));

function bodyText(body: Call['exchange']['req']): string {
  if (body && typeof body !== 'string' && !isSplit(body)) return `[${body.length} bytes, ${digest([body], 6)}]`;
  return String(simplify(textOf(body)));
}

const inputsOf = memoize((run: Run) => {
  const inputs = new Map<Call, string>();
  for (const { turns } of run.threads) {
    let input = '';
    for (const { call, newMessages, isRetry } of turns) {
      if (!isRetry || newMessages.length > 0) input = inputIn(call, newMessages);
      inputs.set(call, input);
    }
  }
  return inputs;
});

function inputIn(call: Call, messages: Message[]): string {
  const text = messages
    .filter((message) => !isInstruction(message))
    .map(written)
    .join('\n\n');
  const prompt = instructionsOf(call) ? '' : promptOf(call);
  return prompt && text.startsWith(prompt) ? text.slice(prompt.length).replace(/^[:：]?\s*/, '') : text;
}

/** What the request adds to its conversation. A plain retry has the input of the call that it repeats. */
export function inputOf(run: Run, call: Call): string {
  if (turnOf(run, call)) return inputsOf(run).get(call) ?? '';
  return call.request.messages.length > 0 ? inputIn(call, call.request.messages) : bodyText(call.exchange.req);
}

const chosen = ({ text, toolCalls, providerToolCalls, attachments }: Choice) =>
  written({ ...newMessage('assistant', text), toolCalls: [...providerToolCalls, ...toolCalls], attachments });

/** All of a reply that the app can act on. A picture stands as a hash, and reasoning is left out. */
export const outputOf = memoize(({ api, endpoint, exchange, reply }: Call): string => {
  const said = [reply, ...reply.otherChoices].map(chosen).filter(Boolean).join('\n\n');
  // An order is answered with a job id, which is new each time.
  const isUnread = !api && !said && !reply.error && endpoint !== 'job-order';
  return [
    isUnread ? bodyText(exchange.res) : said,
    reply.error && `[error${exchange.status ? ` ${exchange.status}` : ''}: ${reply.error.message}]`,
    exchange.state !== 'done' && !reply.error && `[${exchange.state}]`,
    losesContent(exchange.resGap) && '[not recorded whole]',
  ]
    .filter(Boolean)
    .join('\n');
});
