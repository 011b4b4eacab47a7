import { isSplit, type Piece, type RequestBody, textOf } from '../bytes.ts';
import { closingQuote, isObject, parseJson } from '../json.ts';

/** What is known of a series of pieces. `longer` leads to the series that have one piece more. */
interface Series {
  /** Brackets opened less brackets closed. */
  depth: number;
  longer?: WeakMap<Piece, Series>;
  member?: [string, unknown] | undefined;
  item?: unknown;
}

const NO_PIECES: Series = { depth: 0 };

function depthOf(text: string): number {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = closingQuote(text, at);
    else if (character === '{' || character === '[') depth++;
    else if (character === '}' || character === ']') depth--;
  }
  return depth;
}

function extended(series: Series, piece: Piece): Series {
  series.longer ??= new WeakMap();
  let longer = series.longer.get(piece);
  if (!longer) {
    longer = { depth: series.depth + depthOf(piece.text) };
    series.longer.set(piece, longer);
  }
  return longer;
}

function parseMember(text: string): [string, unknown] | undefined {
  const value = parseJson(`{${text}}`);
  const entries = isObject(value) ? Object.entries(value) : [];
  return entries.length === 1 ? entries[0] : undefined;
}

/** Undefined where the pieces are not a JSON object as `splitJson` cuts one. */
function parsePieces(pieces: readonly Piece[]): unknown {
  const members: [string, unknown][] = [];
  let list: unknown[] | null = null;
  let [series, start] = [NO_PIECES, 0];
  const textAfter = (mark: string, end: number) => {
    const text = pieces
      .slice(start, end + 1)
      .map((piece) => piece.text)
      .join('');
    return text.slice(text.indexOf(mark) + mark.length);
  };
  for (const [at, piece] of pieces.entries()) {
    series = extended(series, piece);
    const depth = series.depth - Number(start === 0);
    const opensList: boolean = !list && at === start && depth === 1 && piece.text.endsWith('[');
    if (depth > 0 && !opensList) continue;
    const head = pieces[start]?.text ?? '';
    if (depth < 0 && start > 0) {
      if (!list)
        return at === pieces.length - 1 && /^[ \t\r\n]*\}[ \t\r\n]*$/.test(head)
          ? Object.fromEntries(members)
          : undefined;
      if (!/^[ \t\r\n]*\]$/.test(head)) return undefined;
      list = null;
    } else {
      const mark = list ? (list.length > 0 ? ',' : '') : start === 0 ? '{' : ',';
      if ((/^[ \t\r\n]*(,|\{)/.exec(head)?.[1] ?? '') !== (mark || '{')) return undefined;
      if (list) {
        series.item ??= parseJson(textAfter(mark, at));
        if (series.item === undefined) return undefined;
        list.push(series.item);
      } else {
        series.member ??= parseMember(textAfter(mark, at) + (opensList ? ']' : ''));
        if (!series.member || (opensList && !/:[ \t\r\n]*\[$/.test(head))) return undefined;
        if (opensList) list = [];
        members.push([series.member[0], list ?? series.member[1]]);
      }
    }
    [series, start] = [NO_PIECES, at + 1];
  }
  return undefined;
}

/**
 * The body's JSON value, or undefined where it is not JSON. A message, a tool or a setting that requests share is parsed
 * once and is one object in all of them, so never change what this returns.
 */
export const parseBody = (body: RequestBody | null): unknown =>
  (isSplit(body) ? parsePieces(body.pieces) : undefined) ?? parseJson(textOf(body));
