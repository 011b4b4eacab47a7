// A text is stored unescaped, with the name of the escaping style that the body used. A reply and its copy in a later
// request are then stored once, even though different programs escaped them.
import { parseJson } from '../../util/json.ts';

export const ESCAPE_STYLES = ['json', 'ascii', 'html', 'raw'] as const;
export type EscapeStyle = (typeof ESCAPE_STYLES)[number];

const unicodeEscape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
const json = (text: string) => JSON.stringify(text).slice(1, -1);

/** `json` is how JavaScript writes a string, `ascii` how Python does, and `html` how Go does. */
export const ESCAPERS: Record<EscapeStyle, (text: string) => string> = {
  json,
  ascii: (text) => json(text).replace(/[^ -~]/g, unicodeEscape),
  html: (text) => json(text).replace(/[<>&\u2028\u2029]/g, unicodeEscape),
  raw: (text) => text,
};

/** Unescapes the contents of JSON strings, and finds the escaping style that reproduces all of them exactly. */
export function unescapeText(written: string[]): { texts: string[]; spelling: EscapeStyle } {
  const texts = written.map((inside) => (inside.includes('\\') ? parseJson(`"${inside}"`) : inside));
  if (texts.every((text) => typeof text === 'string')) {
    const spelling = ESCAPE_STYLES.find((name) => texts.every((text, at) => ESCAPERS[name](text) === written[at]));
    if (spelling) return { texts, spelling };
  }
  return { texts: written, spelling: 'raw' };
}
