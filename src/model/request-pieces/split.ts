import { closingQuote } from '../../util/json.ts';

/** A string of this length inside a message is a piece of its own, since a prompt or a picture can recur in another. */
const LONG_STRING = 1024;

const OPENS_OBJECT = /[ \t\r\n]*\{/y;

function opensObject(text: string, at: number): boolean {
  OPENS_OBJECT.lastIndex = at;
  return OPENS_OBJECT.test(text);
}

/**
 * Cuts a JSON object, in any layout, where one request is likely to repeat another. Joined, the parts are the text again.
 * Each top-level member is a part, and so is each item of a top-level list of objects, with the comma before it. A long
 * string further in is cut out together with its key. No cut falls inside a string. Any other text is one part.
 */
export function splitJson(text: string): string[] {
  if (!opensObject(text, 0)) return [text];
  const parts: string[] = [];
  let [partStart, depth, tokenEnd, stringStart, keyStart] = [0, 0, 0, 0, -1];
  let inList = false;
  const cut = (at: number) => {
    if (at <= partStart) return;
    parts.push(text.slice(partStart, at));
    partStart = at;
  };
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === ' ' || character === '\n' || character === '\r' || character === '\t') continue;
    const isBetweenParts = depth === 1 || (depth === 2 && inList);
    if (character === '"') {
      stringStart = at;
      at = closingQuote(text, at);
      if (!isBetweenParts && at - stringStart > LONG_STRING) {
        cut(keyStart < 0 ? stringStart : keyStart);
        cut(at + 1);
      }
    } else if (character === '{' || character === '[') {
      if (++depth === 2) inList = character === '[' && opensObject(text, at + 1);
      if (depth === 2 && inList) cut(at + 1);
    } else if (character === ',' || character === '}' || character === ']') {
      if (isBetweenParts) cut(tokenEnd);
      if (character !== ',') depth--;
    }
    keyStart = character === ':' ? stringStart : -1;
    tokenEnd = at + 1;
  }
  cut(text.length);
  return parts;
}
