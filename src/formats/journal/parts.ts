// A body is written as parts: short text as it is, and a reference for each long text and each series of events.
import { closingQuote } from '../../util/json.ts';
import { ESCAPERS, unescapeText } from './escaping.ts';
import { append, foldEvents, unfoldEvents } from './events.ts';
import type { Part } from './schema.ts';
import type { TextWriter } from './texts.ts';

/** A shorter string is written in place, since a reference and its line would take as much room. */
const SHORTEST_STRING = 64;
/** Any other content, such as a form or base64, gets its own line from this length on. */
const SHORTEST_OTHER = 4096;

/** Replies repeat these from the request. They are made of many short strings, so each is taken as one text. */
const REPEATED_MEMBER = /"(tools|schema)"\s*:\s*(?=[[{])/y;

function closingBracket(text: string, opening: number): number {
  for (let [at, depth] = [opening, 0]; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = closingQuote(text, at);
    else if (character === '[' || character === '{') depth++;
    else if ((character === ']' || character === '}') && --depth === 0) return at;
  }
  return text.length;
}

export function toParts(text: string, writer: TextWriter): Part[] {
  const parts: Part[] = [];
  let written = 0;
  function writeUpTo(end: number): void {
    const other = text.slice(written, end);
    append(parts, other.length < SHORTEST_OTHER ? other : writer.refer(other, 'raw'));
  }
  for (let quote = text.indexOf('"'); quote >= 0; ) {
    REPEATED_MEMBER.lastIndex = quote;
    const isMember = REPEATED_MEMBER.test(text);
    const start = isMember ? REPEATED_MEMBER.lastIndex : quote + 1;
    const end = isMember ? closingBracket(text, start) + 1 : closingQuote(text, quote);
    if (end - start >= SHORTEST_STRING) {
      const inside = text.slice(start, end);
      const { texts, spelling } = isMember ? { texts: [inside], spelling: 'raw' as const } : unescapeText([inside]);
      writeUpTo(start);
      parts.push(writer.refer(texts.join(''), spelling));
      written = end;
    }
    quote = text.indexOf('"', isMember ? end : end + 1);
  }
  writeUpTo(text.length);
  return parts;
}

export const replyToParts = (reply: string, writer: TextWriter): Part[] =>
  foldEvents(reply, writer).flatMap((part) => (typeof part === 'string' ? toParts(part, writer) : part));

/** The body's text, a little at a time, so that the caller can refuse one that is too large. */
export function* fromParts(parts: Part[], textOf: (id: string) => string): Generator<string> {
  for (const part of parts) {
    if (typeof part === 'string') yield part;
    else if ('events' in part) yield* unfoldEvents(part, textOf);
    else yield ESCAPERS[part.as ?? 'json'](textOf(part.text));
  }
}
