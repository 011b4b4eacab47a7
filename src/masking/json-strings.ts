// Finds the position of each string in a JSON body or stream. `JSON.parse` gives no positions, and rejects a truncated
// body.
import { closingQuote, MAX_NESTING } from '../util/json.ts';

/** A property name with the names that lead to it. The events of a stream share the same few paths. */
export interface Route {
  name: string;
  /** The names from the top of the event, each preceded by a dot. */
  path: string;
  /** Whether this property's value can identify its object, as `index` or `id` does. */
  isLabel: boolean;
  below: Map<string, Route>;
}

/** An object or an array. */
export interface JsonContainer {
  parent: JsonContainer | null;
  route: Route;
  /**
   * Its identifying properties: indexes, types, ids and true flags. A later one replaces an earlier one of the same
   * name.
   */
  labels: [name: string, value: string][];
  /** The property that was read last in it. */
  current: Route | null;
}

export interface Field {
  holder: JsonContainer;
  route: Route;
  /** The position of the string's content, without its quotes. */
  start: number;
  end: number;
}

const MAX_NAME = 64;
const LABEL = /(index|id)$|^type$/i;

function routeTo(name: string, { path, below }: Route): Route {
  let route = below.get(name);
  if (!route) {
    route = { name, path: `${path}.${name}`, isLabel: LABEL.test(name), below: new Map() };
    below.set(name, route);
  }
  return route;
}

const currentOf = (holder: JsonContainer) => holder.current ?? routeTo('', holder.route);

function noteValue(
  { labels }: JsonContainer,
  { name, isLabel }: Route,
  text: string,
  start: number,
  end: number,
): void {
  if (isLabel || (end - start === 4 && text.startsWith('true', start)) || labels.at(-1)?.[0] === name)
    labels.push([name, text.slice(start, end)]);
}

const COLON = /\s{0,8}:/y;
const NEXT_EVENT = /\n\r?\n\w{1,7}:/y;
const PLAIN_VALUE = /\d+|true/y;

function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

/** Each outermost object is an event, whether it stands alone, in an array, on a line of its own or after `data:`. */
export function stringFieldsOf(text: string): { fields: Field[]; events: number } {
  const fields: Field[] = [];
  const top: Route = { name: '', path: '', isLabel: false, below: new Map() };
  let inner: JsonContainer | null = null;
  let depth = 0;
  let events = 0;
  let lineEnd = -1;
  for (let at = 0; at < text.length && depth <= MAX_NESTING; at++) {
    if (!inner) {
      at = text.indexOf('{', at);
      if (at < 0) break;
      events++;
      depth = 1;
      inner = { parent: null, route: top, labels: [], current: null };
      continue;
    }
    const sign = text.charAt(at);
    if (sign === '"') {
      const start = at + 1;
      at = closingQuote(text, at);
      if (lineEnd < start) lineEnd = text.indexOf('\n', start) >>> 0;
      if (lineEnd < at) [inner, at] = [null, lineEnd];
      else if (text[at + 1] === ':' || endOf(COLON, text, at + 1))
        inner.current = routeTo(text.slice(start, Math.min(at, start + MAX_NAME)), inner.route);
      else {
        const route = currentOf(inner);
        noteValue(inner, route, text, start, at);
        fields.push({ holder: inner, route, start, end: at });
      }
    } else if (sign === '{' || sign === '[') {
      depth++;
      inner = { parent: inner, route: inner.current?.name ? inner.current : inner.route, labels: [], current: null };
    } else if (sign === '}' || sign === ']') {
      depth--;
      inner = inner.parent;
    } else if (sign === '\n') {
      // A broken event must not swallow the ones after it.
      if (endOf(NEXT_EVENT, text, at)) inner = null;
    } else if (sign === 't' || (sign >= '0' && sign <= '9')) {
      const end = endOf(PLAIN_VALUE, text, at);
      if (end) noteValue(inner, currentOf(inner), text, at, end);
      at = Math.max(at, end - 1);
    }
  }
  return { fields, events };
}
