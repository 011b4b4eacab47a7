// What the calls wrote, and the indexes that find it again in a request.

import type { Turn } from '../../model/run.ts';
import { parseJson, stringsIn, unique } from '../../util/json.ts';
import type { UndoLog } from '../../util/undo-log.ts';
import { fieldsOf } from '../frameworks/index.ts';
import { HashTable } from './hash-table.ts';
import { jsonIn, Words } from './words.ts';

/** A text that a call wrote and the app could pass on. */
export interface Source {
  turn: Turn;
  written: string;
  /** `json` is a reply or arguments whose values are sources too. */
  kind: 'reply' | 'json' | 'value';
  words: Words;
  /** 1 for each word that only repeats what the user, a prompt or a tool had supplied. */
  supplied: Uint8Array;
}

/** The words of a request from `start` up to `end` are those of the source from `at` on. */
export interface SourceMatch {
  source: Source;
  start: number;
  end: number;
  at: number;
}

/** A few words in common with a prompt are chance, unless they are all that a line says. */
const REPEATED_WEIGHT = 20;

/** A tag bounds a text as a line break does. */
export const isLineEdge = (words: Words, position: number): boolean =>
  position === 0 || position === words.length || /[\n<>]/.test(words.gap(position));

/** Where a line's own words begin, after its number if it has one. */
export const isLineStart = (words: Words, position: number): boolean =>
  isLineEdge(words, position) || (isLineEdge(words, position - 1) && /^\d+$/.test(words.word(position - 1)));

/** All that came into requests from outside: from the user, a prompt or a tool. */
export class SuppliedText {
  readonly #shingles: HashTable;

  constructor(log: UndoLog) {
    this.#shingles = new HashTable(log);
  }

  add(words: Words, claimed: Uint8Array): void {
    for (let start = 0; start < words.length; start++) {
      if (claimed[start]) continue;
      const end = words.shingleEnd(start);
      if (end && !claimed[end - 1]) this.#shingles.set(words.hash(start, end), 1);
      // A reply of one short word is looked up by that word.
      if (end !== start + 1) this.#shingles.set(words.hash(start, start + 1), 1);
    }
  }

  marksIn(words: Words): Uint8Array {
    const marks = new Uint8Array(words.length);
    let [from, to, last] = [0, 0, -1];
    const close = () => {
      const isLine = isLineStart(words, from) && isLineEdge(words, to);
      if (isLine || words.weight(from, to) >= REPEATED_WEIGHT) marks.fill(1, from, to);
    };
    for (let start = 0; start < words.length; start++) {
      const end = words.shingleEnd(start);
      if (!end || !this.#shingles.get(words.hash(start, end))) continue;
      if (start > last + 1) {
        close();
        from = start;
      }
      [to, last] = [end, start];
    }
    close();
    return marks;
  }
}

const OPENS_JSON = /^\s*(```\w*\s*)?(\{|\[[\s[]*["{\d-])/;

export function sourcesIn(turn: Turn, supplied: SuppliedText): Source[] {
  const { reply } = turn.call;
  const kinds = new Map<string, Source['kind']>();
  for (const { text, toolCalls } of [reply, ...reply.otherChoices]) {
    const answer = text.replace(/^\s*<(think|thinking)>.*?<\/\1>\s*/s, '');
    for (const written of unique([answer, ...toolCalls.map((tool) => tool.arguments)])) {
      const isJson = OPENS_JSON.test(written) && (parseJson(written) ?? jsonIn(written)) !== undefined;
      kinds.set(written, isJson ? 'json' : 'reply');
      for (const value of [...fieldsOf(written), ...stringsIn(jsonIn(written))])
        if (!kinds.has(value)) kinds.set(value, 'value');
    }
  }
  return [...kinds].flatMap(([written, kind]) => {
    const words = new Words(written);
    return words.length > 0 ? { turn, written, kind, words, supplied: supplied.marksIn(words) } : [];
  });
}

/** Of the sources that share a shingle, the first and the latest few are kept. That makes the time linear. */
const MAX_PLACES = 5;

export class SourceIndex {
  /** A place is a position in these two lists, from 1. */
  readonly #sources: (Source | null)[] = [null];
  readonly #offsets = [0];
  /** A shingle's one place, or the negative key under which `#shared` lists its places. */
  readonly #table: HashTable;
  readonly #shared = new Map<number, number[]>();
  readonly #log: UndoLog;

  constructor(log: UndoLog) {
    this.#table = new HashTable(log);
    this.#log = log;
  }

  #placesOf(found: number): number[] {
    return found > 0 ? [found] : (this.#shared.get(found) ?? []);
  }

  #keep(hash: number, source: Source, at: number): void {
    const [found, place] = [this.#table.get(hash), this.#sources.length];
    if (found === 0) this.#table.set(hash, place);
    else {
      const places = this.#placesOf(found);
      if (this.#sources[places.at(-1) ?? 0] === source) return;
      const key = -Math.abs(found);
      this.#log.set(this.#shared, key, [...places.toSpliced(1, places.length < MAX_PLACES ? 0 : 1), place]);
      this.#table.set(hash, key);
    }
    this.#log.push(this.#sources, source);
    this.#log.push(this.#offsets, at);
  }

  add(source: Source): void {
    const { words } = source;
    // Shingles are laid end to end, so the one word that sets a source apart is always in one.
    for (let at = 0, covered = 0; at < words.length; at++) {
      const end = words.shingleEnd(at);
      if (!end || (at < covered && end < words.length && !isLineStart(words, at))) continue;
      covered = end;
      this.#keep(words.hash(at, end), source, at);
    }
  }

  /** The latest source that has all of a text, up to the end of one of its lines. */
  latestWithLine(words: Words): Source | undefined {
    if (words.weight() < REPEATED_WEIGHT) return undefined;
    return this.matchesIn(words)
      .filter(({ source, start, end, at }) => end - start === words.length && isLineEdge(source.words, at + end))
      .sort((a, b) => a.source.turn.call.index - b.source.turn.call.index)
      .at(-1)?.source;
  }

  /** The stretches that a text has in common with each source, each as long as it goes. */
  matchesIn(words: Words): SourceMatch[] {
    const matches: SourceMatch[] = [];
    const latest = new Map<Source, SourceMatch>();
    for (let seed = 0; seed < words.length; seed++) {
      const seedEnd = words.shingleEnd(seed);
      const found = seedEnd && this.#table.get(words.hash(seed, seedEnd));
      if (!found) continue;
      for (const place of this.#placesOf(found)) {
        const source = this.#sources[place];
        const before = source && latest.get(source);
        if (!source || (before && seedEnd <= before.end)) continue;
        const shift = (this.#offsets[place] ?? 0) - seed;
        const agrees = (at: number) => words.hashAt(at) === source.words.hashAt(at + shift);
        let [start, end] = [seed, seed];
        while (end < words.length && agrees(end)) end++;
        if (end < seedEnd) continue;
        while (start > (before?.start ?? 0) && agrees(start - 1)) start--;
        const match = { source, start, end, at: start + shift };
        latest.set(source, match);
        matches.push(match);
      }
    }
    return matches;
  }
}
