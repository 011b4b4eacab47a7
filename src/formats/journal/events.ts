// A stream wraps every few characters in the same JSON. A series of such events is stored as that wrapping, once, and
// the text that they carry, whole.

import { ESCAPERS, unescapeText } from './escaping.ts';
import type { Column, EventsPart, TextPart } from './schema.ts';
import type { TextWriter } from './texts.ts';

const SHORTEST_SERIES = 3;
/** A longer event is mostly content, and would be slow to match. */
const LONGEST_EVENT = 8192;

const SERVER_SENT = /^\s*(data|event|id|retry)?:/;
const JSON_LINES = /^\{[^\n]*\}\r?\n\{/;
const STRING_OR_NUMBER = /"([^"\\]*(?:\\.[^"\\]*)*)"(\s*:)?|\d[\d.eE+-]*/g;

/** An event split into a list, with its values at the odd positions and the text around them at the even ones. */
type Cells = string[];

function cellsOf(event: string): Cells {
  if (event.length > LONGEST_EVENT) return [event];
  const cells: Cells = [];
  let end = 0;
  for (const { 0: token, 1: inside, 2: colon, index } of event.matchAll(STRING_OR_NUMBER)) {
    if (colon) continue;
    const [start, value] = inside === undefined ? [index, token] : [index + 1, inside];
    cells.push(event.slice(end, start), value);
    end = start + value.length;
  }
  cells.push(event.slice(end));
  return cells;
}

const haveSameShape = (a: Cells, b: Cells) =>
  a.length === b.length && a.every((cell, at) => at % 2 === 1 || cell === b[at]);

/** A length is one digit in base 36, or a decimal number in brackets. */
const writeCuts = (texts: string[]) =>
  texts.map(({ length }) => (length < 36 ? length.toString(36) : `(${length})`)).join('');

const readCuts = (cuts: string) =>
  [...cuts.matchAll(/\((\d+)\)|\w/g)].map(([digit, long]) => (long ? Number(long) : Number.parseInt(digit, 36)));

function columnOf(values: string[], writer: TextWriter): Column {
  const [first = ''] = values;
  if (values.every((value) => value === first)) return first;
  const from = Number(first);
  if (/^\d{1,15}$/.test(first) && values.every((value, at) => value === String(from + at))) return { from };
  const { texts, spelling } = unescapeText(values);
  return { ...writer.refer(texts.join(''), spelling), cuts: writeCuts(texts) };
}

/** Joins each string to a string before it. */
export function append<Other>(list: (string | Other)[], item: string | Other): void {
  const last = list.at(-1);
  if (typeof last === 'string' && typeof item === 'string') list[list.length - 1] = last + item;
  else if (item !== '') list.push(item);
}

function eventsPart(series: Cells[], writer: TextWriter): EventsPart {
  const each: Column[] = [];
  for (const at of series[0]?.keys() ?? []) {
    const values = series.map((cells) => cells[at] ?? '');
    append(each, columnOf(values, writer));
  }
  return { events: series.length, each };
}

/** The body as series of like events, and the text between them. A body that is no stream is one text. */
export function foldEvents(body: string, writer: TextWriter): (string | EventsPart)[] {
  const eventEnd = SERVER_SENT.test(body) ? /(?<=\n\r?\n)/ : JSON_LINES.test(body) ? /(?<=\n)/ : null;
  if (!eventEnd) return [body];
  const allSeries: Cells[][] = [];
  for (const cells of body.split(eventEnd).map(cellsOf)) {
    const series = allSeries.at(-1);
    if (series?.[0] && haveSameShape(series[0], cells)) series.push(cells);
    else allSeries.push([cells]);
  }
  const folded: (string | EventsPart)[] = [];
  for (const series of allSeries)
    append(folded, series.length < SHORTEST_SERIES ? series.flat().join('') : eventsPart(series, writer));
  return folded;
}

/** Gives a column's value for each event in turn. */
function cellReader(column: Column, events: number, textOf: (id: TextPart['text']) => string): (at: number) => string {
  if (typeof column === 'string') return () => column;
  if ('from' in column) return (at) => String(column.from + at);
  const [text, lengths, spell] = [textOf(column.text), readCuts(column.cuts), ESCAPERS[column.as ?? 'json']];
  let end = 0;
  return (at) => {
    const start = end;
    // The last event takes the rest, so that a text which was made longer by hand is not cut.
    end = at === events - 1 ? text.length : start + (lengths[at] ?? 0);
    return spell(text.slice(start, end));
  };
}

export function* unfoldEvents({ events, each }: EventsPart, textOf: (id: string) => string): Generator<string> {
  const readers = each.map((column) => cellReader(column, events, textOf));
  for (let at = 0; at < events; at++) {
    const event = readers.map((read) => read(at)).join('');
    if (event === '') return;
    yield event;
  }
}
