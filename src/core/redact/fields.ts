// Where the strings of a JSON body or stream stand. A parser gives no positions, and refuses a body that is cut.
import { closingQuote, MAX_NESTING } from '../json.ts';

/** An object or an array. */
export interface Holder {
  parent: Holder | null;
  /** The names that lead to it from the top of its event, each after a dot. */
  path: string;
  /** Its numbers, flags and strings, as written, by name. */
  values: Map<string, string>;
}

export interface Field {
  holder: Holder;
  name: string;
  /** Between the quotes. */
  start: number;
  end: number;
}

const MAX_NAME = 64;

/** Each outermost object is an event, whether it stands alone, in an array, on a line of its own or after `data:`. */
export function fieldsOf(text: string): { fields: Field[]; events: number } {
  const fields: Field[] = [];
  const token = /["{}[\]]|\n\r?\n|\d+|true/g;
  const colon = /\s{0,8}:/y;
  const open: { holder: Holder; name: string }[] = [];
  let events = 0;
  for (let match = token.exec(text); match && open.length <= MAX_NESTING; match = token.exec(text)) {
    const [sign] = match;
    const inner = open.at(-1);
    if (!inner) {
      if (sign !== '{') continue;
      events++;
      open.push({ holder: { parent: null, path: '', values: new Map() }, name: '' });
    } else if (sign === '{' || sign === '[') {
      const path = inner.name ? `${inner.holder.path}.${inner.name}` : inner.holder.path;
      open.push({ holder: { parent: inner.holder, path, values: new Map() }, name: '' });
    } else if (sign === '}' || sign === ']') open.pop();
    else if (sign[0] === '\n') {
      // A broken event must not swallow the ones after it.
      if (/^\w+:/.test(text.slice(token.lastIndex, token.lastIndex + 8))) open.length = 0;
    } else if (sign !== '"') inner.holder.values.set(inner.name, sign);
    else {
      const [start, end] = [match.index + 1, closingQuote(text, match.index)];
      const written = text.slice(start, end);
      const lineEnd = written.indexOf('\n');
      if (lineEnd >= 0) open.length = 0;
      token.lastIndex = colon.lastIndex = lineEnd >= 0 ? start + lineEnd : end + 1;
      if (lineEnd >= 0) continue;
      if (colon.test(text)) inner.name = written.slice(0, MAX_NAME);
      else {
        inner.holder.values.set(inner.name, written);
        fields.push({ holder: inner.holder, name: inner.name, start, end });
      }
    }
  }
  return { fields, events };
}
