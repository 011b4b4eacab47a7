// A text as it reads once its JSON, URL and HTML escapes are undone, and the way back to where each character was written.

const ESCAPE = /\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])|%[0-9a-fA-F]{2}|&(?:amp|lt|gt|quot|#\d{2,3}|#x[0-9a-fA-F]{2});/g;

const NAMED: Record<string, string> = {
  '\\b': '\b',
  '\\f': '\f',
  '\\n': '\n',
  '\\r': '\r',
  '\\t': '\t',
  '&amp;': '&',
  '&lt;': '<',
  '&gt;': '>',
  '&quot;': '"',
};

/** An address, in a tool's result, in a tool's arguments, in a body. */
const MAX_DEPTH = 4;

function characterOf(written: string): string {
  if (written.length === 2) return NAMED[written] ?? written.charAt(1);
  if (written[0] !== '&') return String.fromCharCode(Number.parseInt(written.slice(written[0] === '%' ? 1 : 2), 16));
  return NAMED[written] ?? String.fromCharCode(Number(`0${written.slice(2, -1)}`));
}

/** How many of the ascending `values` are under `limit`. */
export function countBelow(values: number[], limit: number): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((values[middle] ?? 0) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

export interface Reading {
  text: string;
  /** Where the character at this position begins in the text as written. */
  writtenAt(position: number): number;
}

function unescaped(outer: Reading): Reading {
  const positions: number[] = [];
  const saved = [0];
  const text = outer.text.replace(ESCAPE, (written, at: number) => {
    const soFar = saved[positions.length] ?? 0;
    positions.push(at - soFar);
    saved.push(soFar + written.length - 1);
    return characterOf(written);
  });
  return { text, writtenAt: (position) => outer.writtenAt(position + (saved[countBelow(positions, position)] ?? 0)) };
}

/** The text as written, then with one more layer of escapes undone each time. Nothing says which one was meant. */
export function readingsOf(text: string): Reading[] {
  let reading: Reading = { text, writtenAt: (position) => position };
  const readings = [reading];
  while (readings.length <= MAX_DEPTH && reading.text.search(ESCAPE) >= 0) {
    reading = unescaped(reading);
    readings.push(reading);
  }
  return readings;
}

/** The start and end of the escape that a written position falls inside, or that position twice. */
export function escapeAround({ text, writtenAt }: Reading, written: number): [start: number, end: number] {
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (writtenAt(middle) < written) low = middle + 1;
    else high = middle;
  }
  const end = writtenAt(low);
  return [end === written ? end : writtenAt(low - 1), end];
}
