// Tells apart the steps of a chain that has no system prompts, where the calling code is not known.

import type { Call } from '../../model/call.ts';
import { userText } from '../../providers/calls.ts';
import { type Group, hasNoPrompt } from './by-prompt.ts';
import { type RoleEvidence, splitGroup } from './regroup.ts';

/** Only so many of the latest replies are looked for, which keeps the time linear. */
const MAX_REPLIES = 16;
const MIN_LENGTH = 12;
const COMPARED_LENGTH = 60;

/** The first three words of a text, or about as much of a Chinese one. */
export const firstWordsOf = (text: string): string =>
  /^(?:[^\s\p{sc=Han}]+\s*|\p{sc=Han}{1,2}){1,3}/u.exec(text.trimStart().slice(0, 80))?.[0].trim() ?? '';

/** A call that is given an earlier reply of its own group is a later step. The words before that reply say which. */
export function splitByChain(group: Group, traffic: RoleEvidence): Group[] {
  if (group.prompt.sentences.length > 0 || group.agentName || group.calls.some(hasNoPrompt)) return [group];
  let replies: string[] = [];
  function stepOf(call: Call): string | undefined {
    const message = userText(call);
    const quotedAt = traffic.turns.get(call)?.previous ? null : replies.map((reply) => message.indexOf(reply));
    const reply = call.reply.text.trim().slice(0, COMPARED_LENGTH);
    // A reply that only repeats its question proves nothing when it turns up again.
    if (reply.length >= MIN_LENGTH && !message.includes(reply)) replies = [...replies.slice(1 - MAX_REPLIES), reply];
    if (!quotedAt) return undefined;
    const start = Math.min(...quotedAt.filter((at) => at >= 0));
    return start === Infinity ? 'first' : `after ${firstWordsOf(message.slice(0, start))}`;
  }
  return splitGroup(group, stepOf, traffic);
}
