import { isSplit, type Piece, type RequestBody, type SplitBody, textOf } from '../../util/bytes.ts';
import { closingQuote, isObject, type JsonObject, parseJson } from '../../util/json.ts';
import { memoize } from '../../util/memoize.ts';

/** What a few pieces in a row spell, where `splitJson` cut them from an object. */
type Unit =
  | { kind: 'member'; isFirst: boolean; key: string; value: unknown }
  | { kind: 'list-start'; isFirst: boolean; key: string }
  | { kind: 'item'; isFirst: boolean; value: unknown }
  | { kind: 'end' | 'invalid' };

/** Pieces in a row, with what they were found to be. `longer` leads to the rows that have one piece more. */
interface Row {
  /** Brackets opened less brackets closed. */
  depth: number;
  longer?: (piece: Piece) => Row;
  inObject?: Unit;
  inList?: Unit;
}

const NO_PIECES: Row = { depth: 0 };
const INVALID: Unit = { kind: 'invalid' };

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

const rowsAfter = ({ depth }: Row) => memoize(({ text }: Piece): Row => ({ depth: depth + depthOf(text) }));

function readInObject(text: string): Unit {
  if (/^[ \t\r\n]*\}[ \t\r\n]*$/.test(text)) return { kind: 'end' };
  const [lead, mark] = /^[ \t\r\n]*([{,])/.exec(text) ?? [];
  const startsList = text.endsWith('[');
  const object = lead && parseJson(`{${text.slice(lead.length)}${startsList ? ']' : ''}}`);
  const [member, another] = isObject(object) ? Object.entries(object) : [];
  if (!member || another) return INVALID;
  const [[key, value], isFirst] = [member, mark === '{'];
  return startsList ? { kind: 'list-start', isFirst, key } : { kind: 'member', isFirst, key, value };
}

function readInList(text: string): Unit {
  if (/^[ \t\r\n]*\]$/.test(text)) return { kind: 'end' };
  const comma = /^[ \t\r\n]*,/.exec(text)?.[0] ?? '';
  const value = parseJson(text.slice(comma.length));
  return value === undefined ? INVALID : { kind: 'item', isFirst: !comma, value };
}

const textBetween = (pieces: readonly Piece[], start: number, end: number) =>
  pieces
    .slice(start, end)
    .map(({ text }) => text)
    .join('');

/** Undefined where the pieces are not a JSON object as `splitJson` cuts one. */
const parsePieces = memoize(({ pieces }: SplitBody): JsonObject | undefined => {
  const members: [string, unknown][] = [];
  let list: unknown[] | null = null;
  let row = NO_PIECES;
  let start = 0;
  let end = 0;
  for (const piece of pieces) {
    row.longer ??= rowsAfter(row);
    row = row.longer(piece);
    end++;
    // The first piece also opens the object itself.
    const depth = row.depth - Number(start === 0);
    const startsList: boolean = !list && depth === 1 && end === start + 1 && piece.text.endsWith('[');
    if (depth > 0 && !startsList) continue;
    const place: 'inList' | 'inObject' = list ? 'inList' : 'inObject';
    const unit: Unit = row[place] ?? (list ? readInList : readInObject)(textBetween(pieces, start, end));
    row[place] = unit;
    if (unit.kind === 'invalid' || ('isFirst' in unit && unit.isFirst !== ((list ?? members).length === 0))) break;
    if (unit.kind === 'item') list?.push(unit.value);
    else if (unit.kind === 'member') members.push([unit.key, unit.value]);
    else if (unit.kind === 'list-start') {
      list = [];
      members.push([unit.key, list]);
    } else if (list) list = null;
    else return start > 0 && end === pieces.length ? Object.fromEntries(members) : undefined;
    row = NO_PIECES;
    start = end;
  }
  return undefined;
});

/**
 * The body's JSON value, or undefined where it is not JSON. A message, a tool or a setting that requests share is parsed
 * once and is one object in all of them, so never change what this returns.
 */
export const parseBody = (body: RequestBody | null): unknown =>
  (isSplit(body) ? parsePieces(body) : undefined) ?? parseJson(textOf(body));
