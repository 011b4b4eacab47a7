// Who in the chat stands for each name in the screenplay. The owner has no name there, and others may be renamed.
import type { Bubble } from './bubbles.ts';
import type { Cue } from './cues.ts';
import { lettersOf } from './words.ts';

const OWNER = '';
const FIRST_PERSON = /^(?:我|自己|me|i|you|self)$/;

const voiceOf = ({ speaker }: Bubble): string => (speaker === null ? OWNER : lettersOf(speaker) || speaker || '?');

/** Whether two names are variants of each other, such as a name and its short form, or `小禾說` and `小禾回`. */
const areAkin = (one: string, other: string) =>
  !!one &&
  !!other &&
  (one.includes(other) || other.includes(one) || (/^\p{sc=Han}{3}/u.test(one) && other.startsWith(one.slice(0, 2))));

/**
 * Learns the cast from lines and their matching messages. The returned function says whether a message has its line's
 * speaker.
 */
export function castFrom(pairs: [Cue, Bubble][]): (cue: Cue, bubble: Bubble) => boolean {
  const votes = new Map<string, Map<string, number>>();
  for (const [{ speaker }, bubble] of pairs) {
    if (speaker === null) continue;
    const own = votes.get(lettersOf(speaker)) ?? new Map<string, number>();
    votes.set(lettersOf(speaker), own.set(voiceOf(bubble), (own.get(voiceOf(bubble)) ?? 0) + 1));
  }
  // A label that every line has, such as `Text:`, is not a speaker's name.
  if (votes.size < 2 && !pairs.some(([, bubble]) => votes.has(voiceOf(bubble)))) return () => true;
  const claims = [...votes].flatMap(([name, own]) =>
    [...own].map(([voice, count]) => ({ name, voice, count, isNamesake: name === voice })),
  );
  const voices = new Map<string, string>();
  const holders = new Map<string, string>();
  // The phone's owner may also be listed among the people, so a matching name only breaks a tie.
  claims.sort((a, b) => b.count - a.count || Number(b.isNamesake) - Number(a.isNamesake));
  for (const { name, voice } of claims) {
    const holder = votes.has(voice) ? voice : holders.get(voice);
    const isAlias = (other: string) => areAkin(name, other) || [name, other].some((one) => FIRST_PERSON.test(one));
    if (voices.has(name) || (holder !== undefined && !isAlias(holder))) continue;
    voices.set(name, voice);
    if (!holders.has(voice)) holders.set(voice, name);
  }
  return ({ speaker }, bubble) => {
    const name = lettersOf(speaker ?? '');
    return !votes.has(name) || voices.get(name) === voiceOf(bubble);
  };
}
