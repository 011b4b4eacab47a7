// Some frameworks send a failed tool's result with no mark. The recording then says which results those are.

import type { Message } from '../../model/provider.ts';
import type { Exchange } from '../../model/recording.ts';

/** An agent that calls tools in plain text gets each result back after this. */
export const OBSERVATION = 'Observation:';

/** The messages that `Exchange.failedResults` counts. Counting others would change what recordings mean. */
export const isToolResult = ({ role, text }: Message): boolean =>
  role === 'tool' || (role === 'user' && text.startsWith(OBSERVATION));

/**
 * A request's messages, with `isError` where the program said so. The request's own messages stay as they were sent,
 * since a replay compares them with those of a request that has no such marks yet.
 */
export function withStatedFailures(messages: Message[], { failedResults }: Exchange): Message[] {
  if (!failedResults) return messages;
  const failed = new Set(failedResults);
  let position = 0;
  return messages.map((message) =>
    isToolResult(message) && failed.has(position++) ? { ...message, isError: true } : message,
  );
}
