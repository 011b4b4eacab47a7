// Each long text has its own line, with an id derived from its content. Changing one text therefore changes no other
// id.
import { newLastingNumbering } from '../../util/text-ids.ts';
import { checksum } from './checksum.ts';
import type { EscapeStyle } from './escaping.ts';
import type { TextEntry, TextPart } from './schema.ts';

/** A text that shares less with an earlier one is written whole, which is easier to read. */
const SHORTEST_SHARED = 1024;
/** An earlier text is looked up by this many characters of its start or its end. */
const EDGE = 64;
/** Only the latest texts are kept for that. */
const MAX_EDGES = 200;

interface Known {
  id: string;
  value: string;
}

function likeness(value: string, earlier: Known): NonNullable<TextEntry['like']> {
  const most = Math.min(value.length, earlier.value.length);
  let [head, tail] = [0, 0];
  while (head < most && value[head] === earlier.value[head]) head++;
  while (head + tail < most && value.at(-1 - tail) === earlier.value.at(-1 - tail)) tail++;
  return { text: earlier.id, head, tail };
}

const checksumOf = ({ like, value }: Omit<TextEntry, 'text'>) => checksum(like?.text, like?.head, like?.tail, value);

export const isUnedited = (entry: TextEntry): boolean => entry.text.startsWith(checksumOf(entry));

export class TextWriter {
  /** The characters of all texts so far. */
  length = 0;
  readonly #numberOf = newLastingNumbering();
  readonly #idByNumber = new Map<number, string>();
  readonly #ids = new Set<string>();
  readonly #latestByEdge = new Map<string, Known>();
  readonly #unwritten: TextEntry[] = [];

  refer(value: string, spelling: EscapeStyle): TextPart {
    const number = this.#numberOf(value);
    // A slice of a string keeps the whole of it in memory, and a copy does not.
    const text = this.#idByNumber.get(number) ?? this.#add(structuredClone(value));
    this.#idByNumber.set(number, text);
    return spelling === 'json' ? { text } : { text, as: spelling };
  }

  /** The lines that must be written before any line that refers to them. */
  takeEntries(): TextEntry[] {
    return this.#unwritten.splice(0);
  }

  /** A prompt that grows, or holds the time, is written as its difference from the last one. */
  #add(value: string): string {
    const edges = value.length < SHORTEST_SHARED ? [] : [`^${value.slice(0, EDGE)}`, `$${value.slice(-EDGE)}`];
    const [like] = edges
      .flatMap((edge) => this.#latestByEdge.get(edge) ?? [])
      .map((earlier) => likeness(value, earlier))
      .filter(({ head, tail }) => head + tail >= SHORTEST_SHARED)
      .sort((a, b) => b.head + b.tail - a.head - a.tail);
    const content = like ? { like, value: value.slice(like.head, value.length - like.tail) } : { value };
    let id = checksumOf(content);
    while (this.#ids.has(id)) id += '+';
    this.#ids.add(id);
    this.#unwritten.push({ text: id, ...content });
    for (const edge of edges) this.#remember(edge, { id, value });
    this.length += value.length;
    return id;
  }

  #remember(edge: string, text: Known): void {
    this.#latestByEdge.delete(edge);
    this.#latestByEdge.set(edge, text);
    const [oldest = ''] = this.#latestByEdge.keys();
    if (this.#latestByEdge.size > MAX_EDGES) this.#latestByEdge.delete(oldest);
  }
}

export function wholeText({ like, value }: TextEntry, textOf: (id: string) => string): string {
  if (!like) return value;
  const earlier = textOf(like.text);
  return earlier.slice(0, like.head) + value + earlier.slice(Math.max(0, earlier.length - like.tail));
}
