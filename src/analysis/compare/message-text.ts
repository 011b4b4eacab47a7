// A request's messages as the plain text that two requests are compared by.
import type { Call } from '../../model/call.ts';
import type { Message } from '../../model/provider.ts';
import { digest } from '../../util/digest.ts';
import { isInstruction } from '../threads/message-history.ts';
import { simplify } from '../volatile/values.ts';

export const textOfMessage = ({ text, toolCalls, attachments = [] }: Message): string =>
  [
    text,
    ...toolCalls.map((call) => `${call.name}(${simplify(call.arguments)})`),
    ...attachments.map(({ kind, name, data }) => `[${kind} ${name || digest([data], 6)}]`),
  ]
    .filter(Boolean)
    .join('\n');

export const instructionsOf = ({ request }: Call): string =>
  request.messages
    .filter(isInstruction)
    .map(({ text }) => text)
    .join('\n\n');

export const conversationOf = ({ request }: Call): Message[] =>
  request.messages.filter((message) => !isInstruction(message));
