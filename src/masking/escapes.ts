// Decodes the JSON, URL and HTML escapes of a text, and maps each decoded character back to its original position.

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

/** Four layers of escaping cover a URL inside a tool's result, inside a tool's arguments, inside a request body. */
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

export interface DecodedText {
  text: string;
  /** Where the character at this position begins in the text as written. */
  writtenAt(position: number): number;
}

function unescaped(outer: DecodedText): DecodedText {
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

/** Returns the original text, and then each further decoding of it. Any of them may be the one that holds a key. */
export function decodingsOf(text: string): DecodedText[] {
  let reading: DecodedText = { text, writtenAt: (position) => position };
  const readings = [reading];
  while (readings.length <= MAX_DEPTH && reading.text.search(ESCAPE) >= 0) {
    reading = unescaped(reading);
    readings.push(reading);
  }
  return readings;
}

/** The start and end of the escape sequence around a position. Outside an escape, both are the position itself. */
export function escapeAround({ text, writtenAt }: DecodedText, written: number): [start: number, end: number] {
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (writtenAt(middle) < written) low = middle + 1;
    else high = middle;
  }
  const end = writtenAt(low);
  return [end === written ? end : writtenAt(low - 1), end];
}
