import { closingQuote, parseJson } from '../../util/json.ts';

/** A bracket that opens a value, even a badly quoted one, and not a link, a footnote or an aside. */
const OPENING = /\{\s*(?:["}]|'?\w+'?\s*:)|\[\s*(?:["{[\]]|-?[\d.]+\s*,|true|false|null)/g;

function endOfValue(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = closingQuote(text, at);
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return at + 1;
  }
  return text.length;
}

/** The JSON in a reply, whether alone, in a code fence or in prose. A valid part of a broken value does not count. */
export function jsonValuesIn(reply: string): unknown[] {
  const text = reply.replace(/^\s*<(think|thinking)>.*?<\/\1>/s, '').trim();
  const whole = parseJson(text);
  if (whole !== undefined) return [whole];
  const pieces = [...text.matchAll(/```(?:json)?(.*?)```/gis)].map(([, fenced = '']) => fenced);
  const opening = new RegExp(OPENING);
  for (let found = opening.exec(text); found; found = opening.exec(text)) {
    opening.lastIndex = endOfValue(text, found.index);
    pieces.push(text.slice(found.index, opening.lastIndex));
  }
  return pieces.map(parseJson).filter((value) => value !== undefined);
}
